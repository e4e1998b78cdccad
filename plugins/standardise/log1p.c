#include "elementary.h"

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *,
                                double *scaled)
{
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = log_one_plus(column->x[i]);
}

const WfOp standardise_log1p = {
    .name = "standardise.log1p",
    .revision = 2,
    .summary = "Reduces skew with a logarithm that leaves 0 at 0.",
    .formula = "ln(1 + x)",
    .example = "unskewed: {use: standardise.log1p, data: census}",
    .apply = apply,
    .cell_by_cell = true,
};
