#pragma once

#include "workflow/workflow.h"

typedef struct {
    const char *name;  /* of the folder, or of the pack that it came from */
    WfOverrides moved; /* where inputs are now, by their parameters in the pinned workflow */
    bool pictures;
} WfVerifying;

/* Prints what it found. False after wf_fail. */
bool wf_verify(WfCall *call, const char *folder, const WfVerifying *how);
