/* What the standardisers that centre on the median and divide by a robust spread share. */
#pragma once

#include <wardflow/plugin.h>

enum { MEDIAN, SPREAD, RANGE };

typedef struct {
    int quantile_type, zero_spread;
    double factor;
} Robust;

#define QUANTILE_TYPE(Struct)                                                                      \
    WF_PARAM(Struct, quantile_type, "The definition of a quantile, numbered as in R.",             \
             WF_DEFAULT("7"), WF_AT_LEAST(1), WF_AT_MOST(9))

#define ZERO_SPREAD                                                                                \
    WF_PARAM(Robust, zero_spread,                                                                  \
             "For a variable that varies though its spread is 0: divide by its range, drop it, "   \
             "or stop.",                                                                           \
             WF_CHOICES("range", "drop", "stop"))

#define ROBUST_STANDARDISER                                                                        \
    .statistics = WF_NAMES("median", "spread", "range"), .review = robust_review,                  \
    .apply = robust_apply, .cell_by_cell = true

/* Fills in MEDIAN and RANGE, and returns the sorted column, which the call owns. */
double *robust_fit(const WfSample *column, double *statistic);

const WfTable *robust_review(WfCall *call, const void *args, const WfTable *fitted);
void robust_apply(const void *args, const WfSample *column, const double *statistic,
                  double *scaled);
