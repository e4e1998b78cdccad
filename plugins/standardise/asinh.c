#include "elementary.h"

/* From 2^28, the root is the size itself, whose square might overflow. */
static inline double inverse_sinh(double x)
{
    double size = fabs(x), square = size * size;
    bool large = size > 0x1p28;
    double excess = either(large, size - 1, size + square / (1 + sqrt(1 + square)));
    return copysign(log_one_plus(excess) + either(large, M_LN2, 0), x);
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *,
                                double *scaled)
{
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = inverse_sinh(column->x[i]);
}

const WfOp standardise_asinh = {
    .name = "standardise.asinh",
    .revision = 2,
    .summary = "Reduces skew with the inverse hyperbolic sine, which takes any number.",
    .formula = "ln(x + sqrt(x^2 + 1))",
    .example = "unskewed: {use: standardise.asinh, data: census}",
    .apply = apply,
    .cell_by_cell = true,
};
