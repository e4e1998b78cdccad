#include "numeric/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <wardflow/maths.h>

#include "numeric/search/shadows.h"
#include "numeric/search/shortlist.h"
#include "value/pairs.h"

/* Each block meets its nearest blocks first, in rounds, so that reaches shrink early. */
static const size_t NEAREST_BLOCKS[] = {1, 8, 64};
enum { ROUNDS = 4 };

/* At least: the outline and the sketch; the shortlist and the answer. */
enum { BYTES_A_CELL = 3, BYTES_A_NEIGHBOUR = 30 };

typedef struct {
    WfCall *call;
    const Tile *tile;
    const Outline *outline;
    const Sketch *sketch;
    Shortlists *lists; /* or else every pair within the radius is wanted */
    Radius radius;
    _Atomic float *reach; /* at each position */
    uint32_t *row;
    float *weight, *panel_weight; /* at each position the root of its scale, and their largest */
    size_t query_blocks, first_partner, blocks, round;
    Centre *centre;
    float (*horizon)[ROUNDS]; /* the squared distance of the last block met in each round */
    Sifting *siftings;        /* one for each thread */
    atomic_size_t done;
    WfNeighbours *found;
} Search;

static void place_side(Search *search, size_t first_block, size_t first_row, size_t count)
{
    uint32_t *rows = search->row + first_block * BLOCK;
    for (size_t p = 0; p < wf_chunks(count, BLOCK) * BLOCK; p++)
        rows[p] = p < count ? (uint32_t)(first_row + p) : WF_NO_ROW;
    wf_outline_arrange(search->call, search->outline, rows, count, BLOCK);
}

static void find_centre(void *context, WfRange range)
{
    const Search *search = context;
    search->centre[range.begin] = wf_centre_of(search->sketch, range.begin);
}

static float apart(const Search *search, size_t a, size_t b)
{
    return wf_centres_apart(search->sketch, &search->centre[a], &search->centre[b]);
}

static void find_horizons(void *context, WfRange range)
{
    const Search *search = context;
    size_t count = search->blocks - search->first_partner;
    double *distances = WF_NEW(search->call, double, count);
    for (size_t b = 0; b < count; b++)
        distances[b] = apart(search, range.begin, search->first_partner + b);
    const uint32_t *order = wf_order(distances, distances, count);
    for (size_t round = 0; round + 1 < ROUNDS; round++)
        search->horizon[range.begin][round] =
            (float)distances[order[wf_min(NEAREST_BLOCKS[round], count) - 1]];
    wf_release(search->call, distances);
}

static size_t round_of(const Search *search, size_t a, size_t b)
{
    float distance = apart(search, a, b);
    size_t round = 0;
    while (round + 1 < ROUNDS && distance > search->horizon[a][round] &&
           distance > search->horizon[b][round])
        round++;
    return round;
}

static void take_up(const Search *search, size_t block, RowSide *side)
{
    const Sketch *sketch = search->sketch;
    uint32_t *words = side->words;
    side->weight = search->weight + block * BLOCK;
    side->least_weight = side->largest_weight = side->weight[0];
    for (size_t p = 0; p < BLOCK; p++) {
        side->least_weight = fminf(side->least_weight, side->weight[p]);
        side->largest_weight = fmaxf(side->largest_weight, side->weight[p]);
    }
    for (size_t s = 0; s < search->outline->stages; s++) {
        size_t group = sketch->group, groups = sketch_width(sketch, s) / group;
        side->largest_error[s] = 0;
        for (size_t p = 0; p < BLOCK; p++, words += groups) {
            const Slice *slice = sketch_slice(sketch, s, block * PANELS + p / PANEL);
            size_t lane = p % PANEL;
            float weight = side->weight[p];
            search->tile->pack(slice->cells + lane * group, PANEL * group, groups, words);
            side->terms[s * BLOCK + p] =
                (Terms){slice->scale[lane], slice->rest[lane], slice->half_square[lane],
                        slice->error[lane] / weight, weight * weight * 0.500001F};
            if (slice->error[lane] > side->largest_error[s])
                side->largest_error[s] = slice->error[lane];
        }
    }
}

static void copy_reach(const Search *search, size_t first, size_t count, float *reach)
{
    for (size_t p = 0; p < count; p++)
        reach[p] = atomic_load_explicit(&search->reach[first + p], memory_order_relaxed);
}

/* Bounds a row's distance to one or more columns of a panel by their outlines, and offers each pair
 * to whichever ends it is in reach of. */
