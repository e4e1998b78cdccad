#include <math.h>
#include <wardflow/weights.h>

enum { IDS_NAMED = 10 };

/* Shares the graph's arrays. */
static WfGraph *view_of(WfCall *call, const WfGraph *graph, const WfKeys *keys)
{
    WfGraph *view = WF_NEW(call, WfGraph, 1);
    wf_keep(view, graph);
    wf_keep(view, keys);
    *view = *graph;
    view->keys = keys;
    return view;
}

/* place gives each row of graph its row among keys, or WF_NO_ROW. */
static const WfGraph *relabel(WfCall *call, const WfGraph *graph, const WfKeys *keys,
                              const uint32_t *place)
{
    bool same = keys->count == graph->rows;
    for (size_t i = 0; i < graph->rows; i++)
        same &= place[i] == i;
    if (same)
        return view_of(call, graph, keys);
    WfLink *links = WF_NEW(call, WfLink, graph->start[graph->rows]);
    size_t count = 0;
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; place[i] != WF_NO_ROW && e < graph->start[i + 1]; e++)
            if (place[graph->to[e]] != WF_NO_ROW && (graph->directed || graph->to[e] >= i))
                links[count++] = (WfLink){place[i], place[graph->to[e]], graph->weight[e]};
    graph = wf_graph_from_links(call, keys, links, count, graph->directed);
    wf_release(call, links);
    return graph;
}

static bool may_go_on(WfCall *call, const WfGraph *graph, const WfTable *data, WfTexts lost,
                      WfUnmatched unmatched)
{
    if (lost.count == data->rows)
        return wf_fail(call,
                       "no id of the data (%s) is among those of the weights (%s); "
                       "check the id columns",
                       wf_list(call, lost, 3),
                       wf_list(call, (WfTexts){graph->rows, (const char **)graph->keys->id}, 3));
    const char *areas = wf_counted(call, lost.count, "area"), *ids = wf_list(call, lost, IDS_NAMED);
    if (lost.count && unmatched == WF_UNMATCHED_STOP)
        return wf_fail(call,
                       "no match in the weights for %s of the data: %s. To leave them out, set "
                       "unmatched to drop",
                       areas, ids);
    if (lost.count)
        wf_note(call, "left out %s of the data with no match in the weights: %s", areas, ids);
    return true;
}

WfLinked wf_graph_match(WfCall *call, const WfGraph *graph, const WfTable *data,
                        WfUnmatched unmatched)
{
    const uint32_t *match = wf_keys_match(call, data->keys, graph->keys);
    if (!may_go_on(call, graph, data, wf_keys_unmatched(call, data->keys, match), unmatched))
        return (WfLinked){0};
    uint32_t *kept = WF_NEW(call, uint32_t, data->rows), count = 0;
    uint32_t *place = WF_NEW(call, uint32_t, graph->rows);
    for (size_t i = 0; i < graph->rows; i++)
        place[i] = WF_NO_ROW;
    for (uint32_t i = 0; i < data->rows; i++)
        if (match[i] != WF_NO_ROW) {
            place[match[i]] = count;
            kept[count++] = i;
        }
    if (count < data->rows)
        data = wf_table_subset(call, data, count, kept);
    WfTexts spare = wf_keys_unmatched(call, graph->keys, place);
    if (spare.count)
        wf_note(call, "left out %s of the weights with no data: %s",
                wf_counted(call, spare.count, "area"), wf_list(call, spare, IDS_NAMED));
    return (WfLinked){data, relabel(call, graph, data->keys, place)};
}

const bool *wf_graph_islands(WfCall *call, const WfGraph *graph, WfTexts *ids)
{
    bool *island = WF_NEW(call, bool, graph->rows);
    for (size_t i = 0; i < graph->rows; i++)
        island[i] = graph->start[i] == graph->start[i + 1];
    for (size_t e = 0; graph->directed && e < graph->start[graph->rows]; e++)
        island[graph->to[e]] = false;
    for (size_t i = 0; i < graph->rows; i++)
        if (island[i])
            wf_texts_add(call, ids, graph->keys->id[i]);
    return island;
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

const WfGraph *wf_graph_treat_islands(WfCall *call, const WfGraph *graph, WfIslands islands)
{
    WfTexts ids = {0};
    const bool *island = wf_graph_islands(call, graph, &ids);
    if (!ids.count)
        return graph;
    const char *named =
        wf_format(call, "%s with no neighbours (%s)", wf_counted(call, ids.count, "island"),
                  wf_list(call, ids, IDS_NAMED));
    if (islands == WF_ISLANDS_STOP || ids.count == graph->rows) {
        wf_fail(call, "%s; widen the weights, or set islands to %snearest", named,
                ids.count == graph->rows ? "" : "keep or ");
        return NULL;
    }
    wf_note(call, "%s %s", islands == WF_ISLANDS_KEEP ? "kept" : "left out", named);
    return islands == WF_ISLANDS_KEEP ? graph : without(call, graph, island);
}

/* (W + W') / 2. An entry whose mirror is missing is given to both ends. */
static const WfGraph *average_directions(WfCall *call, const WfGraph *graph)
{
    WfLink *links = WF_NEW(call, WfLink, graph->start[graph->rows]);
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            double both = graph->weight[e] + wf_graph_weight(graph, graph->to[e], i);
            links[e] = (WfLink){i, graph->to[e], both / 2};
        }
    return wf_graph_from_links(call, graph->keys, links, graph->start[graph->rows], false);
}

const WfGraph *wf_graph_scale(WfCall *call, const WfGraph *graph, WfStyle style)
{
    bool ones = style == WF_STYLE_BINARY;
    for (size_t e = 0; ones && e < graph->start[graph->rows]; e++)
        ones = graph->weight[e] == 1;
    if (style == WF_STYLE_NONE || ones)
        return graph;
    if (style == WF_STYLE_SYMMETRIC && graph->directed)
        graph = average_directions(call, graph);
    const double *sum = wf_laplacian_new(call, graph, WF_BY_ROWS)->degree;
    WfGraph *scaled = view_of(call, graph, graph->keys);
    scaled->directed |= style == WF_STYLE_ROW;
    scaled->weight = WF_NEW(scaled, double, graph->start[graph->rows]);
    for (size_t i = 0; i < graph->rows; i++) {
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            scaled->weight[e] = graph->weight[e];
            if (graph->weight[e] > 0)
                scaled->weight[e] /= style == WF_STYLE_ROW      ? sum[i]
                                     : style == WF_STYLE_BINARY ? graph->weight[e]
                                                                : sqrt(sum[i] * sum[graph->to[e]]);
        }
    }
    return scaled;
}

WfLinked wf_linked(WfCall *call, const WfGraph *graph, const WfTable *data, WfUnmatched unmatched,
                   WfIslands islands, WfStyle style)
{
    WfLinked matched = wf_graph_match(call, graph, data, unmatched);
    graph = matched.graph ? wf_graph_treat_islands(call, matched.graph, islands) : NULL;
    return graph ? (WfLinked){matched.data, wf_graph_scale(call, graph, style)} : (WfLinked){0};
}
