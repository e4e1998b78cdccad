#include "weights.h"

typedef struct {
    const WfGraph *graph;
    int order;
    bool cumulative;
} Args;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfGraph *graph =
        cheapest_paths(call, a->graph, NULL, true, a->cumulative ? 1 : a->order, a->order);
    for (size_t e = 0; graph && e < graph->start[graph->rows]; e++)
        graph->weight[e] = 1;
    ((GraphResult *)results)->graph = graph;
    return graph != NULL;
}

const WfOp weights_order = {
    .name = "weights.order",
    .revision = 1,
    .summary = "Neighbours of a higher order: the areas so many links away by the shortest route.",
    .example = "second: {use: weights.order, graph: touching, order: 2}",
    WF_ARGS(Args, WF_PORT(Args, graph, "First-order neighbours."),
            WF_PARAM(Args, order, "The number of links.", WF_AT_LEAST(1)),
            WF_PARAM(Args, cumulative, "Whether to include the lower orders.")),
    WF_RESULTS(GraphResult, WF_RESULT(GraphResult, graph, "Links of weight 1.")),
    .run = run,
};
