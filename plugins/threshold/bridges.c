/* Boruvka's method: in each round every component but the largest takes its shortest link out. */
#include <string.h>

#include "threshold.h"

typedef struct {
    double distance;
    uint32_t low, high;
} Bridge;

typedef struct {
    WfCall *call;
    const WfDistance *distance;
    size_t rows;
    uint32_t *component, largest;
    Bridge *best; /* for each thread, for each component */
} Round;

static void offer(Bridge *best, Bridge bridge)
{
    if (bridge.distance != best->distance ? bridge.distance < best->distance
        : bridge.low != best->low         ? bridge.low < best->low
                                          : bridge.high < best->high)
        *best = bridge;
}

static void offer_pair(const Round *round, int thread, uint32_t a, uint32_t b, double distance)
{
    Bridge bridge = {distance, a < b ? a : b, a < b ? b : a};
    offer(&round->best[(size_t)thread * round->rows + round->component[a]], bridge);
}

static void offer_pairs(void *context, const WfPairs *pairs)
{
    const Round *round = context;
    for (size_t p = 0; p < pairs->count; p++)
        if (round->component[pairs->from[p]] != round->component[pairs->to[p]]) {
            offer_pair(round, pairs->thread, pairs->from[p], pairs->to[p], pairs->distance[p]);
            offer_pair(round, pairs->thread, pairs->to[p], pairs->from[p], pairs->distance[p]);
        }
}

typedef struct {
    size_t count;
    uint32_t *row;
} Rows;

static const WfMatrix *some_points(WfCall *call, const WfMatrix *points, const uint32_t *rows,
                                   size_t count)
{
    const WfKeys *keys = wf_keys_subset(call, points->keys, count, rows);
    WfMatrix *some = wf_matrix_new(call, keys, points->width, points->columns);
    wf_release(call, keys);
    for (size_t i = 0; i < count; i++)
        memcpy(wf_row(some, i), wf_row(points, rows[i]), points->width * sizeof(double));
    return some;
}

static bool offer_nearest(const Round *round, Rows from, Rows to)
{
    WfCall *call = round->call;
    const WfMatrix *queries = some_points(call, round->distance->points, from.row, from.count);
    const WfMatrix *among = some_points(call, round->distance->points, to.row, to.count);
    const WfNeighbours *nearest = wf_nearest(call, queries, among, 1);
    for (size_t q = 0; nearest && q < from.count; q++)
        offer_pair(round, 0, from.row[q], to.row[nearest->index[q]], nearest->distance[q]);
    wf_release(call, queries);
    wf_release(call, among);
    wf_release(call, nearest);
    return nearest != NULL;
}

/* Two components differ in some bit of their numbers, so one search across each bit finds every
 * row's nearest in another component. The largest, which has most rows, is searched only once. */
static bool search_across(const Round *round, size_t components)
{
    size_t n = round->rows;
    uint32_t *room = WF_NEW(round->call, uint32_t, 2 * n);
    Rows side[] = {{0, room}, {0, room + n}};
    for (uint32_t i = 0; i < n; i++) {
        Rows *rows = &side[round->component[i] == round->largest];
        rows->row[rows->count++] = i;
    }
    bool found = offer_nearest(round, side[0], side[1]);
    for (size_t bit = 1; found && bit < components; bit *= 2) {
        side[0].count = side[1].count = 0;
        for (uint32_t i = 0; i < n; i++)
            if (round->component[i] != round->largest) {
                Rows *rows = &side[(round->component[i] & bit) != 0];
                rows->row[rows->count++] = i;
            }
        if (side[0].count && side[1].count)
            found =
                offer_nearest(round, side[0], side[1]) && offer_nearest(round, side[1], side[0]);
    }
    wf_release(round->call, room);
    return found;
}

static bool take_bridges(const Round *round, const WfSimilarity *similarity, uint32_t *sets,
                         size_t components, Kept *bridges)
{
    for (size_t c = 0; c < components; c++) {
        if (c == round->largest)
            continue;
        Bridge *best = &round->best[c];
        for (size_t thread = 1; thread < (size_t)wf_threads(); thread++)
            offer(best, round->best[thread * round->rows + c]);
        if (best->low == WF_NO_ROW)
            return wf_fail(round->call, "the components have no finite distance between them");
        if (!wf_sets_join(sets, round->component[best->low], round->component[best->high]))
            continue;
        double distance = 0, weight = 0;
        weigh_pairs(round->call, similarity, (WfPairs){1, NULL, &best->low, &best->high}, &distance,
                    &weight);
        keep_pair(round->call, bridges, (WfLink){best->low, best->high, weight}, distance);
    }
    return !wf_failed(round->call);
}

bool find_bridges(WfCall *call, const WfSimilarity *similarity, const WfGraph *graph, Kept *bridges)
{
    size_t n = graph->rows, slots = (size_t)wf_threads() * n;
    Round round = {call, similarity->distance,       n, WF_NEW(call, uint32_t, n),
                   0,    WF_NEW(call, Bridge, slots)};
    for (size_t components = wf_graph_components(call, graph, round.component); components > 1;) {
        round.largest = largest_component(call, round.component, n);
        for (size_t s = 0; s < slots; s++)
            round.best[s] = (Bridge){INFINITY, WF_NO_ROW, WF_NO_ROW};
        uint32_t *sets = wf_sets_new(call, components), merged = 0;
        if (!(round.distance->measure ? wf_each_pair(call, round.distance, offer_pairs, &round)
                                      : search_across(&round, components)) ||
            !take_bridges(&round, similarity, sets, components, bridges))
            return false;
        uint32_t *number = WF_NEW(sets, uint32_t, components);
        for (uint32_t c = 0; c < components; c++)
            number[c] = wf_sets_find(sets, c) == c ? merged++ : number[wf_sets_find(sets, c)];
        for (size_t i = 0; i < n; i++)
            round.component[i] = number[round.component[i]];
        components = merged;
    }
    return true;
}
