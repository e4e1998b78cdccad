/* Dijkstra's search from every area, cut short at a cost. */
#include <string.h>

#include "weights.h"

enum { SOURCES_AT_ONCE = 256 };

typedef struct {
    double cost;
    uint32_t node;
} Arrival;

/* A thread's scratch. Between sources, every node's cost is `beyond`. */
typedef struct {
    Arrival *heap;
    size_t waiting, count, room;
    double *cost;
    uint32_t *reached;
    WfLink *links;
} Frontier;

typedef struct {
    WfCall *call;
    const WfGraph *graph;
    const uint32_t *node_of, *end_of;
    bool by_steps;
    double least, beyond, shortest; /* beyond is too dear; shortest is the cheapest link's cost */
    Frontier *frontiers;
    Links *found;
} Search;

/* Most nodes are on the rim, from where no link is short enough to go on. They need no queuing, and
 * are taken in without a branch. */
static inline void offer(const Search *s, Frontier *f, Arrival arrival)
{
    double before = f->cost[arrival.node];
    f->reached[f->count] = arrival.node;
    f->count += (arrival.cost < before) & (before == s->beyond);
    f->cost[arrival.node] = arrival.cost < before ? arrival.cost : before;
    if (arrival.cost + s->shortest >= s->beyond || arrival.cost >= before)
        return;
    size_t at = f->waiting++;
    for (; at > 0 && f->heap[(at - 1) / 2].cost > arrival.cost; at = (at - 1) / 2)
        f->heap[at] = f->heap[(at - 1) / 2];
    f->heap[at] = arrival;
}

static inline Arrival take_cheapest(Frontier *f)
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

static inline void explore(const Search *s, Frontier *f, uint32_t start)
{
    const WfGraph *graph = s->graph;
    f->count = 0;
    for (offer(s, f, (Arrival){0, start}); f->waiting;) {
        Arrival at = take_cheapest(f);
        if (at.cost > f->cost[at.node])
            continue;
        for (size_t e = graph->start[at.node]; e < graph->start[at.node + 1]; e++)
            offer(s, f, (Arrival){at.cost + (s->by_steps ? 1 : graph->weight[e]), graph->to[e]});
    }
}

static void search(void *context, WfRange sources)
{
    const Search s = *(const Search *)context;
    Frontier f = s.frontiers[sources.thread];
    size_t count = 0;
    for (uint32_t source = (uint32_t)sources.begin; source < sources.end; source++) {
        explore(&s, &f, s.node_of[source]);
        if (count + f.count > f.room) {
            f.room = 2 * (count + f.count);
            f.links = wf_grow(s.frontiers, f.links, f.room, sizeof *f.links);
        }
        uint32_t first = s.graph->directed ? 0 : source;
        for (const uint32_t *node = f.reached; node < f.reached + f.count; node++) {
            WfLink link = f.links[count] = (WfLink){source, s.end_of[*node], f.cost[*node]};
            count += (link.to != WF_NO_ROW) & (link.to >= first) & (link.to != source) &
                     (link.weight >= s.least);
            f.cost[*node] = s.beyond;
        }
    }
    s.frontiers[sources.thread] = f;
    s.found[sources.chunk] = (Links){
        count, count, memcpy(WF_NEW(s.call, WfLink, count), f.links, count * sizeof *f.links)};
}

/* The links are distinct, lead to later rows, and come in order of source. So giving each to its
 * far end, and then each back again, leaves every row sorted. */
static WfGraph *mirror(WfCall *call, const WfKeys *keys, const Links *lists, size_t count)
{
    size_t total = 0, *next = WF_NEW(call, size_t, keys->count);
    for (const Links *list = lists; list < lists + count; list++) {
        total += list->count;
        for (size_t e = 0; e < list->count; e++) {
            next[list->item[e].from]++;
            next[list->item[e].to]++;
        }
    }
    WfGraph *graph = wf_graph_new(call, keys, 2 * total, false);
    for (size_t i = 0; i < graph->rows; i++) {
        graph->start[i + 1] = graph->start[i] + next[i];
        next[i] = graph->start[i];
    }
    for (const Links *list = lists; list < lists + count; list++)
        for (size_t e = 0; e < list->count; e++) {
            WfLink link = list->item[e];
            graph->to[next[link.to]] = link.from;
            graph->weight[next[link.to]++] = link.weight;
        }
    for (uint32_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < next[i]; e++) {
            size_t back = next[graph->to[e]]++;
            graph->to[back] = i;
            graph->weight[back] = graph->weight[e];
        }
    return graph;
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
                nextafter(most * (1 + 1e-12), INFINITY), /* so that 0.1 + 0.2 is within 0.3 */
                by_steps || !graph->start[n] ? 1 : wf_moments(graph->weight, graph->start[n]).min,
                WF_NEW(call, Frontier, (size_t)wf_threads()),
                WF_NEW(call, Links, chunks)};
    for (Frontier *f = s.frontiers; f < s.frontiers + wf_threads(); f++) {
        *f = (Frontier){WF_NEW(s.frontiers, Arrival, graph->start[n] + 2),
                        .cost = WF_NEW(s.frontiers, double, n),
                        .reached = WF_NEW(s.frontiers, uint32_t, n + 1)};
        for (size_t node = 0; node < n; node++)
            f->cost[node] = s.beyond;
    }
    if (!s.node_of || !wf_parallel(call, ends->count, SOURCES_AT_ONCE, search, &s))
        return NULL;
    wf_release(call, s.frontiers);
    return graph->directed ? links_join(call, ends, s.found, chunks, true)
                           : mirror(call, ends, s.found, chunks);
}
