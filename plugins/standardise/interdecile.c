#include "robust.h"

static void fit(const void *args, const WfSample *column, double *statistic)
{
    int type = ((const Robust *)args)->quantile_type;
    const double *sorted = sorted_around(column, SHARES(0.1, 0.5, 0.9));
    robust_fit(sorted, column->count, statistic);
    statistic[SPREAD] = wf_quantile(sorted, column->count, 0.9, type) -
                        wf_quantile(sorted, column->count, 0.1, type);
    wf_release(column->call, sorted);
}

const WfOp standardise_interdecile = {
    .name = "standardise.interdecile",
    .revision = 1,
    .summary = "Centres each variable on its median and divides by its inter-decile range.",
    .formula = "(x - median) / (P90 - P10)",
    .example = "deciles: {use: standardise.interdecile, data: census}",
    WF_ARGS(Robust, QUANTILE_TYPE(Robust), ZERO_SPREAD),
    ROBUST_STANDARDISER,
    .fit = fit,
};
