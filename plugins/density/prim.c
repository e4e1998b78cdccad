/* Lists of nearest neighbours prove most links of the tree, which gather the points into a few
 * basins. Prim's method then joins those. A link that is not listed weighs at least the horizon of
 * each end: the distance to its last neighbour. So a point is measured only if its horizon is below
 * the best link yet found to its basin, and below the highest pass on the listed way there. */
#include <stdatomic.h>
#include <string.h>

#include "density.h"

enum { PAIRS_AT_ONCE = 32, WORK_AT_ONCE = 4096 };
/* What the fast search takes to start, in pairs measured one by one. */
enum { SEARCH_COST = 500000, SEARCH_COST_BY_ROW = 200 };

typedef struct {
    const Space *space;
    const double *core;
    double *horizon;
    double *least; /* by row: no link from the fresh rows that is not listed weighs less */
    uint32_t *basin;
    WfLink *passes; /* a minimum forest of the listed links between basins, lightest first */
    size_t pass_count;
    uint32_t *sets, *next; /* scratch, by basin */
    double *highest;       /* by basin: of the passes on the way from the fresh one */
    SharedBound *bound;    /* by basin */
    WfLink *lightest;      /* by row: its best link to the tree so far */
    /* Rows outside the tree, and those that have just joined it: both densest first. */
    uint32_t *outside, *fresh;
    uint32_t *open; /* those outside that may be reached */
    size_t outside_count, fresh_count;
} Growth;

/* What a link from the fresh rows to this one must weigh less than, to matter. */
static double to_beat(const Growth *g, uint32_t row)
{
    double best = atomic_load_explicit(&g->bound[g->basin[row]], memory_order_relaxed);
    return best < g->highest[g->basin[row]] ? best : g->highest[g->basin[row]];
}

