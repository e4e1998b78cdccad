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

#define SHARES(...)                                                                                \
    (WfNumbers)                                                                                    \
    {                                                                                              \
        sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[])                               \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* Sorts x just enough for wf_quantile to find these quantiles. */
void sort_around(WfCall *call, double *x, size_t count, WfNumbers shares);

/* The same for a copy of the column, which the call owns. */
double *sorted_around(const WfSample *column, WfNumbers shares);

/* Fills in MEDIAN and RANGE, from the column as sorted around its median. */
void robust_fit(const double *sorted, size_t count, double *statistic);

const WfTable *robust_review(WfCall *call, const void *args, const WfTable *fitted);
void robust_apply(const void *args, const WfSample *column, const double *statistic,
                  double *scaled);
