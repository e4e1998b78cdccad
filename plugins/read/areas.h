/* What is done to a table once it has been read. Each returns NULL if the call fails. */
#pragma once

#include "options.h"

const WfTable *without_total(WfCall *call, const char *path, const Options *options,
                             const WfTable *table);
const WfTable *one_level(WfCall *call, const char *path, const Options *options,
                         const WfTable *table);
const WfTable *join_files(WfCall *call, const Options *options, const WfTable *const *tables);
const WfTable *with_labels(WfCall *call, const Options *options, const WfTable *table);

/* The rows that are not marked. */
const WfTable *without_rows(WfCall *call, const WfTable *table, const bool *marked);

/* Marks the rows that are exact sums of other rows, and returns their ids. */
WfTexts mark_subtotals(WfCall *call, const WfTable *table, bool *marked);
