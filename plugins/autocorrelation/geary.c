#include "global.h"

static double scale(double n, double s0)
{
    return (n - 1) / (2 * s0 * n);
}

static Sums sums(double n, double fourth_powers)
{
    return (Sums){2 * n * n, 4 * n * (fourth_powers + 3 * n), 4 * n * n * (fourth_powers + 3 * n)};
}

static bool run(WfCall *call, const void *args, void *results)
{
    static const Statistic GEARY = {"Geary's C", "c", SQUARED_DIFFERENCE, scale, sums};
    return run_global(call, args, &GEARY, results);
}

const WfOp autocorrelation_geary = {
    .name = "autocorrelation.geary",
    .revision = 2,
    .summary = "Geary's C of each variable: how much neighbours differ.",
    .details = "Where neighbours are alike C is below 1, and z is negative.",
    .formula = "C = (n - 1) sum w_ij (x_i - x_j)^2 / (2 sum w_ij sum (x_i - mean)^2)",
    .citation = "Geary (1954), The contiguity ratio and statistical mapping",
    .example = "geary: {use: autocorrelation.geary, data: census, graph: touching}",
    GLOBAL_ARGS("For each variable: c, expected, z, p, p_analytic and z_normal."),
    .run = run,
};
