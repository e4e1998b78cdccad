#include <wardflow/plugin.h>

enum { LOW, HIGH };

static void fit(const void *, const WfSample *column, double *statistic)
{
    WfMoments moments = wf_moments(column->x, column->count);
    statistic[LOW] = moments.min;
    statistic[HIGH] = moments.max;
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *statistic,
                                double *scaled)
{
    double low = statistic[LOW], range = statistic[HIGH] - low;
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = (column->x[i] - low) / range;
}

const WfOp standardise_range = {
    .name = "standardise.range",
    .revision = 1,
    .summary = "Makes each variable run from 0 to 1.",
    .formula = "(x - min) / (max - min)",
    .example = "unit: {use: standardise.range, data: census}",
    .statistics = WF_NAMES("min", "max"),
    .fit = fit,
    .apply = apply,
    .cell_by_cell = true,
};
