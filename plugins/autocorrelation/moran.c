#include "global.h"

static double scale(double, double s0)
{
    return 1 / s0;
}

static Sums sums(double n, double fourth_powers)
{
    return (Sums){-n, 2 * (n * n - fourth_powers), 4 * fourth_powers};
}

const Statistic MORAN = {"Moran's I", "i", PRODUCT, scale, sums};

static bool run(WfCall *call, const void *args, void *results)
{
    return run_global(call, args, &MORAN, results);
}

const WfOp autocorrelation_moran = {
    .name = "autocorrelation.moran",
    .revision = 2,
    .summary = "Global Moran's I of each variable: how alike neighbours are.",
    .details = "z and p_analytic use the randomisation variance, and z_normal assumes normal "
               "values. p is by permutation. Islands are left out of n and the mean.",
    .formula = "I = (n / sum w_ij) sum w_ij z_i z_j / sum z_i^2, with z = x - mean",
    .citation = "Cliff and Ord (1981), Spatial processes: models and applications",
    .example = "moran: {use: autocorrelation.moran, data: spectrum.vectors, graph: touching}",
    GLOBAL_ARGS("For each variable: i, expected, z, p, p_analytic and z_normal."),
    .run = run,
};
