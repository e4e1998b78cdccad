#include <wardflow/plugin.h>

/* Walks the column and the fitted values together, both from smallest to largest. */
static void apply(const void *, const WfSample *column, const double *, double *scaled)
{
    WfNumbers fitted = column->sorted;
    const uint32_t *order = wf_order(column->call, column->x, column->count);
    size_t below = 0, up_to = 0;
    for (const uint32_t *i = order; i < order + column->count; i++) {
        while (below < fitted.count && fitted.item[below] < column->x[*i])
            below++;
        while (up_to < fitted.count && fitted.item[up_to] <= column->x[*i])
            up_to++;
        scaled[*i] = (double)(below + up_to + 1) / 2;
    }
    wf_release(column->call, order);
}

const WfOp standardise_rank = {
    .name = "standardise.rank",
    .revision = 1,
    .summary = "Replaces each variable by its ranks across areas; ties share their average.",
    .details = "What is fitted is each variable's sorted values. A value of another table that "
               "falls between two of them takes the rank halfway between.",
    .formula = "(values below x + values up to x + 1) / 2",
    .example = "ranks: {use: standardise.rank, data: census}",
    .keeps_values = true,
    .apply = apply,
};
