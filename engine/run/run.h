/* Runs a checked workflow and publishes its outputs. */
#pragma once

#include "workflow/workflow.h"

enum { WF_EXIT_DONE = 0, WF_EXIT_FAILED = 1, WF_EXIT_WRONG = 2 };

typedef struct {
    const char *out;
    bool quiet;
} WfRunOptions;

/* Reports on standard error, and returns the exit status. */
int wf_run(const WfWorkflow *workflow, const WfRunOptions *options);
