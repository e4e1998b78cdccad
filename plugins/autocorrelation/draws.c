/* Permutations of a whole map. A shuffle costs more than the sum that follows it, so LANES
 * shuffles of the values lie side by side, and each further shuffle of their rows gives LANES
 * arrangements at once. Each is uniform and any two are independent, so a count of them has the
 * mean and variance that it would have with a shuffle for each. */
#include "global.h"

enum { LANES = 16, AHEAD = 24, BATCHES_AT_ONCE = 4 };

typedef struct {
    WfCall *call;
    const Pairing *pairing;
    Measure measure;
    const double *x;
    int seed;
    double (*shuffled)[LANES], *draws;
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
    uint32_t *orders = WF_NEW(job->call, uint32_t, n * (lanes.end - lanes.begin));
    for (size_t l = lanes.begin; l < lanes.end; l++)
        shuffle(job, l, orders + (l - lanes.begin) * n);
    for (size_t i = 0; i < n; i++)
        for (size_t l = lanes.begin; l < lanes.end; l++)
            job->shuffled[i][l] = job->x[orders[(l - lanes.begin) * n + i]];
    wf_release(job->call, orders);
}

/* sum w (x_i - x_j)^2 is sum margin x^2 - 2 sum w x_i x_j, so both measures take the same loop. */
WF_VECTORISED static void sum_lanes(const Job *job, const uint32_t *order, double *sums)
{
    const WfGraph *pairs = job->pairing->pairs;
    bool squared = job->measure == SQUARED_DIFFERENCE;
    double total[LANES] = {0};
    for (size_t i = 0; i < pairs->rows; i++) {
        const double *own = job->shuffled[order[i]];
        double lag[LANES], self = squared ? -job->pairing->margin[i] / 2 : 0;
        for (size_t l = 0; l < LANES; l++)
            lag[l] = self * own[l];
        for (size_t e = pairs->start[i]; e < pairs->start[i + 1]; e++) {
            if (e + AHEAD < pairs->start[pairs->rows]) {
                const double *soon = job->shuffled[order[pairs->to[e + AHEAD]]];
                __builtin_prefetch(soon);
                __builtin_prefetch(soon + LANES / 2);
            }
            const double *other = job->shuffled[order[pairs->to[e]]];
            for (size_t l = 0; l < LANES; l++)
                lag[l] += pairs->weight[e] * other[l];
        }
        for (size_t l = 0; l < LANES; l++)
            total[l] += own[l] * lag[l];
    }
    for (size_t l = 0; l < LANES; l++)
        sums[l] = squared ? -2 * total[l] : total[l];
}

static void draw_batches(void *context, WfRange batches)
{
    const Job *job = context;
    uint32_t *order = WF_NEW(job->call, uint32_t, job->pairing->pairs->rows);
    for (size_t b = batches.begin; b < batches.end; b++) {
        shuffle(job, LANES + b, order);
        sum_lanes(job, order, job->draws + 1 + b * LANES);
    }
    wf_release(job->call, order);
}

double *draw_sums(WfCall *call, const Pairing *pairing, Measure measure, const double *x,
                  int permutations, int seed)
{
    const WfGraph *pairs = pairing->pairs;
    size_t batches = wf_chunks((size_t)permutations, LANES);
    double *draws = WF_NEW(call, double, 1 + batches * LANES);
    for (size_t i = 0; i < pairs->rows; i++)
        for (size_t e = pairs->start[i]; e < pairs->start[i + 1]; e++) {
            double y = x[pairs->to[e]];
            draws[0] +=
                pairs->weight[e] * (measure == PRODUCT ? x[i] * y : (x[i] - y) * (x[i] - y));
        }
    if (batches) {
        Job job = {call, pairing, measure,
                   x,    seed,    wf_alloc(call, pairs->rows, sizeof *job.shuffled),
                   draws};
        wf_parallel(call, LANES, LANES / 2, fill_lanes, &job);
        wf_parallel(call, batches, BATCHES_AT_ONCE, draw_batches, &job);
        wf_release(call, job.shuffled);
    }
    return draws;
}
