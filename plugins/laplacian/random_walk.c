#include <wardflow/plugin.h>

typedef struct {
    const WfGraph *graph;
} Args;

typedef struct {
    const WfLaplacian *laplacian;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const WfGraph *graph = ((const Args *)args)->graph;
    const char *split = wf_graph_describe_split(call, graph);
    if (split)
        return wf_fail(call, "the graph is split into %s", split);
    ((Results *)results)->laplacian = wf_laplacian_new(call, graph, WF_BY_ROWS);
    return true;
}

const WfOp laplacian_random_walk = {
    .name = "laplacian.random_walk",
    .revision = 1,
    .summary = "The Laplacian of a random walk along the links.",
    .formula = "L = I - D^-1 W, with D the row sums of the kept weights W",
    .example = "walk: {use: laplacian.random_walk, graph: network}",
    WF_ARGS(Args, WF_PORT(Args, graph, "A connected graph.")),
    WF_RESULTS(Results, WF_RESULT(Results, laplacian, "The graph with its normalisation.")),
    .run = run,
};
