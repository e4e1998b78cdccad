/* Permutations of a whole map. A shuffle costs more than the sum that follows it, so LANES
 * shuffles of the values lie side by side, and each further shuffle of their rows gives LANES
 * arrangements at once. Each is uniform and any two are independent, so a count of them has the
 * mean and variance that it would have with a shuffle for each. */
#include "global.h"

enum { QUADS = 4, LANES = 4 * QUADS, AHEAD = 48, BATCHES_AT_ONCE = 4 };

typedef int64_t Mask __attribute__((vector_size(sizeof(WfQuad))));

typedef struct {
    WfCall *call;
    const Pairing *pairing;
    Measure measure;
    const double *x;
    int seed;
    double (*shuffled)[LANES], *draws;
    size_t length;
} Job;

static void shuffle(const Job *job, uint64_t stream, uint32_t *order)
{
    WfRandom random = wf_random(job->call, job->seed, stream);
    for (size_t i = 0; i < job->pairing->pairs->rows; i++) {
        size_t j = wf_random_below(&random, i + 1);
        order[i] = order[j];
        order[j] = (uint32_t)i;
    }
}

static void fill_lanes(void *context, WfRange lanes)
{
    const Job *job = context;
    size_t n = job->pairing->pairs->rows;
    uint32_t *orders = WF_NEW(job->call, uint32_t, n *(lanes.end - lanes.begin));
    for (size_t l = lanes.begin; l < lanes.end; l++)
        shuffle(job, l, orders + (l - lanes.begin) * n);
    for (size_t i = 0; i < n; i++)
        for (size_t l = lanes.begin; l < lanes.end; l++)
            job->shuffled[i][l] = job->x[orders[(l - lanes.begin) * n + i]];
    wf_release(job->call, orders);
}

static inline void prefetch(const double *lanes)
{
    __builtin_prefetch(lanes);
    __builtin_prefetch(lanes + LANES / 2);
}

/* sum w (x_i - x_j)^2 is sum margin x^2 - 2 sum w x_i x_j, so both measures take the same loop. */
WF_VECTORISED static void sum_lanes(const Job *job, const uint32_t *order, double *sums)
{
    const WfGraph *pairs = job->pairing->pairs;
    size_t n = pairs->rows, last = pairs->start[n] - 1;
    bool squared = job->measure == SQUARED_DIFFERENCE;
    WfQuad total[QUADS] = {0}, lag[QUADS];
    for (size_t i = 0; i < n; i++) {
        prefetch(job->shuffled[order[wf_min(i + AHEAD, n - 1)]]);
        const WfQuad *own = (const WfQuad *)job->shuffled[order[i]];
        double self = squared ? -job->pairing->margin[i] / 2 : 0;
        for (size_t q = 0; q < QUADS; q++)
            lag[q] = self * own[q];
        for (size_t e = pairs->start[i]; e < pairs->start[i + 1]; e++) {
            prefetch(job->shuffled[order[pairs->to[wf_min(e + AHEAD, last)]]]);
            const WfQuad *other = (const WfQuad *)job->shuffled[order[pairs->to[e]]];
            for (size_t q = 0; q < QUADS; q++)
                lag[q] += pairs->weight[e] * other[q];
        }
        for (size_t q = 0; q < QUADS; q++)
            total[q] += own[q] * lag[q];
    }
    for (size_t q = 0; q < QUADS; q++)
        ((WfQuad *)sums)[q] = (squared ? -2.0 : 1.0) * total[q];
}

WF_VECTORISED static void sum_classes(const Job *job, const uint32_t *order, double *sums)
{
    const WfGraph *pairs = job->pairing->pairs;
    size_t n = pairs->rows, last = pairs->start[n] - 1;
    for (size_t i = 0; i < n; i++) {
        prefetch(job->shuffled[order[wf_min(i + AHEAD, n - 1)]]);
        const double *own = job->shuffled[order[i]];
        WfQuad alike[QUADS] = {0};
        for (size_t e = pairs->start[i]; e < pairs->start[i + 1]; e++) {
            prefetch(job->shuffled[order[pairs->to[wf_min(e + AHEAD, last)]]]);
            const WfQuad *other = (const WfQuad *)job->shuffled[order[pairs->to[e]]];
            WfQuad weight = (WfQuad){0} + pairs->weight[e];
            for (size_t q = 0; q < QUADS; q++)
                alike[q] += (WfQuad)((((const WfQuad *)own)[q] == other[q]) & (Mask)weight);
        }
        for (size_t l = 0; l < LANES; l++)
            sums[(uint32_t)own[l] * job->length + l] += alike[l / 4][l % 4];
    }
}

static void draw_batches(void *context, WfRange batches)
{
    const Job *job = context;
    uint32_t *order = WF_NEW(job->call, uint32_t, job->pairing->pairs->rows);
    for (size_t b = batches.begin; b < batches.end; b++) {
        shuffle(job, LANES + b, order);
        if (job->measure == SAME_CLASS)
            sum_classes(job, order, job->draws + 1 + b * LANES);
        else
            sum_lanes(job, order, job->draws + 1 + b * LANES);
    }
    wf_release(job->call, order);
}

size_t draws_length(int permutations)
{
    return 1 + wf_chunks((size_t)permutations, LANES) * LANES;
}

double *draw_sums(WfCall *call, const Pairing *pairing, Measure measure, const double *x,
                  int permutations, int seed)
{
    const WfGraph *pairs = pairing->pairs;
    size_t batches = wf_chunks((size_t)permutations, LANES);
    size_t length = draws_length(permutations);
    size_t runs = measure == SAME_CLASS ? (size_t)wf_moments(x, pairs->rows).max + 1 : 1;
    double *draws = WF_NEW(call, double, runs *length);
    for (size_t i = 0; i < pairs->rows; i++)
        for (size_t e = pairs->start[i]; e < pairs->start[i + 1]; e++) {
            double y = x[pairs->to[e]];
            if (measure == SAME_CLASS)
                draws[(size_t)y * length] += pairs->weight[e] * (x[i] == y);
            else
                draws[0] +=
                    pairs->weight[e] * (measure == PRODUCT ? x[i] * y : (x[i] - y) * (x[i] - y));
        }
    if (batches) {
        Job job = {call,  pairing, measure,
                   x,     seed,    wf_alloc(call, pairs->rows, sizeof *job.shuffled),
                   draws, length};
        wf_parallel(call, LANES, LANES / 2, fill_lanes, &job);
        wf_parallel(call, batches, BATCHES_AT_ONCE, draw_batches, &job);
        wf_release(call, job.shuffled);
    }
    return draws;
}
