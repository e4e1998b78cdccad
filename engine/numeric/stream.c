#include "numeric/stream.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "value/pairs.h"

enum { SIDE = 64 };
static_assert(SIDE * SIDE <= WF_PAIR_BATCH, "a tile is one batch");

typedef struct {
    WfPairs pairs; /* first, so that a visitor in this file can get the tile back */
    uint32_t from[WF_PAIR_BATCH], to[WF_PAIR_BATCH];
    double distance[WF_PAIR_BATCH], weight[WF_PAIR_BATCH];
    /* What the fast search ranks by: the squared distance, whose root may hide a difference. */
    double nearness[WF_PAIR_BATCH];
} Tile;

typedef struct {
    WfCall *call;
    const WfDistance *distance;
    WfPairVisitor *visit;
    void *context;
    Tile *tiles;
    atomic_size_t done;
} Stream;

static void measure_tile(const WfDistance *distance, Tile *tile)
{
    const WfMatrix *points = distance->points;
    if (distance->measure)
        distance->measure(distance->state, points, &tile->pairs, tile->nearness);
    for (size_t p = 0; p < tile->pairs.count; p++) {
        if (distance->measure) {
            tile->distance[p] = tile->nearness[p];
            continue;
        }
        tile->nearness[p] = wf_squared_distance(wf_row(points, tile->from[p]),
                                                wf_row(points, tile->to[p]), points->width);
        tile->distance[p] = wf_distance_from_squared(distance, tile->nearness[p]);
    }
}

static void stream_rows(void *context, WfRange rows)
{
    Stream *stream = context;
    size_t n = stream->distance->keys->count;
    Tile *tile = &stream->tiles[rows.thread];
    for (size_t first = rows.begin; first < n && !wf_failed(stream->call); first += SIDE) {
        size_t count = 0;
        for (size_t i = rows.begin; i < rows.end; i++)
            for (size_t j = wf_max(first, i + 1); j < wf_min(first + SIDE, n); j++, count++) {
                tile->from[count] = (uint32_t)i;
                tile->to[count] = (uint32_t)j;
            }
        if (count == 0)
            continue;
        tile->pairs =
            (WfPairs){count, tile->distance, tile->from, tile->to, stream->call, rows.thread};
        measure_tile(stream->distance, tile);
        stream->visit(stream->context, &tile->pairs);
        stream->done += count;
    }
    wf_progress(stream->call, 2 * (double)stream->done / (double)(n * n));
}

bool wf_each_pair(WfCall *call, const WfDistance *distance, WfPairVisitor *visit, void *context)
{
    Stream stream = {call, distance, visit, context, WF_NEW(call, Tile, wf_threads()), 0};
    bool done = wf_parallel(call, distance->keys->count, SIDE, stream_rows, &stream);
    wf_release(call, stream.tiles);
    return done;
}

typedef struct {
    double weight, nearness, distance;
    uint32_t row;
} Entry;

typedef struct {
    const WfSimilarity *similarity;
    size_t k;
    Entry *best;            /* k for each row, best first */
    pthread_mutex_t *locks; /* one for each SIDE rows */
} Ranking;

/* A weight that is not a number comes first, so that it is kept and reported. */
static bool better(const Entry *a, const Entry *b)
{
    if (isnan(a->weight) != isnan(b->weight))
        return isnan(a->weight);
    if (a->weight != b->weight && !isnan(a->weight))
        return a->weight > b->weight;
    return a->nearness != b->nearness ? a->nearness < b->nearness : a->row < b->row;
}

static void offer_side(const Ranking *ranking, const Tile *tile, const uint32_t *rows,
                       const uint32_t *others)
{
    pthread_mutex_t *lock = &ranking->locks[rows[0] / SIDE];
    pthread_mutex_lock(lock);
    for (size_t p = 0; p < tile->pairs.count; p++) {
        Entry entry = {tile->weight[p], tile->nearness[p], tile->distance[p], others[p]};
        Entry *best = ranking->best + rows[p] * ranking->k;
        size_t at = ranking->k - 1;
        if (!better(&entry, &best[at]))
            continue;
        for (; at > 0 && better(&entry, &best[at - 1]); at--)
            best[at] = best[at - 1];
        best[at] = entry;
    }
    pthread_mutex_unlock(lock);
}

static void rank_tile(void *context, const WfPairs *pairs)
{
    const Ranking *ranking = context;
    const WfSimilarity *similarity = ranking->similarity;
    Tile *tile = (Tile *)pairs;
    if (similarity)
        similarity->kernel(similarity->args, pairs, tile->weight);
    for (size_t p = 0; p < pairs->count; p++)
        if (isnan(tile->distance[p]))
            tile->weight[p] = NAN;
    offer_side(ranking, tile, tile->from, tile->to);
    offer_side(ranking, tile, tile->to, tile->from);
}

WfNeighbours *wf_stream_best(WfCall *call, const WfDistance *distance,
                             const WfSimilarity *similarity, size_t k)
{
    size_t n = distance->keys->count;
    Ranking ranking = {similarity, k, WF_NEW(call, Entry, n * k), NULL};
    ranking.locks = WF_NEW(ranking.best, pthread_mutex_t, wf_chunks(n, SIDE));
    for (size_t block = 0; block < wf_chunks(n, SIDE); block++)
        pthread_mutex_init(&ranking.locks[block], NULL);
    for (size_t e = 0; e < n * k; e++)
        ranking.best[e] = (Entry){-INFINITY, INFINITY, INFINITY, WF_NO_ROW};
    WfNeighbours *best = wf_neighbours_new(call, n, k);
    best->weight = similarity ? WF_NEW(best, double, n *k) : NULL;
    if (!wf_each_pair(call, distance, rank_tile, &ranking))
        return NULL;
    for (size_t e = 0; e < n * k; e++) {
        best->index[e] = ranking.best[e].row;
        best->distance[e] = ranking.best[e].distance;
        if (similarity)
            best->weight[e] = ranking.best[e].weight;
    }
    wf_release(call, ranking.best);
    return best;
}
