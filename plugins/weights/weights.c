#include "weights.h"

#include <string.h>

void links_add(WfCall *call, Links *links, WfLink link)
{
    if (links->count == links->room) {
        links->room = 2 * links->room + 256;
        links->item = wf_grow(call, links->item, links->room, sizeof link);
    }
    links->item[links->count++] = link;
}

WfGraph *links_join(WfCall *call, const WfKeys *keys, const Links *lists, size_t count,
                    bool directed)
{
    size_t total = 0;
    for (size_t c = 0; c < count; c++)
        total += lists[c].count;
    WfLink *all = WF_NEW(call, WfLink, total), *at = all;
    for (size_t c = 0; c < count; c++)
        if (lists[c].count) {
            at = mempcpy(at, lists[c].item, lists[c].count * sizeof *at);
            wf_release(call, lists[c].item);
        }
    WfGraph *graph = wf_graph_from_links(call, keys, all, total, directed);
    wf_release(call, all);
    return graph;
}

WfGraph *graph_copy(WfCall *call, const WfGraph *graph, bool directed)
{
    size_t entries = graph->start[graph->rows];
    WfGraph *copy = wf_graph_new(call, graph->keys, entries, directed);
    memcpy(copy->start, graph->start, (graph->rows + 1) * sizeof *copy->start);
    memcpy(copy->to, graph->to, entries * sizeof *copy->to);
    memcpy(copy->weight, graph->weight, entries * sizeof *copy->weight);
    return copy;
}