static void consider(const Search *search, size_t p, size_t first, uint32_t columns, float *p_reach,
                     float *reach, int thread)
{
    uint32_t lane[PANEL], others[PANEL], count = 0;
    do {
        lane[count] = (uint32_t)__builtin_ctz(columns);
        others[count] = search->row[first + lane[count]];
        count++;
    } while (columns &= columns - 1);
    float low[PANEL], high[PANEL];
    wf_outline_bound(search->outline, search->row[p], others, count, low, high);
    if (!search->lists) {
        for (size_t i = 0; i < count; i++)
            if (low[i] <= *p_reach)
                search->radius.show(search->radius.context, search->row[p], others[i], thread);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t c = lane[i];
        float per_weight = 1 / (search->weight[p] * search->weight[first + c]);
        float least = low[i] * per_weight, most = high[i] * per_weight;
        if (least <= *p_reach)
            *p_reach = wf_shortlist_offer(search->lists, p, others[i], least, most, thread);
        if (least <= reach[c] && !search->outline->reference)
            reach[c] =
                wf_shortlist_offer(search->lists, first + c, search->row[p], least, most, thread);
    }
}

/* Gives every row a first reach, from its own panel. */
static void meet_within(void *context, WfRange positions)
{
    const Search *search = context;
    size_t first = positions.begin;
    float reach[PANEL];
    copy_reach(search, first, PANEL, reach);
    for (size_t r = 1; r < PANEL && search->row[first + r] != WF_NO_ROW; r++)
        consider(search, first + r, first, (1U << r) - 1, &reach[r], reach, positions.thread);
}

/* Outlines lie all over memory, so those of a panel are sent for together. */
static void fetch_outlines(const Search *search, const Sifting *sifting, size_t first_row)
{
    const Outline *outline = search->outline;
    uint32_t columns = 0;
    for (size_t i = 0; i < sifting->count; i++)
        columns |= sifting->alive[i];
    for (; columns; columns &= columns - 1) {
        uint32_t row = search->row[sifting->panel * PANEL + (size_t)__builtin_ctz(columns)];
        __builtin_prefetch(&outline->rows[row]);
        fetch(outline->cells + row * outline->stride, outline->stride * sizeof(int16_t));
    }
    for (size_t i = 0; i < sifting->count; i++)
        __builtin_prefetch(&outline->rows[search->row[first_row + sifting->row[i]]]);
}

static void meet(const Search *search, size_t block, size_t panel, int thread)
{
    Sifting *sifting = &search->siftings[thread];
    size_t first_row = block * BLOCK, first_column = panel * PANEL;
    float reach[PANEL];
    copy_reach(search, first_column, PANEL, reach);
    for (size_t c = 0; c < PANEL; c++)
        sifting->column_reach[c] = reach[c] * search->weight[first_column + c];
    sifting->panel = panel;
    sifting->panel_weight = search->panel_weight[panel];
    sifting->rows = wf_min(BLOCK, first_column - first_row); /* those before the panel */
    search->tile->sift(sifting);
    fetch_outlines(search, sifting, first_row);
    for (size_t i = 0; i < sifting->count; i++) {
        size_t r = sifting->row[i];
        consider(search, first_row + r, first_column, sifting->alive[i], &sifting->side.reach[r],
                 reach, thread);
    }
}

static void search_block(void *context, WfRange range)
{
    Search *search = context;
    size_t block = range.begin, met = 0, queries = search->query_blocks;
    Sifting *sifting = &search->siftings[range.thread];
    for (size_t other = wf_max(block, search->first_partner); other < search->blocks; other++) {
        if (round_of(search, block, other) != search->round)
            continue;
        if (met++ == 0)
            take_up(search, block, &sifting->side);
        copy_reach(search, block * BLOCK, BLOCK, sifting->side.reach);
        wf_shadows_cast(search->tile, search->sketch, search->centre, block, other,
                        &sifting->shadows);
        for (size_t panel = other * PANELS; panel < (other + 1) * PANELS; panel++)
            meet(search, block, panel, range.thread);
    }
    size_t total =
        search->first_partner ? queries * (search->blocks - queries) : queries * (queries + 1) / 2;
    double done = (double)(atomic_fetch_add(&search->done, met) + met) / (double)total;
    if (search->round + 1 ==
        ROUNDS) /* the near blocks of the earlier rounds take far longer each */
        wf_progress(search->call, 0.25 + 0.75 * done);
}

static void finish_rows(void *context, WfRange positions)
{
    const Search *search = context;
    for (size_t p = positions.begin; p < positions.end; p++)
        if (search->row[p] != WF_NO_ROW)
            wf_shortlist_finish(search->lists, p, positions.thread, search->found);
}

