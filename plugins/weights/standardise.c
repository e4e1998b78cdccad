#include "weights.h"

enum { NEAREST = WF_ISLANDS_DROP + 1 };

typedef struct {
    const WfGraph *graph;
    int style, islands;
    const WfDistance *distance;
} Args;

/* The new link is as strong as the weakest that the neighbour has, so it never outweighs them. */
static const WfGraph *attach(WfCall *call, const WfGraph *graph, const WfDistance *distance)
{
    WfTexts ids = {0};
    const bool *island = wf_graph_islands(call, graph, &ids);
    if (!ids.count)
        return graph;
    if (!distance) {
        wf_fail(call, "islands: nearest needs a distance, from coordinates or boundaries");
        return NULL;
    }
    const uint32_t *row = wf_keys_require(call, graph->keys, distance->keys, "the distance");
    const uint32_t *back = wf_keys_require(call, distance->keys, graph->keys, "the weights");
    const WfNeighbours *nearest = row && back ? wf_neighbours(call, distance, 1) : NULL;
    if (!nearest)
        return NULL;
    wf_note(call, "linked to the nearest area: %s with no neighbours (%s)",
            wf_counted(call, ids.count, "island"), wf_list(call, ids, IDS_NAMED));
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

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfGraph *graph = a->islands == NEAREST
                               ? attach(call, a->graph, a->distance)
                               : wf_graph_treat_islands(call, a->graph, a->islands);
    ((GraphResult *)results)->graph = graph ? wf_graph_scale(call, graph, a->style) : NULL;
    return graph != NULL;
}

const WfOp weights_standardise = {
    .name = "weights.standardise",
    .revision = 1,
    .summary = "Rescales weights, and deals with islands.",
    .formula = "row: D^-1 W; binary: 1; symmetric: D^-1/2 S D^-1/2 with S = (W + W') / 2",
    .example = "shares: {use: weights.standardise, graph: touching, islands: stop}",
    WF_ARGS(Args, WF_PORT(Args, graph, "The weights."), WF_STYLE_KEY(Args, "row"),
            WF_PARAM(Args, islands, "What to do with an area that has no links.",
                     WF_CHOICES("keep", "stop", "drop", "nearest")),
            WF_PORT(Args, distance, "Finds an island's nearest area.", WF_OPTIONAL)),
    WF_RESULTS(GraphResult, WF_RESULT(GraphResult, graph, "The scaled weights.")),
    .run = run,
};
