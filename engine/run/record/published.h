/* Reads back a table that a run wrote, typed by its record. */
#pragma once

#include <wardflow/table.h>

#include "run/json.h"

bool wf_published_is_delimited(const char *name);

/* `output` is the file's entry in the run record, which gives its id column and the roles. Columns
 * with a role are typed by it, and the rest are text. NULL after wf_fail. */
const WfTable *wf_published_read(WfCall *call, const char *folder, const json_t *output);