static void prepare(Search *search, const double *scale)
{
    WfCall *call = search->call;
    const Outline *outline = search->outline;
    size_t queries = outline->queries->rows, positions = search->blocks * BLOCK;
    search->row = WF_NEW(outline, uint32_t, positions);
    place_side(search, 0, 0, queries);
    if (outline->reference)
        place_side(search, search->first_partner, queries, outline->reference->rows);
    search->sketch = wf_sketch_new(call, outline, search->row, positions, search->tile->group);
    search->reach = wf_alloc(outline, positions, sizeof *search->reach);
    for (size_t p = 0; p < search->query_blocks * BLOCK; p++)
        if (search->row[p] != WF_NO_ROW)
            atomic_init(&search->reach[p], reach_of(outline, search->radius.squared));
    search->weight = WF_NEW(outline, float, positions);
    search->panel_weight = WF_NEW(outline, float, positions / PANEL);
    for (size_t p = 0; p < positions; p++) {
        search->weight[p] =
            scale && search->row[p] != WF_NO_ROW ? (float)sqrt(scale[search->row[p]]) : 1;
        search->panel_weight[p / PANEL] = fmaxf(search->panel_weight[p / PANEL], search->weight[p]);
    }

    search->centre = WF_NEW(outline, Centre, search->blocks);
    search->horizon = wf_alloc(outline, search->blocks, sizeof *search->horizon);
    wf_parallel(call, search->blocks, 1, find_centre, search);
    wf_parallel(call, search->query_blocks, 1, find_horizons, search);
    search->siftings = WF_NEW(outline, Sifting, wf_threads());
    for (int t = 0; t < wf_threads(); t++) {
        Sifting *sifting = &search->siftings[t];
        sifting->side.words = WF_NEW(outline, uint32_t, BLOCK * outline->stride);
        sifting->side.terms = WF_NEW(outline, Terms, BLOCK * outline->stages);
        sifting->side.largest_error = WF_NEW(outline, float, outline->stages);
        sifting->sketch = search->sketch;
    }
}

static bool begin(Search *search, const WfMatrix *queries, const WfMatrix *reference,
                  const double *scale, size_t k)
{
    search->tile = search->tile ? search->tile : wf_tile_choose();
    if (!search->tile) {
        wf_fail(search->call,
                "WARDFLOW_SIMD is '%s', which this machine cannot run; it may be avx512, avx2 "
                "or portable",
                getenv("WARDFLOW_SIMD"));
        return false;
    }
    size_t cells = (queries->rows + (reference ? reference->rows : 0)) * queries->width;
    wf_memory_require((double)cells * BYTES_A_CELL +
                      (double)queries->rows * (double)k * BYTES_A_NEIGHBOUR);
    search->outline = wf_outline_new(search->call, queries, reference);
    search->query_blocks = wf_chunks(queries->rows, BLOCK);
    search->first_partner = reference ? search->query_blocks : 0;
    search->blocks = search->query_blocks + (reference ? wf_chunks(reference->rows, BLOCK) : 0);
    prepare(search, scale);
    return true;
}

static void meet_all(Search *search)
{
    if (!search->outline->reference)
        wf_parallel(search->call, search->blocks * BLOCK, PANEL, meet_within, search);
    for (; search->round < ROUNDS; search->round++)
        wf_parallel(search->call, search->query_blocks, 1, search_block, search);
    wf_release(search->call, search->sketch);
}

WfNeighbours *wf_tile_search(WfCall *call, const Tile *tile, const WfMatrix *queries,
                             const WfMatrix *reference, const double *scale, size_t k)
{
    Search search = {.call = call, .tile = tile, .radius = {INFINITY}};
    if (!begin(&search, queries, reference, scale, k))
        return NULL;
    size_t positions = search.query_blocks * BLOCK;
    search.lists =
        wf_shortlists_new(call, search.outline, scale, search.row, positions, search.reach, k);
    search.found = wf_neighbours_new(call, queries->rows, k);
    meet_all(&search);
    bool done = wf_parallel(call, positions, BLOCK, finish_rows, &search);
    wf_release(call, search.lists);
    wf_release(call, search.outline);
    return done ? search.found : NULL;
}

void wf_tile_scan(WfCall *call, const WfMatrix *points, Radius radius)
{
    Search search = {.call = call, .radius = radius};
    if (begin(&search, points, NULL, NULL, 0))
        meet_all(&search);
    wf_release(call, search.outline);
}
