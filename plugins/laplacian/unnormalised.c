#include "laplacian.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return make_laplacian(call, args, WF_UNNORMALISED, results);
}

const WfOp laplacian_unnormalised = {
    .name = "laplacian.unnormalised",
    .revision = 1,
    .summary = "The plain graph Laplacian.",
    .formula = "L = D - W, with D the row sums of the kept weights W",
    .citation = "von Luxburg (2007), A tutorial on spectral clustering",
    .example = "walk: {use: laplacian.unnormalised, graph: network}",
    LAPLACIAN_KEYS,
    .run = run,
};
