#include <wardflow/plugin.h>

static void apply(const void *args, const WfSample *column, const double *statistic, double *scaled)
{
    (void)args;
    (void)statistic;
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = asinh(column->x[i]);
}

const WfOp standardise_asinh = {
    .name = "standardise.asinh",
    .revision = 1,
    .summary = "Reduces skew with the inverse hyperbolic sine, which takes any number.",
    .formula = "ln(x + sqrt(x^2 + 1))",
    .example = "unskewed: {use: standardise.asinh, data: census}",
    .apply = apply,
    .cell_by_cell = true,
};
