#include "robust.h"

static void fit(const void *args, const WfSample *column, double *statistic)
{
    double *deviation = sorted_around(column, SHARES(0.5));
    robust_fit(deviation, column->count, statistic);
    for (size_t i = 0; i < column->count; i++)
        deviation[i] = fabs(deviation[i] - statistic[MEDIAN]);
    sort_around(column->call, deviation, column->count, SHARES(0.5));
    statistic[SPREAD] =
        ((const Robust *)args)->factor * wf_quantile(deviation, column->count, 0.5, 7);
    wf_release(column->call, deviation);
}

const WfOp standardise_mad = {
    .name = "standardise.mad",
    .revision = 1,
    .summary = "Centres each variable on its median and divides by its median absolute deviation.",
    .formula = "(x - median) / (factor median |x - median|)",
    .example = "robust: {use: standardise.mad, data: census, factor: 1.4826}",
    WF_ARGS(Robust,
            WF_PARAM(Robust, factor, "Multiplies the deviation; R's mad() uses 1.4826.",
                     WF_DEFAULT("1"), WF_ABOVE(0)),
            ZERO_SPREAD),
    ROBUST_STANDARDISER,
    .fit = fit,
};
