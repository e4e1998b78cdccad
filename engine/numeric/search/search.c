#include "numeric/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <wardflow/maths.h>

#include "numeric/search/shortlist.h"
#include "value/pairs.h"

/* Each block meets its nearest blocks first, in rounds, so that reaches shrink early. */
static const size_t NEAREST_BLOCKS[] = {1, 8, 64};
enum {
    ROUNDS = 4,
    CENTRE_WIDTH = 32,
    FEW = 384, /* coordinates of single pairs that cost as much as a stage of a whole tile */
};

typedef struct {
    double centre[CENTRE_WIDTH];
    double horizon[ROUNDS]; /* the squared distance of the last block that it meets in each round */
} Block;

typedef struct {
    uint32_t *words;
    Terms *terms;
    float row_reach[BLOCK], column_reach[PANEL];
    uint32_t alive[BLOCK];
} Workspace;

typedef struct {
    WfCall *call;
    const Tile *tile;
    const Outline *outline;
    const Sketch *sketch;
    Shortlists *lists;
    uint32_t *row;
    float *weight, *panel_weight; /* at each position the root of its scale, and their largest */
    size_t query_blocks, first_partner, blocks, round;
    Block *block;
    Workspace *spaces;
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
    const Outline *outline = search->outline;
    const uint32_t *rows = search->row + range.begin * BLOCK;
    double *centre = search->block[range.begin].centre;
    for (size_t p = 0; p < BLOCK; p++) {
        uint32_t row = rows[p] == WF_NO_ROW ? rows[0] : rows[p];
        for (size_t j = 0; j < wf_min(CENTRE_WIDTH, outline->stride); j++)
            centre[j] += outline->cells[row * outline->stride + j] * outline->rows[row].scale;
    }
}

static double apart(const Search *search, size_t a, size_t b)
{
    return wf_squared_distance(search->block[a].centre, search->block[b].centre, CENTRE_WIDTH);
}

static void find_horizons(void *context, WfRange range)
{
    const Search *search = context;
    size_t count = search->blocks - search->first_partner;
    double *distances = WF_NEW(search->call, double, count);
    for (size_t b = 0; b < count; b++)
        distances[b] = (float)apart(search, range.begin, search->first_partner + b) * (1 + 0x1p-20);
    const uint32_t *order = wf_order(distances, distances, count);
    for (size_t round = 0; round + 1 < ROUNDS; round++)
        search->block[range.begin].horizon[round] =
            distances[order[wf_min(NEAREST_BLOCKS[round], count) - 1]];
    wf_release(search->call, distances);
}

static size_t round_of(const Search *search, size_t a, size_t b)
{
    double distance = apart(search, a, b);
    size_t round = 0;
    while (round + 1 < ROUNDS && distance > search->block[a].horizon[round] &&
           distance > search->block[b].horizon[round])
        round++;
    return round;
}

/* Lays a block out by row, as the side of a tile that is broadcast. */
static void take_up(const Search *search, size_t block, Workspace *space)
{
    const Sketch *sketch = search->sketch;
    uint32_t *words = space->words;
    for (size_t s = 0; s < search->outline->stages; s++)
        for (size_t p = 0; p < BLOCK; p++) {
            const Slice *slice = sketch_slice(sketch, s, block * PANELS + p / PANEL);
            size_t lane = p % PANEL, width = sketch_width(sketch, s);
            for (size_t j = 0; j < width; j += sketch->group)
                *words++ = search->tile->word(slice->cells + j * PANEL + lane * sketch->group);
            Terms *terms = &space->terms[s * BLOCK + p], *lead = terms - p % search->tile->rows;
            *terms = (Terms){slice->scale[lane],
                             slice->rest[lane],
                             slice->half_square[lane],
                             slice->error[lane],
                             0,
                             0};
            float weight = search->weight[block * BLOCK + p];
            lead->tile_error = terms->error > lead->tile_error ? terms->error : lead->tile_error;
            lead->tile_weight = weight > lead->tile_weight ? weight : lead->tile_weight;
        }
}

static void copy_reach(const Search *search, size_t first, size_t count, float *reach)
{
    for (size_t p = 0; p < count; p++)
        reach[p] = atomic_load_explicit(&search->lists->reach[first + p], memory_order_relaxed);
    for (size_t p = 0; search->lists->scale && p < count; p++)
        reach[p] *= search->weight[first + p];
}

WF_VECTORISED static int32_t dot(const int16_t *a, const int16_t *b, size_t steps)
{
    int32_t sum = 0;
    for (size_t j = 0; j < steps * OUTLINE_STEP; j++)
        sum += a[j] * b[j];
    return sum;
}

/* Bounds one pair by its outlines, and offers it to whichever rows it is in reach of. */
static void consider(const Search *search, size_t p, size_t q, float *p_reach, float *q_reach,
                     int thread)
{
    const Outline *outline = search->outline;
    uint32_t i = search->row[p], j = search->row[q];
    const OutlineRow *a = &outline->rows[i], *b = &outline->rows[j];
    double overlap = dot(outline->cells + i * outline->stride, outline->cells + j * outline->stride,
                         outline->stride / OUTLINE_STEP);
    double squared = a->squared_length + b->squared_length - 2 * a->scale * b->scale * overlap;
    double distance = sqrt(squared > 0 ? squared : 0),
           error = a->error + b->error + 1e-6 * distance;
    float p_weight = search->weight[p], q_weight = search->weight[q];
    double per_weight = 1 / ((double)p_weight * q_weight);
    float low = (float)((distance - error) * per_weight);
    float high = (float)((distance + error) * per_weight);
    if (low * p_weight <= *p_reach)
        *p_reach =
            p_weight * wf_shortlist_offer(search->lists, p, (Candidate){low, high, j}, thread);
    if (low * q_weight <= *q_reach && !outline->reference)
        *q_reach =
            q_weight * wf_shortlist_offer(search->lists, q, (Candidate){low, high, i}, thread);
}

