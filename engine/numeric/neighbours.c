/* Chooses the route to each row's neighbours, and remembers the answer. */
#include <math.h>
#include <string.h>
#include <wardflow/kdtree.h>
#include <wardflow/maths.h>

#include "base/call.h"
#include "numeric/search/search.h"
#include "numeric/stream.h"
#include "value/pairs.h"

enum {
    QUERIES_AT_ONCE = 512,
    WIDEST_FOR_TREE = 5, /* beyond this a k-d tree prunes too little */
};

static bool enough_rows(WfCall *call, size_t rows, size_t needed, size_t k)
{
    if (k == 0)
        return wf_fail(call, "k must be at least 1");
    return rows >= needed || wf_fail(call,
                                     "k = %zu needs at least %s, but there are only %s; "
                                     "lower k",
                                     k, wf_counted(call, needed, "area"), wf_count(call, rows));
}

typedef struct {
    const WfKdTree *tree;
    const WfMatrix *queries;
    bool among_themselves;
    WfNeighbours *found;
} TreeSearch;

static void search_tree(void *context, WfRange range)
{
    const TreeSearch *s = context;
    size_t k = s->found->k;
    for (size_t p = range.begin; p < range.end; p++) {
        /* In the tree's order, one query warms the cache for the next. */
        uint32_t row = s->among_themselves ? s->tree->row[p] : (uint32_t)p;
        wf_kdtree_nearest(s->tree, wf_row(s->queries, row), s->among_themselves ? row : WF_NO_ROW,
                          k, s->found->index + row * k, s->found->distance + row * k);
    }
}

/* Gives squared distances. With no reference, queries are searched among themselves. */
static WfNeighbours *search(WfCall *call, const WfMatrix *queries, const WfMatrix *reference,
                            size_t k)
{
    if (queries->width > WIDEST_FOR_TREE)
        return wf_tile_search(call, NULL, queries, reference, NULL, k);
    const WfMatrix *among = reference ? reference : queries;
    TreeSearch s = {wf_kdtree_new(call, among->cells, among->rows, among->width), queries,
                    !reference, wf_neighbours_new(call, queries->rows, k)};
    wf_parallel(call, queries->rows, QUERIES_AT_ONCE, search_tree, &s);
    wf_release(call, s.tree);
    return s.found;
}

static WfNeighbours *unsquare(const WfDistance *distance, WfNeighbours *found)
{
    for (size_t e = 0; found && e < found->rows * found->k; e++)
        found->distance[e] = wf_distance_from_squared(distance, found->distance[e]);
    return found;
}

static const WfNeighbours *recall_or_search(WfCall *call, const WfDistance *distance, size_t k)
{
    const WfNeighbourStore *store = &wf_distance_memo(distance)->store;
    const WfNeighbours *found = store->load ? store->load(store->context, call, k) : NULL;
    if (found)
        return found;
    call->journal->searches++;
    found = distance->measure ? wf_stream_best(call, distance, NULL, k)
                              : unsquare(distance, search(call, distance->points, NULL, k));
    if (found && store->save)
        store->save(store->context, call, found);
    return found;
}

static WfNeighbours *first_neighbours(WfCall *call, const WfDistance *distance, size_t k)
{
    WfDistanceMemo *memo = wf_distance_memo(distance);
    if (!memo->known || memo->known->k < k) {
        const WfNeighbours *found = recall_or_search(call, distance, k);
        if (!found)
            return NULL;
        wf_release(distance, memo->known);
        wf_keep(distance, found);
        memo->known = found;
    }
    const WfNeighbours *known = memo->known;
    WfNeighbours *first = wf_neighbours_new(call, known->rows, k);
    for (size_t i = 0; i < known->rows; i++) {
        memcpy(first->index + i * k, known->index + i * known->k, k * sizeof *first->index);
        memcpy(first->distance + i * k, known->distance + i * known->k, k * sizeof(double));
    }
    return first;
}

const WfNeighbours *wf_neighbours(WfCall *call, const WfDistance *distance, size_t k)
{
    return enough_rows(call, distance->keys->count, k + 1, k) ? first_neighbours(call, distance, k)
                                                              : NULL;
}

const WfNeighbours *wf_nearest(WfCall *call, const WfMatrix *queries, const WfMatrix *reference,
                               size_t k)
{
    if (queries->width != reference->width)
        wf_fail(call, "cannot compare %zu columns with %zu", queries->width, reference->width);
    if (wf_failed(call) || !enough_rows(call, reference->rows, k, k))
        return NULL;
    return unsquare(wf_distance_new(call, reference), search(call, queries, reference, k));
}

typedef struct {
    WfCall *call;
    const WfSimilarity *similarity;
    WfNeighbours *nearest;
} Weighing;

static void weigh(void *context, WfRange entries)
{
    const Weighing *w = context;
    uint32_t from[WF_PAIR_BATCH];
    for (size_t e = entries.begin; e < entries.end; e++)
        from[e - entries.begin] = (uint32_t)(e / w->nearest->k);
    WfPairs pairs = {entries.end - entries.begin,
                     w->nearest->distance + entries.begin,
                     from,
                     w->nearest->index + entries.begin,
                     w->call,
                     entries.thread};
    w->similarity->kernel(w->similarity->args, &pairs, w->nearest->weight + entries.begin);
}

/* The similarity's scales in terms of Euclidean distance, none above 1; or NULL if the fast
 * search cannot rank by them. */
static const double *search_scale(WfCall *call, const WfSimilarity *similarity)
{
    const WfDistance *distance = similarity->distance;
    size_t n = distance->keys->count;
    if (distance->measure || distance->finish)
        return NULL;
    double *scale = WF_NEW(call, double, n), largest = wf_moments(similarity->scale, n).max;
    for (size_t i = 0; i < n; i++) {
        scale[i] = pow(ldexp(similarity->scale[i], -ilogb(largest) - 1), 0.5 / distance->power);
        if (!(scale[i] >= WF_LEAST_SCALE))
            return NULL;
    }
    return scale;
}

const WfNeighbours *wf_strongest(WfCall *call, const WfSimilarity *similarity, size_t k)
{
    const WfDistance *distance = similarity->distance;
    size_t n = distance->keys->count;
    if (!enough_rows(call, n, k + 1, k))
        return NULL;
    const double *scale = similarity->scale ? search_scale(call, similarity) : NULL;
    if (similarity->shape != WF_DECREASING || (similarity->scale && !scale))
        return wf_stream_best(call, distance, similarity, k);
    WfNeighbours *nearest =
        scale ? unsquare(distance, wf_tile_search(call, NULL, distance->points, NULL, scale, k))
              : first_neighbours(call, distance, k);
    if (!nearest)
        return NULL;
    nearest->weight = WF_NEW(nearest, double, n *k);
    Weighing weighing = {call, similarity, nearest};
    return wf_parallel(call, n * k, WF_PAIR_BATCH, weigh, &weighing) ? nearest : NULL;
}