static void reach_from_fresh(const Growth *g, uint32_t row, int thread)
{
    SharedBound *bound = &g->bound[g->basin[row]];
    uint32_t to[PAIRS_AT_ONCE];
    double measured[PAIRS_AT_ONCE];
    for (size_t first = 0; first < g->fresh_count; first += PAIRS_AT_ONCE) {
        double best = to_beat(g, row);
        if (g->least[row] >= best || g->horizon[g->fresh[first]] >= best)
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

static const WfMatrix *points_at(const Space *space, const uint32_t *rows, size_t count)
{
    const WfMatrix *all = space->distance->points;
    const WfKeys *keys = wf_keys_numbered(space->call, NULL, count);
    WfMatrix *points = wf_matrix_new(space->call, keys, all->width, NULL);
    wf_release(space->call, keys);
    for (size_t i = 0; i < count; i++)
        memcpy(wf_row(points, i), wf_row(all, rows[i]), all->width * sizeof *all->cells);
    return points;
}

/* Between large basins, the fast search clears nearly every row by its nearest fresh one. */
static void bound_from_below(const Growth *g)
{
    const Space *space = g->space;
    size_t open = 0, near = 0;
    for (const uint32_t *row = g->outside; row < g->outside + g->outside_count; row++) {
        double limit = to_beat(g, *row);
        if ((g->least[*row] = g->horizon[*row]) >= limit)
            continue;
        g->open[open++] = *row;
        while (near < g->fresh_count && g->horizon[g->fresh[near]] < limit)
            near++;
    }
    if (space->distance->measure || open * near < SEARCH_COST + SEARCH_COST_BY_ROW * (open + near))
        return;
    const WfMatrix *queries = points_at(space, g->open, open);
    const WfMatrix *reference = points_at(space, g->fresh, near);
    const WfNeighbours *nearest = wf_nearest(space->call, queries, reference, 1);
    for (size_t o = 0; nearest && o < open; o++) {
        double squared = nearest->distance[o] * nearest->distance[o] * (1 - 1e-12);
        g->least[g->open[o]] =
            fmax(g->least[g->open[o]], wf_distance_from_squared(space->distance, squared));
    }
    wf_release(space->call, nearest);
    wf_release(space->call, queries);
    wf_release(space->call, reference);
}

/* Floods the passes, lowest first. Basins that the water has joined form a ring. */
static void find_highest(const Growth *g, uint32_t fresh)
{
    const WfLink *end = g->passes + g->pass_count;
    for (const WfLink *pass = g->passes; pass < end; pass++)
        for (size_t side = 0; side < 2; side++) {
            uint32_t basin = g->basin[side ? pass->to : pass->from];
            g->sets[basin] = g->next[basin] = basin;
            g->highest[basin] = INFINITY;
        }
    for (const WfLink *pass = g->passes; pass < end; pass++) {
        uint32_t a = wf_sets_find(g->sets, g->basin[pass->from]);
        uint32_t b = wf_sets_find(g->sets, g->basin[pass->to]), wet = wf_sets_find(g->sets, fresh);
        if (a == wet || b == wet) {
            uint32_t first = a == wet ? b : a, dry = first;
            do
                g->highest[dry] = pass->weight;
            while ((dry = g->next[dry]) != first);
        }
        uint32_t after = g->next[a];
        g->next[a] = g->next[b];
        g->next[b] = after;
        wf_sets_join(g->sets, a, b);
    }
}

static void cross_passes(const Growth *g, uint32_t fresh)
{
    for (const WfLink *pass = g->passes; pass < g->passes + g->pass_count; pass++) {
        WfLink link =
            g->basin[pass->to] == fresh ? (WfLink){pass->to, pass->from, pass->weight} : *pass;
        if (g->basin[link.from] == fresh && link.weight < g->lightest[link.to].weight) {
            SharedBound *bound = &g->bound[g->basin[link.to]];
            g->lightest[link.to] = link;
            *bound = fmin(*bound, link.weight);
        }
    }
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
    find_highest(g, basin);
    cross_passes(g, basin);
    bound_from_below(g);
}

/* Kruskal's method on the listed links. One is the lightest out of a basin, and belongs in the
 * tree, if it weighs no more than the least horizon there. The rest may be passes. */
static size_t link_basins(Growth *g, WfLink *links)
{
    const WfNeighbours *nearest = g->space->nearest;
    size_t k = nearest->k, entries = nearest->rows * k, count = 0, doubtful = 0;
    double *weight = WF_NEW(g->space->call, double, entries);
    double *lowest = WF_NEW(weight, double, nearest->rows);
    for (size_t e = 0; e < entries; e++) {
        lowest[e / k] = g->horizon[e / k] = nearest->distance[e];
        weight[e] = fmax(nearest->distance[e], fmax(g->core[e / k], g->core[nearest->index[e]]));
    }
    uint32_t *order = wf_order(weight, weight, entries);
    for (const uint32_t *e = order; e < order + entries; e++) {
        WfLink link = {(uint32_t)(*e / k), nearest->index[*e], weight[*e]};
        uint32_t a = wf_sets_find(g->basin, link.from), b = wf_sets_find(g->basin, link.to);
        if (a != b && link.weight <= fmax(lowest[a], lowest[b])) {
            wf_sets_join(g->basin, a, b);
            lowest[a] = lowest[b] = fmin(lowest[a], lowest[b]);
            links[count++] = link;
        } else if (a != b) {
            order[doubtful++] = *e;
        }
    }
    for (uint32_t i = 0; i < nearest->rows; i++)
        g->basin[i] = wf_sets_find(g->basin, i);
    for (const uint32_t *e = order; e < order + doubtful; e++)
        if (wf_sets_join(g->sets, g->basin[*e / k], g->basin[nearest->index[*e]]))
            g->passes[g->pass_count++] =
                (WfLink){(uint32_t)(*e / k), nearest->index[*e], weight[*e]};
    wf_release(g->space->call, weight);
    return count;
}

WfLink *span_by_prim(const Space *space, const double *core)
{
    WfCall *call = space->call;
    size_t n = space->count;
    Growth g = {space,
                core,
                .horizon = WF_NEW(call, double, n),
                .basin = wf_sets_new(call, n),
                .passes = WF_NEW(call, WfLink, n),
                .sets = wf_sets_new(call, n),
                .next = WF_NEW(call, uint32_t, n),
                .highest = WF_NEW(call, double, n),
                .bound = WF_NEW(call, SharedBound, n),
                .lightest = WF_NEW(call, WfLink, n),
                .fresh = WF_NEW(call, uint32_t, n),
                .open = WF_NEW(call, uint32_t, n),
                .least = WF_NEW(call, double, n),
                .outside_count = n};
    WfLink *links = WF_NEW(call, WfLink, n);
    size_t count = link_basins(&g, links);
    g.outside = wf_order(call, g.horizon, n);
    for (uint32_t i = 0; i < n; i++) {
        g.lightest[i] = (WfLink){g.outside[0], i, INFINITY};
        g.highest[i] = INFINITY;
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
