/* Dijkstra's search from every area, cut short at a cost. */
#include "weights.h"

enum { SOURCES_AT_ONCE = 256 };

typedef struct {
    double cost;
    uint32_t node;
} Arrival;

/* A thread's scratch. cost[node] counts only if seen_from[node] is the present source + 1. */
typedef struct {
    Arrival *heap;
    size_t waiting;
    double *cost;
    uint32_t *seen_from;
} Frontier;

typedef struct {
    WfCall *call;
    const WfGraph *graph;
    const uint32_t *node_of, *end_of;
    bool by_steps;
    double least, most;
    Frontier *frontiers;
    Links *found;
} Search;

static void offer(Frontier *f, uint32_t source, Arrival arrival)
{
    if (f->seen_from[arrival.node] == source + 1 && f->cost[arrival.node] <= arrival.cost)
        return;
    f->seen_from[arrival.node] = source + 1;
    f->cost[arrival.node] = arrival.cost;
    size_t at = f->waiting++;
    for (; at > 0 && f->heap[(at - 1) / 2].cost > arrival.cost; at = (at - 1) / 2)
        f->heap[at] = f->heap[(at - 1) / 2];
    f->heap[at] = arrival;
}

static Arrival take_cheapest(Frontier *f)
{
    Arrival cheapest = f->heap[0], last = f->heap[--f->waiting];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < f->waiting; at = child) {
        child += f->heap[child + 1].cost < f->heap[child].cost;
        if (f->heap[child].cost >= last.cost)
            break;
        f->heap[at] = f->heap[child];
    }
    f->heap[at] = last;
    return cheapest;
}

static void search(void *context, WfRange sources)
{
    const Search *s = context;
    const WfGraph *graph = s->graph;
    Frontier f = s->frontiers[sources.thread];
    Links links = {0};
    for (uint32_t source = (uint32_t)sources.begin; source < sources.end; source++)
        for (offer(&f, source, (Arrival){0, s->node_of[source]}); f.waiting;) {
            Arrival at = take_cheapest(&f);
            if (at.cost > f.cost[at.node])
                continue;
            uint32_t end = s->end_of[at.node];
            if (end != WF_NO_ROW && at.cost >= s->least &&
                (graph->directed ? end != source : end > source))
                links_add(s->call, &links, (WfLink){source, end, at.cost});
            for (size_t e = graph->start[at.node]; e < graph->start[at.node + 1]; e++) {
                double cost = at.cost + (s->by_steps ? 1 : graph->weight[e]);
                if (cost <= s->most)
                    offer(&f, source, (Arrival){cost, graph->to[e]});
            }
        }
    s->found[sources.chunk] = links;
}

WfGraph *cheapest_paths(WfCall *call, const WfGraph *graph, const WfKeys *ends, bool by_steps,
                        double least, double most)
{
    ends = ends ? ends : graph->keys;
    size_t n = graph->rows, chunks = wf_chunks(ends->count, SOURCES_AT_ONCE);
    Search s = {call,
                graph,
                wf_keys_require(call, ends, graph->keys, "the network"),
                wf_keys_match(call, graph->keys, ends),
                by_steps,
                least,
                most * (1 + 1e-12), /* so that 0.1 + 0.2 is within 0.3 */
                WF_NEW(call, Frontier, (size_t)wf_threads()),
                WF_NEW(call, Links, chunks)};
    for (int t = 0; t < wf_threads(); t++)
        s.frontiers[t] = (Frontier){WF_NEW(call, Arrival, graph->start[n] + 2), 0,
                                    WF_NEW(call, double, n), WF_NEW(call, uint32_t, n)};
    if (!s.node_of || !wf_parallel(call, ends->count, SOURCES_AT_ONCE, search, &s))
        return NULL;
    return links_join(call, ends, s.found, chunks, graph->directed);
}
