/* The parts of embedding.transfer. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfTable *data, *reference, *vectors, *values, *denominators, *crosswalk;
    const WfModel *model;
    const char *missing;
    int method, k, kernel;
    double bandwidth;
} Transfer;

/* Both tables on the variables that they share, in the reference's standard deviations. */
typedef struct {
    const WfMatrix *reference, *target; /* the reference's rows are those of the vectors */
    const WfTable *variables;
} Shared;

bool share_variables(WfCall *call, const Transfer *transfer, Shared *shared);
