/* Conditional permutation. A block of areas shares a table of draws, each a sample of all areas
 * with one to spare; where a draw holds the area itself, the spare stands in. That leaves a uniform
 * sample of the others, and makes the lags a product that vectorises. Blocks draw afresh, so that
 * the luck of one table is not that of the whole map. */
#include "local.h"

enum { BLOCKS = 128, DRAWS = 256, LANES = 32 };

/* A cell of the table that holds one of the block's own areas; next is a position + 1. */
typedef struct {
    uint32_t cell, next;
} Own;

typedef struct {
    WfCall *call;
    const WfGraph *graph;
    const double *z, *lag;
    const uint32_t *areas, *place; /* those to test; each area's place among them, or WF_NO_ROW */
    size_t count;
    size_t permutations;
    int seed;
    Tails *tails;
} Job;

typedef struct {
    WfRange places;
    size_t depth; /* the most neighbours, and the row of the spares */
    WfRandom random;
    double *cells; /* depth + 1 rows of DRAWS */
    uint32_t *first_own, *sample;
    bool *taken;
    Own *own;
} Table;

static void draw_table(const Job *job, Table *t, size_t draws)
{
    uint32_t owned = 0, lowest = job->areas[t->places.begin],
             highest = job->areas[t->places.end - 1];
    for (size_t d = 0; d < draws; d++) {
        for (size_t k = 0; k <= t->depth; k++) {
            size_t area;
            do
                area = wf_random_below(&t->random, job->graph->rows);
            while (t->taken[area]);
            t->taken[area] = true;
            t->sample[k] = (uint32_t)area;
            t->cells[k * DRAWS + d] = job->z[area];
            if (area >= lowest && area <= highest && job->place[area] != WF_NO_ROW) {
                uint32_t *first = &t->first_own[job->place[area] - t->places.begin];
                t->own[owned] = (Own){(uint32_t)(k * DRAWS + d), *first};
                *first = ++owned;
            }
        }
        for (size_t k = 0; k <= t->depth; k++)
            t->taken[t->sample[k]] = false;
    }
}

/* Draws that are NaN count for neither tail. */
WF_VECTORISED static Tails count_tails(const double *cells, const double *weight, size_t count,
                                       double low, double high)
{
    double lag[DRAWS];
    for (size_t d = 0; d < DRAWS; d += LANES) {
        double sum[LANES];
        for (size_t l = 0; l < LANES; l++)
            sum[l] = weight[0] * cells[d + l];
        for (size_t k = 1; k < count; k++)
            for (size_t l = 0; l < LANES; l++)
                sum[l] += weight[k] * cells[k * DRAWS + d + l];
        for (size_t l = 0; l < LANES; l++)
            lag[d + l] = sum[l];
    }
    size_t above = 0, below = 0;
    for (size_t d = 0; d < DRAWS; d++) {
        above += lag[d] >= low;
        below += lag[d] <= high;
    }
    return (Tails){above, below};
}

static void test_area(const Job *job, Table *t, size_t i)
{
    const double *weight = job->graph->weight + job->graph->start[i];
    size_t count = job->graph->start[i + 1] - job->graph->start[i];
    uint32_t *first = &t->first_own[job->place[i] - t->places.begin];
    for (uint32_t o = *first; o; o = t->own[o - 1].next)
        t->cells[t->own[o - 1].cell] = t->cells[t->depth * DRAWS + t->own[o - 1].cell % DRAWS];
    double rounding = 0;
    for (size_t k = 0; k < count; k++)
        rounding += 1e-11 * weight[k];
    if (count) {
        Tails more =
            count_tails(t->cells, weight, count, job->lag[i] - rounding, job->lag[i] + rounding);
        job->tails[i] = (Tails){job->tails[i].above + more.above, job->tails[i].below + more.below};
    }
    for (; *first; *first = t->own[*first - 1].next)
        t->cells[t->own[*first - 1].cell] = job->z[i];
}

static void test_block(void *context, WfRange places)
{
    const Job *job = context;
    const uint32_t *begin = job->areas + places.begin, *end = job->areas + places.end;
    Table t = {places, 0,
               wf_random(job->call, job->seed, job->permutations * BLOCKS + places.chunk)};
    for (const uint32_t *i = begin; i < end; i++) {
        t.depth = wf_max(t.depth, job->graph->start[*i + 1] - job->graph->start[*i]);
        job->tails[*i] = (Tails){0};
    }
    t.depth = wf_min(t.depth, job->graph->rows - 1);
    t.cells = WF_NEW(job->call, double, (t.depth + 1) * DRAWS);
    t.own = WF_NEW(t.cells, Own, (t.depth + 1) * DRAWS);
    t.sample = WF_NEW(t.cells, uint32_t, t.depth + 1);
    t.first_own = WF_NEW(t.cells, uint32_t, places.end - places.begin);
    t.taken = WF_NEW(t.cells, bool, job->graph->rows);
    for (size_t done = 0; done < job->permutations; done += DRAWS) {
        size_t draws = wf_min(DRAWS, job->permutations - done);
        draw_table(job, &t, draws);
        for (size_t d = draws; d < DRAWS; d++)
            t.cells[d] = NAN;
        for (const uint32_t *i = begin; i < end; i++)
            test_area(job, &t, *i);
    }
    wf_release(job->call, t.cells);
    wf_progress(job->call, (double)places.end / (double)job->count);
}

void conditional_tails(WfCall *call, const Local *local, const bool *wanted, int permutations,
                       int seed, Tails *tails)
{
    const WfGraph *graph = local->field.graph;
    uint32_t *areas = WF_NEW(call, uint32_t, graph->rows), count = 0;
    uint32_t *place = WF_NEW(areas, uint32_t, graph->rows);
    for (uint32_t i = 0; i < graph->rows; i++) {
        areas[count] = i;
        place[i] = !wanted || wanted[i] ? count++ : WF_NO_ROW;
    }
    Job job = {call, graph, local->z, local->lag, areas, place, count, (size_t)permutations,
               seed, tails};
    wf_parallel(call, count, wf_chunks(graph->rows, BLOCKS), test_block, &job);
    wf_release(call, areas);
}
