#include "gather.h"

#include <string.h>

enum { SAMPLED = 1 << 18, BYTES_A_LINK = 128, CACHE_LINE = 64 };

typedef struct {
    alignas(CACHE_LINE) Kept kept;
    double weight[WF_PAIR_BATCH];
} Worker;

typedef struct {
    WfCall *call;
    const WfSimilarity *similarity;
    Cut cut;
    Worker *workers;
    Sample sample;
} Job;

static void sample_batch(void *context, WfRange range)
{
    const Job *job = context;
    size_t n = job->similarity->keys->count, count = range.end - range.begin;
    uint32_t from[WF_PAIR_BATCH], to[WF_PAIR_BATCH];
    WfRandom random = wf_random(job->call, 0, range.chunk);
    for (size_t p = 0; p < count; p++) {
        from[p] = (uint32_t)wf_random_below(&random, n);
        to[p] = (uint32_t)((from[p] + 1 + wf_random_below(&random, n - 1)) % n);
    }
    weigh_pairs(job->call, job->similarity, (WfPairs){count, NULL, from, to, NULL, range.thread},
                job->sample.distance + range.begin, job->sample.weight + range.begin);
}

Sample sample_pairs(WfCall *call, const WfSimilarity *similarity)
{
    double pairs = all_pairs(similarity);
    size_t count = (size_t)fmin(SAMPLED, fmin(pairs, WF_PAIR_BATCH + pairs / 64));
    Job job = {call, similarity,
               .sample = {count, WF_NEW(call, double, count), WF_NEW(call, double, count)}};
    wf_parallel(call, count, WF_PAIR_BATCH, sample_batch, &job);
    return job.sample;
}

bool check_room(WfCall *call, double links, const char *remedy)
{
    return links * BYTES_A_LINK < (double)wf_memory_left() ||
           wf_fail(call,
                   "this would keep about %s, which need %.0f GB when only %.1f GB is left; %s, or "
                   "use threshold.top_k",
                   wf_counted(call, (size_t)links, "link"), links * BYTES_A_LINK / 1e9,
                   (double)wf_memory_left() / 1e9, remedy);
}

static void sift(void *context, const WfPairs *pairs)
{
    const Job *job = context;
    Worker *worker = &job->workers[pairs->thread];
    job->similarity->kernel(job->similarity->args, pairs, worker->weight);
    for (size_t p = 0; p < pairs->count; p++)
        if (passes(job->cut, pairs->distance[p], worker->weight[p]))
            keep_pair(job->call, &worker->kept,
                      (WfLink){pairs->from[p], pairs->to[p], worker->weight[p]},
                      pairs->distance[p]);
}

/* No pair of points further apart can pass. Bisects the doubles, which are in the order of their
 * bits. Under a local scale, two areas of the largest scale reach furthest. */
static double find_squared_radius(const Job *job)
{
    const WfSimilarity *s = job->similarity;
    uint32_t widest = 0;
    for (uint32_t i = 0; s->scale && i < s->keys->count; i++)
        widest = s->scale[i] > s->scale[widest] ? i : widest;
    uint32_t other = s->scale ? widest : 1;
    union {
        double squared;
        uint64_t bits;
    } low = {0}, high = {INFINITY}, middle;
    while (high.bits - low.bits > 1) {
        middle.bits = low.bits + (high.bits - low.bits) / 2;
        double distance = wf_distance_from_squared(s->distance, middle.squared), weight = INFINITY;
        if (s->shape == WF_DECREASING && isfinite(job->cut.above))
            s->kernel(s->args, &(WfPairs){1, &distance, &widest, &other, job->call, 0}, &weight);
        *(passes(job->cut, distance, weight) ? &low : &high) = middle;
    }
    return high.squared * (1 + 1e-9);
}

static bool search(Job *job)
{
    const WfDistance *distance = job->similarity->distance;
    double squared_radius = distance->measure ? INFINITY : find_squared_radius(job);
    return isinf(squared_radius)
               ? wf_each_pair(job->call, distance, sift, job)
               : wf_each_pair_within(job->call, distance, squared_radius, sift, job);
}

bool gather(WfCall *call, const WfSimilarity *similarity, Cut cut, Kept *kept)
{
    if (similarity->keys->count < 2)
        return wf_fail(call, "links need at least 2 areas");
    Job job = {call, similarity, cut, WF_NEW(call, Worker, wf_threads())};
    if (!search(&job))
        return false;
    *kept = (Kept){0};
    for (const Worker *w = job.workers; w < job.workers + wf_threads(); w++) {
        size_t at = kept->count;
        if (w->kept.count == 0)
            continue;
        kept->count += w->kept.count;
        kept->links = wf_grow(call, kept->links, kept->count, sizeof(WfLink));
        kept->distance = wf_grow(call, kept->distance, kept->count, sizeof(double));
        memcpy(kept->links + at, w->kept.links, w->kept.count * sizeof(WfLink));
        memcpy(kept->distance + at, w->kept.distance, w->kept.count * sizeof(double));
        wf_release(call, w->kept.links);
        wf_release(call, w->kept.distance);
    }
    return true;
}
