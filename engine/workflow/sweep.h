/* A workflow's variants: the grid of its `sweep` block and of --sweep options. */
#pragma once

#include "workflow/workflow.h"

typedef struct {
    const char *name;   /* "k=5, scaled.use=standardise.range"; NULL if there is no sweep */
    const char *folder; /* the name, made safe for a file system, and distinct */
    const WfDocument *document;
    WfOverrides overrides;
    const WfWorkflow *workflow;
} WfVariant;

/* `sweeps` holds NAME=V1,V2,... With no sweep there is one variant. Every variant is checked, and
 * if any is wrong the count is 0. */
const WfVariant *wf_variants_load(WfProblems *problems, const WfDocument *document,
                                  const WfLoading *loading, WfOverrides sweeps, size_t *count);
