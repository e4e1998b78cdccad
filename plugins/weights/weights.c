#include "weights.h"

#include <string.h>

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
