#include <wardflow/plugin.h>

enum { MEAN, SD };

static void fit(const void *, const WfSample *column, double *statistic)
{
    WfMoments moments = wf_moments(column->x, column->count);
    statistic[MEAN] = moments.mean;
    statistic[SD] = moments.sd;
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *statistic,
                                double *scaled)
{
    double mean = statistic[MEAN], sd = statistic[SD];
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = (column->x[i] - mean) / sd;
}

const WfOp standardise_zscore = {
    .name = "standardise.zscore",
    .revision = 1,
    .summary = "Gives each variable a mean of 0 and a standard deviation of 1.",
    .formula = "(x - mean) / sd, where sd divides by n",
    .example = "z: {use: standardise.zscore, data: census}",
    .statistics = WF_NAMES("mean", "sd"),
    .fit = fit,
    .apply = apply,
    .cell_by_cell = true,
};
