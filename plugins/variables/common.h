#pragma once

#include <wardflow/plugin.h>

/* So that a copy's correlation reaches a threshold of 1. */
static constexpr double ROUNDING = 1e-12;

/* Pearson's r of each column with each, keyed by variable, in the table's order. It is missing for
 * a constant column. NULL after wf_fail. */
WfTable *correlations_of(WfCall *call, const WfTable *variables);

typedef struct {
    WfMoments moments;
    double skewness; /* NaN for a constant */
} Summary;

/* One for each variable. */
const Summary *summarise(WfCall *call, const WfTable *variables);

/* An empty table with a row for each column of `variables`. */
WfTable *table_by_variable(WfCall *call, const WfTable *variables);
