#include "laplacian.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return make_laplacian(call, args, WF_BY_ROWS, results);
}

const WfOp laplacian_random_walk = {
    .name = "laplacian.random_walk",
    .revision = 1,
    .summary = "The Laplacian of a random walk along the links, normalised by rows.",
    .formula = "L = I - D^-1 W, with D the row sums of the kept weights W",
    .citation = "Coifman and Lafon (2006), Diffusion maps",
    .example = "walk: {use: laplacian.random_walk, graph: network, alpha: 0.5}",
    LAPLACIAN_KEYS,
    .run = run,
};
