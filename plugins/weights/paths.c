#include "weights.h"

enum { AREAS_AT_ONCE = 4096 };

typedef struct {
    const WfGraph *graph;
    const WfTable *data;
    double within, power;
} Args;

typedef struct {
    const WfGraph *graph, *costs;
} Results;

typedef struct {
    WfCall *call;
    const WfGraph *costs;
    double power, *weight;
} Job;

static void weigh(void *context, WfRange areas)
{
    const Job *job = context;
    const WfGraph *costs = job->costs;
    for (size_t i = areas.begin; i < areas.end; i++)
        for (size_t e = costs->start[i]; e < costs->start[i + 1]; e++) {
            job->weight[e] =
                job->power == 1 ? 1 / costs->weight[e] : pow(costs->weight[e], -job->power);
            if (isinf(job->weight[e])) {
                wf_fail(job->call,
                        "the path from '%s' to '%s' costs %g, so its weight is infinite; "
                        "give it a cost, or set power to 0",
                        costs->keys->id[i], costs->keys->id[costs->to[e]], costs->weight[e]);
                return;
            }
        }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfGraph *costs =
        cheapest_paths(call, a->graph, a->data ? a->data->keys : NULL, false, 0, a->within);
    if (!costs)
        return false;
    WfGraph *graph = wf_graph_new(call, costs->keys, 0, costs->directed);
    wf_keep(graph, costs);
    *graph = *costs;
    graph->weight = WF_NEW(graph, double, costs->start[costs->rows]);
    if (!wf_parallel(call, graph->rows, AREAS_AT_ONCE, weigh,
                     &(Job){call, costs, a->power, graph->weight}))
        return false;
    *(Results *)results = (Results){graph, costs};
    return true;
}

const WfOp weights_paths = {
    .name = "weights.paths",
    .revision = 1,
    .summary = "Links the areas that are within a cost, such as travel time, over a network.",
    .formula = "cost^-power, where the cheapest path's cost is at most within",
    .example = "reach: {use: weights.paths, graph: touching, within: 3}",
    WF_ARGS(Args, WF_PORT(Args, graph, "The network; each link's weight is its cost."),
            WF_PORT(Args, data, "The areas, if the network also has other nodes.", WF_OPTIONAL),
            WF_PARAM(Args, within, "The greatest cost.", WF_ABOVE(0)),
            WF_PARAM(Args, power, "How fast weight falls with cost; 0 gives binary weights.",
                     WF_DEFAULT("1"), WF_AT_LEAST(0))),
    WF_RESULTS(Results, WF_RESULT(Results, graph, "The weights."),
               WF_RESULT(Results, costs, "The same links, with their costs.")),
    .run = run,
};
