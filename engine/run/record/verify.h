#pragma once

#include "run/record/record.h"

/* Reruns the folder's pinned workflow without the cache and compares the results. `moved` says
 * where inputs are now, by parameter. False, with the first difference in wf_fail, unless they
 * agree. */
bool wf_verify(WfCall *call, const char *folder, WfOverrides moved);