/* Gives every row a first reach, from its own panel. */
static void meet_within(void *context, WfRange positions)
{
    const Search *search = context;
    float reach[PANEL];
    copy_reach(search, positions.begin, PANEL, reach);
    for (size_t q = positions.begin; q < positions.end && search->row[q] != WF_NO_ROW; q++)
        for (size_t p = positions.begin; p < q; p++)
            consider(search, p, q, &reach[p % PANEL], &reach[q % PANEL], positions.thread);
}

static void meet(const Search *search, size_t block, size_t panel, int thread)
{
    Workspace *space = &search->spaces[thread];
    size_t first_row = block * BLOCK, first_column = panel * PANEL;
    copy_reach(search, first_column, PANEL, space->column_reach);
    Sifting sifting = {search->sketch,
                       panel,
                       space->words,
                       space->terms,
                       space->row_reach,
                       space->column_reach,
                       search->panel_weight[panel],
                       (int)(FEW / search->outline->stride),
                       space->alive};
    if (!search->tile->sift(&sifting))
        return;
    for (size_t r = 0; r < BLOCK; r++)
        for (uint32_t alive = space->alive[r]; alive; alive &= alive - 1) {
            size_t c = (size_t)__builtin_ctz(alive);
            if (panel > (first_row + r) / PANEL) /* within one block, pairs come up twice */
                consider(search, first_row + r, first_column + c, &space->row_reach[r],
                         &space->column_reach[c], thread);
        }
}

static void search_block(void *context, WfRange range)
{
    Search *search = context;
    size_t block = range.begin, met = 0, queries = search->query_blocks;
    Workspace *space = &search->spaces[range.thread];
    for (size_t other = wf_max(block, search->first_partner); other < search->blocks; other++) {
        if (round_of(search, block, other) != search->round)
            continue;
        if (met++ == 0)
            take_up(search, block, space);
        copy_reach(search, block * BLOCK, BLOCK, space->row_reach);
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

static void prepare(Search *search, const double *scale, size_t k)
{
    WfCall *call = search->call;
    const Outline *outline = search->outline;
    size_t queries = outline->queries->rows, positions = search->blocks * BLOCK;
    search->row = WF_NEW(outline, uint32_t, positions);
    place_side(search, 0, 0, queries);
    if (outline->reference)
        place_side(search, search->first_partner, queries, outline->reference->rows);
    search->sketch = wf_sketch_new(call, outline, search->row, positions, search->tile->group);
    search->lists = wf_shortlists_new(call, outline, scale, search->row,
                                      search->query_blocks * BLOCK, positions, k);
    search->weight = WF_NEW(outline, float, positions);
    search->panel_weight = WF_NEW(outline, float, positions / PANEL);
    for (size_t p = 0; p < positions; p++) {
        search->weight[p] =
            scale && search->row[p] != WF_NO_ROW ? (float)sqrt(scale[search->row[p]]) : 1;
        search->panel_weight[p / PANEL] = fmaxf(search->panel_weight[p / PANEL], search->weight[p]);
    }

    search->block = WF_NEW(outline, Block, search->blocks);
    wf_parallel(call, search->blocks, 1, find_centre, search);
    wf_parallel(call, search->query_blocks, 1, find_horizons, search);
    search->spaces = WF_NEW(outline, Workspace, wf_threads());
    for (int t = 0; t < wf_threads(); t++) {
        search->spaces[t].words = WF_NEW(outline, uint32_t, BLOCK * outline->stride);
        search->spaces[t].terms = WF_NEW(outline, Terms, BLOCK * outline->stages);
    }
}

WfNeighbours *wf_tile_search(WfCall *call, const Tile *tile, const WfMatrix *queries,
                             const WfMatrix *reference, const double *scale, size_t k)
{
    Search search = {.call = call, .tile = tile ? tile : wf_tile_choose()};
    if (!search.tile) {
        wf_fail(call,
                "WARDFLOW_SIMD is '%s', which this machine cannot run; it may be avx512, avx2 "
                "or portable",
                getenv("WARDFLOW_SIMD"));
        return NULL;
    }
    search.outline = wf_outline_new(call, queries, reference);
    search.query_blocks = wf_chunks(queries->rows, BLOCK);
    search.first_partner = reference ? search.query_blocks : 0;
    search.blocks = search.query_blocks + (reference ? wf_chunks(reference->rows, BLOCK) : 0);
    prepare(&search, scale, k);
    if (!reference)
        wf_parallel(call, search.blocks * BLOCK, PANEL, meet_within, &search);
    for (; search.round < ROUNDS; search.round++)
        wf_parallel(call, search.query_blocks, 1, search_block, &search);
    wf_release(call, search.sketch);
    search.found = wf_neighbours_new(call, queries->rows, k);
    bool done = wf_parallel(call, search.query_blocks * BLOCK, BLOCK, finish_rows, &search);
    wf_release(call, search.lists);
    wf_release(call, search.outline);
    return done ? search.found : NULL;
}
