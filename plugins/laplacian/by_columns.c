#include "laplacian.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return make_laplacian(call, args, WF_BY_COLUMNS, results);
}

const WfOp laplacian_by_columns = {
    .name = "laplacian.by_columns",
    .revision = 1,
    .summary = "Normalised by columns: the random walk's eigenvalues, and its vectors times D.",
    .formula = "L = I - W D^-1, with D the row sums of the kept weights W",
    .citation = "Barter and Gross (2019), Manifold cities, equation 3.6",
    .example = "walk: {use: laplacian.by_columns, graph: network}",
    LAPLACIAN_KEYS,
    .run = run,
};
