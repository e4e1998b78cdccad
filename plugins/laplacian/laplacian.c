#include "laplacian.h"

static const WfGraph *without_density(WfCall *call, const WfLaplacian *plain, double alpha)
{
    const WfGraph *graph = plain->graph;
    size_t n = graph->rows;
    WfGraph *even = wf_graph_new(call, graph->keys, graph->start[n], graph->directed);
    double *density = WF_NEW(call, double, n);
    for (size_t i = 0; i < n; i++)
        density[i] = pow(plain->degree[i], alpha);
    for (size_t i = 0; i < n; i++) {
        even->start[i + 1] = graph->start[i + 1];
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            even->to[e] = graph->to[e];
            even->weight[e] = graph->weight[e] / (density[i] * density[graph->to[e]]);
        }
    }
    return even;
}

static bool check_walkable(WfCall *call, const WfLaplacian *laplacian)
{
    const WfGraph *graph = laplacian->graph;
    const char *const *id = graph->keys->id;
    for (size_t i = 0; i < graph->rows; i++) {
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            if (graph->weight[e] < 0)
                return wf_fail(call, "the link between '%s' and '%s' has a negative weight, %g",
                               id[i], id[graph->to[e]], graph->weight[e]);
        if (!isnormal(laplacian->degree[i]))
            return wf_fail(call,
                           "the weights of the links from '%s' add up to %g, so a walk cannot "
                           "leave it; keep more links, or widen the kernel",
                           id[i], laplacian->degree[i]);
    }
    return true;
}

bool make_laplacian(WfCall *call, const Args *args, WfNormalisation normalisation, Results *results)
{
    const char *split = wf_graph_describe_split(call, args->graph);
    if (split)
        return wf_fail(call,
                       "the graph is split into %s. Keep more links, or set the thresholder's "
                       "'split' to join or largest",
                       split);
    results->laplacian = wf_laplacian_new(call, args->graph, normalisation);
    if (!check_walkable(call, results->laplacian))
        return false;
    if (args->alpha == 0)
        return true;
    results->laplacian = wf_laplacian_new(
        call, without_density(call, results->laplacian, args->alpha), normalisation);
    return check_walkable(call, results->laplacian);
}
