/* The memory that this process may use. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t bytes;
    const char *set_by; /* "the machine", "the control group" or "ulimit -v" */
} WfCeiling;

/* Finds the lowest of the limits, and holds the allocator to it. Under `ulimit -v` it may lower the
 * number of threads, since each takes address space. */
WfCeiling wf_ceiling_apply(void);
