/* A standardiser as a plugin of its own. For a kernel, see ../starters/plugin.
 *   cc -O2 -shared -fPIC max_abs.c -o max_abs.so $(pkg-config --cflags --libs wardflow) */
#include <wardflow/plugin.h>

static void fit(const void *, const WfSample *column, double *statistic)
{
    WfMoments moments = wf_moments(column->x, column->count);
    statistic[0] = fmax(-moments.min, moments.max);
}

static void apply(const void *, const WfSample *column, const double *statistic, double *scaled)
{
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = column->x[i] / statistic[0];
}

static const WfOp op = {
    .name = "standardise.max_abs",
    .revision = 1,
    .summary = "Scales each variable to lie from -1 to 1, and leaves 0 where it is.",
    .formula = "x / max |x|",
    .statistics = WF_NAMES("largest"),
    .fit = fit,
    .apply = apply,
};

WF_PLUGIN(&op);
