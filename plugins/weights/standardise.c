#include "client.h"
#include "weights.h"

enum { ROW, BINARY, SYMMETRIC, NONE };
enum { KEEP, STOP, DROP, NEAREST };

typedef struct {
    const WfGraph *graph;
    int style, islands;
    const WfDistance *distance;
} Args;

/* The new link is as strong as the weakest that the neighbour has, so it never outweighs them. */
static const WfGraph *attach(WfCall *call, const WfGraph *graph, const bool *island,
                             const WfDistance *distance)
{
    if (!distance) {
        wf_fail(call, "islands: nearest needs a distance, from coordinates or boundaries");
        return NULL;
    }
    const uint32_t *row = wf_keys_require(call, graph->keys, distance->keys, "the distance");
    const uint32_t *back = wf_keys_require(call, distance->keys, graph->keys, "the weights");
    const WfNeighbours *nearest = row && back ? wf_neighbours(call, distance, 1) : NULL;
    if (!nearest)
        return NULL;
    Links links = {0};
    for (uint32_t i = 0; i < graph->rows; i++) {
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            links_add(call, &links, (WfLink){i, graph->to[e], graph->weight[e]});
        if (!island[i])
            continue;
        uint32_t j = back[nearest->index[row[i]]];
        double weight = graph->start[j] == graph->start[j + 1] ? 1 : INFINITY;
        for (size_t e = graph->start[j]; e < graph->start[j + 1]; e++)
            weight = fmin(weight, graph->weight[e]);
        links_add(call, &links, (WfLink){i, j, weight});
        links_add(call, &links, (WfLink){j, i, weight});
    }
    return links_join(call, graph->keys, &links, 1, graph->directed);
}

static const WfGraph *without(WfCall *call, const WfGraph *graph, const bool *island)
{
    uint32_t *kept = WF_NEW(call, uint32_t, graph->rows), count = 0;
    uint32_t *place = WF_NEW(call, uint32_t, graph->rows);
    for (uint32_t i = 0; i < graph->rows; i++)
        if (!island[i])
            kept[place[i] = count++] = i;
    size_t entries = graph->start[graph->rows];
    WfGraph *rest = wf_graph_new(call, wf_keys_subset(call, graph->keys, count, kept), entries,
                                 graph->directed);
    for (size_t i = 0; i < count; i++)
        rest->start[i + 1] = graph->start[kept[i] + 1];
    for (size_t e = 0; e < entries; e++) {
        rest->to[e] = place[graph->to[e]];
        rest->weight[e] = graph->weight[e];
    }
    return rest;
}

static const WfGraph *treat_islands(WfCall *call, const Args *a)
{
    WfTexts ids = {0};
    const bool *island = find_islands(call, a->graph, &ids);
    if (!ids.count)
        return a->graph;
    const char *named =
        wf_format(call, "%s with no neighbours (%s)", wf_counted(call, ids.count, "island"),
                  wf_list(call, ids, IDS_NAMED));
    if (a->islands == STOP || (ids.count == a->graph->rows && a->islands != NEAREST)) {
        wf_fail(call, "%s; widen the weights, or set islands to %snearest", named,
                ids.count == a->graph->rows ? "" : "keep or ");
        return NULL;
    }
    static const char *const TREATMENT[] = {
        [KEEP] = "kept", [DROP] = "left out", [NEAREST] = "linked to the nearest area:"};
    wf_note(call, "%s %s", TREATMENT[a->islands], named);
    return a->islands == KEEP   ? a->graph
           : a->islands == DROP ? without(call, a->graph, island)
                                : attach(call, a->graph, island, a->distance);
}

/* (W + W') / 2. An entry whose mirror is missing is given to both ends. */
static const WfGraph *average_directions(WfCall *call, const WfGraph *graph)
{
    Links links = {0};
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            double both = graph->weight[e] + wf_graph_weight(graph, graph->to[e], i);
            links_add(call, &links, (WfLink){i, graph->to[e], both / 2});
        }
    return links_join(call, graph->keys, &links, 1, false);
}

static const WfGraph *rescale(WfCall *call, const WfGraph *graph, int style)
{
    if (style == SYMMETRIC && graph->directed)
        graph = average_directions(call, graph);
    const double *sum = wf_laplacian_new(call, graph, WF_BY_ROWS)->degree;
    WfGraph *scaled = graph_copy(call, graph, graph->directed || style == ROW);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            if (graph->weight[e] > 0)
                scaled->weight[e] /= style == ROW      ? sum[i]
                                     : style == BINARY ? graph->weight[e]
                                                       : sqrt(sum[i] * sum[graph->to[e]]);
    return scaled;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfGraph *graph = treat_islands(call, a);
    if (!graph)
        return false;
    ((GraphResult *)results)->graph = a->style == NONE ? graph : rescale(call, graph, a->style);
    return true;
}

const WfOp weights_standardise = {
    .name = "weights.standardise",
    .revision = 1,
    .summary = "Rescales weights, and deals with islands.",
    .formula = "row: D^-1 W; binary: 1; symmetric: D^-1/2 S D^-1/2 with S = (W + W') / 2",
    .example = "shares: {use: weights.standardise, graph: touching, islands: stop}",
    WF_ARGS(Args, WF_PORT(Args, graph, "The weights."),
            WF_PARAM(Args, style, "The scaling.", WF_CHOICES(WEIGHT_STYLES)),
            WF_PARAM(Args, islands, "What to do with an area that has no links.",
                     WF_CHOICES("keep", "stop", "drop", "nearest")),
            WF_PORT(Args, distance, "Finds an island's nearest area.", WF_OPTIONAL)),
    WF_RESULTS(GraphResult, WF_RESULT(GraphResult, graph, "The scaled weights.")),
    .run = run,
};
