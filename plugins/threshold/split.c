/* What becomes of a graph that is in pieces. */
#include "threshold.h"

enum { AREAS_NAMED = 20, BRIDGES_NAMED = 10 };

uint32_t largest_component(WfCall *call, const uint32_t *component, size_t rows)
{
    uint32_t *size = WF_NEW(call, uint32_t, rows), largest = 0;
    for (size_t i = 0; i < rows; i++)
        size[component[i]]++;
    for (uint32_t c = 0; c < rows; c++)
        largest = size[c] > size[largest] ? c : largest;
    wf_release(call, size);
    return largest;
}

static const WfGraph *largest_only(WfCall *call, const WfGraph *graph)
{
    size_t n = graph->rows, count = 0, entries = 0;
    uint32_t *component = WF_NEW(call, uint32_t, n), *rows = WF_NEW(call, uint32_t, n);
    uint32_t *position = WF_NEW(call, uint32_t, n);
    wf_graph_components(call, graph, component);
    uint32_t largest = largest_component(call, component, n);
    WfTexts dropped = {0};
    for (uint32_t i = 0; i < n; i++) {
        if (component[i] != largest) {
            wf_texts_add(call, &dropped, graph->keys->id[i]);
            continue;
        }
        position[i] = (uint32_t)count;
        rows[count++] = i;
        entries += graph->start[i + 1] - graph->start[i];
    }
    WfGraph *piece = wf_graph_new(call, wf_keys_subset(call, graph->keys, count, rows), entries,
                                  graph->directed);
    for (size_t p = 0, at = 0; p < count; p++) {
        for (size_t e = graph->start[rows[p]]; e < graph->start[rows[p] + 1]; e++, at++) {
            piece->to[at] = position[graph->to[e]];
            piece->weight[at] = graph->weight[e];
        }
        piece->start[p + 1] = at;
    }
    wf_note(call, "dropped %s outside the largest component: %s",
            wf_counted(call, dropped.count, "area"), wf_list(call, dropped, AREAS_NAMED));
    return piece;
}

static const WfGraph *joined(WfCall *call, const WfSimilarity *similarity, const WfGraph *graph)
{
    Kept bridges = {0};
    if (!find_bridges(call, similarity, graph, &bridges))
        return NULL;
    const char *const *id = graph->keys->id;
    WfLink *links = WF_NEW(call, WfLink, graph->start[graph->rows] + 2 * bridges.count),
           *next = links;
    WfTexts names = {0};
    for (const WfLink *b = bridges.links; b < bridges.links + bridges.count; b++) {
        if (!(b->weight > 0 && isfinite(b->weight))) {
            wf_fail(call,
                    "the components cannot be joined, since the link between '%s' and '%s' would "
                    "have the weight %g; change the kernel, or keep more links",
                    id[b->from], id[b->to], b->weight);
            return NULL;
        }
        *next++ = *b;
        *next++ = (WfLink){b->to, b->from, b->weight};
        wf_texts_add(call, &names, wf_format(call, "%s - %s", id[b->from], id[b->to]));
    }
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            *next++ = (WfLink){i, graph->to[e], graph->weight[e]};
    wf_note(call, "joined %s by adding %s", wf_counted(call, bridges.count + 1, "component"),
            wf_list(call, names, BRIDGES_NAMED));
    return wf_graph_from_links(call, graph->keys, links, (size_t)(next - links), graph->directed);
}

bool give_graph(WfCall *call, const WfSimilarity *similarity, const WfGraph *graph, Split split,
                Results *results)
{
    const char *pieces = graph && split != SPLIT_KEEP ? wf_graph_describe_split(call, graph) : NULL;
    if (pieces && split == SPLIT_STOP)
        return wf_fail(call,
                       "the graph is split into %s. Keep more links, or set 'split' to join, "
                       "largest or keep",
                       pieces);
    if (pieces)
        graph = split == SPLIT_JOIN ? joined(call, similarity, graph) : largest_only(call, graph);
    if (!graph)
        return false;
    wf_finding(call, "%s joined by %s.", wf_counted(call, graph->rows, "area"),
               wf_counted(call, wf_graph_links(graph), "link"));
    results->graph = graph;
    return true;
}
