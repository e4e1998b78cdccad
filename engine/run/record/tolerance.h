/* Whether two builds' versions of an output agree. */
#pragma once

#include "run/record/record.h"

/* Numbers agree within this share of the larger, or of their column's largest. */
static constexpr double WF_TOLERANCE = 1e-6;

/* `output` is the file's entry in `record`. False, with the first difference in wf_fail, if not. */
bool wf_outputs_agree(WfCall *call, const json_t *record, const json_t *output, const char *folder,
                      const char *other_folder);
