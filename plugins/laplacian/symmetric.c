#include "laplacian.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return make_laplacian(call, args, WF_SYMMETRIC, results);
}

const WfOp laplacian_symmetric = {
    .name = "laplacian.symmetric",
    .revision = 1,
    .summary = "The random walk's eigenvalues, and its vectors times the root of D.",
    .formula = "L = I - D^-1/2 W D^-1/2, with D the row sums of the kept weights W",
    .citation = "von Luxburg (2007), A tutorial on spectral clustering",
    .example = "walk: {use: laplacian.symmetric, graph: network}",
    LAPLACIAN_KEYS,
    .run = run,
};
