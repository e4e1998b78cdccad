#include "weights.h"

enum { STOP, DROP };

typedef struct {
    const WfGraph *graph;
    const WfTable *data;
    int unmatched;
} Args;

typedef struct {
    const WfGraph *graph;
    const WfTable *data;
} Results;

/* place gives each row of graph its row among keys, or WF_NO_ROW. */
static const WfGraph *relabel(WfCall *call, const WfGraph *graph, const WfKeys *keys,
                              const uint32_t *place)
{
    bool same = keys->count == graph->rows;
    for (size_t i = 0; i < graph->rows; i++)
        same &= place[i] == i;
    if (same) {
        WfGraph *view = wf_graph_new(call, keys, 0, graph->directed);
        wf_keep(view, graph);
        *view = *graph;
        view->keys = keys;
        return view;
    }
    Links links = {0};
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; place[i] != WF_NO_ROW && e < graph->start[i + 1]; e++)
            if (place[graph->to[e]] != WF_NO_ROW && (graph->directed || graph->to[e] >= i))
                links_add(call, &links, (WfLink){place[i], place[graph->to[e]], graph->weight[e]});
    return links_join(call, keys, &links, 1, graph->directed);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *data = a->data;
    const WfGraph *graph = a->graph;
    const uint32_t *match = wf_keys_match(call, data->keys, graph->keys);
    WfTexts lost = wf_keys_unmatched(call, data->keys, match);
    const char *areas = wf_counted(call, lost.count, "area"), *ids = wf_list(call, lost, IDS_NAMED);
    if (lost.count == data->rows)
        return wf_fail(call,
                       "no id of the data (%s) is among those of the weights (%s); "
                       "check the id columns",
                       wf_list(call, lost, 3),
                       wf_list(call, (WfTexts){graph->rows, (const char **)graph->keys->id}, 3));
    if (lost.count && a->unmatched == STOP)
        return wf_fail(call,
                       "no match in the weights for %s of the data: %s. To leave them out, set "
                       "unmatched to drop",
                       areas, ids);

    uint32_t *kept = WF_NEW(call, uint32_t, data->rows), count = 0;
    uint32_t *place = WF_NEW(call, uint32_t, graph->rows);
    for (size_t i = 0; i < graph->rows; i++)
        place[i] = WF_NO_ROW;
    for (uint32_t i = 0; i < data->rows; i++)
        if (match[i] != WF_NO_ROW) {
            place[match[i]] = count;
            kept[count++] = i;
        }
    if (lost.count) {
        wf_note(call, "left out %s of the data with no match in the weights: %s", areas, ids);
        data = wf_table_subset(call, data, count, kept);
    }
    WfTexts spare = wf_keys_unmatched(call, graph->keys, place);
    if (spare.count)
        wf_note(call, "left out %s of the weights with no data: %s",
                wf_counted(call, spare.count, "area"), wf_list(call, spare, IDS_NAMED));
    *(Results *)results = (Results){relabel(call, graph, data->keys, place), data};
    return true;
}

const WfOp weights_match = {
    .name = "weights.match",
    .revision = 1,
    .summary = "Gives weights and data the same areas, matched by id, and lists the rest.",
    .example = "matched: {use: weights.match, graph: touching, data: census}",
    WF_ARGS(Args, WF_PORT(Args, graph, "The weights."), WF_PORT(Args, data, "The areas."),
            WF_PARAM(Args, unmatched, "What to do with an area of the data that the weights lack.",
                     WF_CHOICES("stop", "drop"))),
    WF_RESULTS(Results, WF_RESULT(Results, graph, "The links among the matched areas."),
               WF_RESULT(Results, data, "Their rows, which are the graph's.")),
    .run = run,
};
