/* Lists of nearest neighbours prove most links of the tree, which gather the points into a few
 * basins. Prim's method then joins those. A point sparser than the best link yet found to its basin
 * cannot improve on that link, and is not measured. */
#include <stdatomic.h>

#include "density.h"

enum { PAIRS_AT_ONCE = 32, WORK_AT_ONCE = 4096 };

typedef struct {
    const Space *space;
    const double *core;
    uint32_t *basin;
    SharedBound *bound; /* by basin */
    WfLink *lightest;   /* by row: its best link to the tree so far */
    /* Rows outside the tree, and those that have just joined it: both densest first. */
    uint32_t *outside, *fresh;
    size_t outside_count, fresh_count;
} Growth;

static void reach_from_fresh(const Growth *g, uint32_t row, int thread)
{
    SharedBound *bound = &g->bound[g->basin[row]];
    uint32_t to[PAIRS_AT_ONCE];
    double measured[PAIRS_AT_ONCE];
    for (size_t first = 0; first < g->fresh_count; first += PAIRS_AT_ONCE) {
        double best = atomic_load_explicit(bound, memory_order_relaxed);
        if (g->core[row] >= best || g->core[g->fresh[first]] >= best)
            return;
        WfPairs pairs = {wf_min(PAIRS_AT_ONCE, g->fresh_count - first),
                         NULL,
                         g->fresh + first,
                         to,
                         g->space->call,
                         thread};
        for (size_t i = 0; i < pairs.count; i++)
            to[i] = row;
        wf_distance_measure(g->space->distance, &pairs, measured);
        for (size_t i = 0; i < pairs.count; i++) {
            if (measured[i] >= best)
                continue;
            double weight = fmax(measured[i], fmax(g->core[row], g->core[pairs.from[i]]));
            if (weight < best && weight < g->lightest[row].weight) {
                g->lightest[row] = (WfLink){pairs.from[i], row, best = weight};
                atomic_store_explicit(bound, weight, memory_order_relaxed);
            }
        }
    }
}

static void reach(void *context, WfRange range)
{
    const Growth *g = context;
    for (size_t o = range.begin; o < range.end; o++)
        reach_from_fresh(g, g->outside[o], range.thread);
}

static void admit(Growth *g, uint32_t basin)
{
    size_t kept = g->fresh_count = 0;
    for (const uint32_t *row = g->outside; row < g->outside + g->outside_count; row++)
        if (g->basin[*row] == basin)
            g->fresh[g->fresh_count++] = *row;
        else
            g->outside[kept++] = *row;
    g->outside_count = kept;
}

/* Kruskal's method on the listed links. A link that is not listed weighs at least the distance to
 * its point's last neighbour. So a listed one is the lightest out of a basin, and belongs in the
 * tree, if it weighs no more than the least such horizon there. */
static size_t link_basins(const Growth *g, WfLink *links)
{
    const WfNeighbours *nearest = g->space->nearest;
    size_t k = nearest->k, entries = nearest->rows * k, count = 0;
    double *weight = WF_NEW(g->space->call, double, entries);
    double *horizon = WF_NEW(weight, double, nearest->rows);
    for (size_t e = 0; e < entries; e++) {
        horizon[e / k] = nearest->distance[e];
        weight[e] = fmax(nearest->distance[e], fmax(g->core[e / k], g->core[nearest->index[e]]));
    }
    const uint32_t *order = wf_order(weight, weight, entries);
    for (const uint32_t *e = order; e < order + entries; e++) {
        WfLink link = {(uint32_t)(*e / k), nearest->index[*e], weight[*e]};
        uint32_t a = wf_sets_find(g->basin, link.from), b = wf_sets_find(g->basin, link.to);
        if (a != b && link.weight <= fmax(horizon[a], horizon[b])) {
            wf_sets_join(g->basin, a, b);
            horizon[a] = horizon[b] = fmin(horizon[a], horizon[b]);
            links[count++] = link;
        }
    }
    wf_release(g->space->call, weight);
    return count;
}

WfLink *span_by_prim(const Space *space, const double *core)
{
    WfCall *call = space->call;
    size_t n = space->count;
    Growth g = {space,
                core,
                wf_sets_new(call, n),
                WF_NEW(call, SharedBound, n),
                WF_NEW(call, WfLink, n),
                wf_order(call, core, n),
                WF_NEW(call, uint32_t, n),
                n};
    WfLink *links = WF_NEW(call, WfLink, n);
    size_t count = link_basins(&g, links);
    for (uint32_t i = 0; i < n; i++) {
        g.basin[i] = wf_sets_find(g.basin, i);
        g.lightest[i] = (WfLink){g.outside[0], i, INFINITY};
        atomic_init(&g.bound[i], INFINITY);
    }
    for (admit(&g, g.basin[g.outside[0]]); g.outside_count > 0;
         admit(&g, g.basin[links[count++].to])) {
        if (!wf_parallel(call, g.outside_count, WORK_AT_ONCE / (1 + wf_min(g.fresh_count, 63)),
                         reach, &g))
            return NULL;
        links[count] = g.lightest[g.outside[0]];
        for (const uint32_t *row = g.outside; row < g.outside + g.outside_count; row++)
            if (g.lightest[*row].weight < links[count].weight)
                links[count] = g.lightest[*row];
        wf_progress(call, 1 - (double)g.outside_count / (double)n);
    }
    return links;
}
