#include "gather.h"

#include <string.h>

enum { SAMPLED = 1 << 18, BYTES_A_LINK = 128, MOST_TREE_WIDTH = 4, ROWS_AT_ONCE = 256 };
enum { FIRST_K = 16, MOST_K = 1024, DEEPEST = 128, CACHE_LINE = 64 };

typedef struct {
    _Alignas(CACHE_LINE) Kept kept;
    size_t waiting;
    uint32_t from[WF_PAIR_BATCH], to[WF_PAIR_BATCH];
    double distance[WF_PAIR_BATCH], weight[WF_PAIR_BATCH];
} Worker;

typedef struct {
    WfCall *call;
    const WfSimilarity *similarity;
    Cut cut;
    Worker *workers;
    double squared_radius; /* between points: no pair further apart can pass */
    const WfKdTree *tree;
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

static void flush(Job *job, int thread)
{
    Worker *w = &job->workers[thread];
    WfPairs pairs = {w->waiting, w->distance, w->from, w->to, job->call, thread};
    if (pairs.count)
        sift(job, &pairs);
    w->waiting = 0;
}

static void consider(Job *job, int thread, uint32_t from, uint32_t to, double squared)
{
    if (squared > job->squared_radius)
        return;
    Worker *w = &job->workers[thread];
    w->from[w->waiting] = from;
    w->to[w->waiting] = to;
    w->distance[w->waiting] = wf_distance_from_squared(job->similarity->distance, squared);
    if (++w->waiting == WF_PAIR_BATCH)
        flush(job, thread);
}

/* Bisects the doubles, which are in the order of their bits. Under a local scale, two areas of the
 * largest scale reach furthest. */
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

static void search_tree(void *context, WfRange positions)
{
    Job *job = context;
    const WfKdTree *tree = job->tree;
    for (size_t p = positions.begin; p < positions.end; p++) {
        const double *point = tree->points + p * tree->width;
        uint32_t stack[DEEPEST] = {0};
        for (size_t depth = 1; depth > 0;) {
            uint32_t at = stack[--depth];
            const WfKdNode *node = &tree->nodes[at];
            if (node->end <= p + 1 || wf_kdtree_gap(tree, at, point) > job->squared_radius)
                continue;
            if (node->left) {
                stack[depth++] = node->left;
                stack[depth++] = node->right;
                continue;
            }
            for (size_t q = wf_max(node->begin, p + 1); q < node->end; q++)
                consider(job, positions.thread, tree->row[p], tree->row[q],
                         wf_squared_distance(point, tree->points + q * tree->width, tree->width));
        }
    }
    flush(job, positions.thread);
}

static void consider_rows(Job *job, int thread, uint32_t from, uint32_t to)
{
    const WfMatrix *points = job->similarity->distance->points;
    if (from < to)
        consider(job, thread, from, to,
                 wf_squared_distance(wf_row(points, from), wf_row(points, to), points->width));
}

typedef struct {
    Job *job;
    const uint32_t *rows;
} Crowded;

static void scan_crowded(void *context, WfRange range)
{
    const Crowded *crowded = context;
    for (uint32_t to = crowded->rows[range.begin]; to < crowded->job->similarity->keys->count; to++)
        for (size_t q = range.begin; q < range.end; q++)
            consider_rows(crowded->job, range.thread, crowded->rows[q], to);
    flush(crowded->job, range.thread);
}

/* Asks the fast search for more and more neighbours of the rows that may have more in reach. Those
 * with a great many are compared with every row. */
static bool search_widening(Job *job)
{
    WfCall *call = job->call;
    const WfMatrix *points = job->similarity->distance->points;
    size_t n = points->rows, open = n;
    uint32_t *rows = WF_NEW(call, uint32_t, n);
    for (uint32_t i = 0; i < n; i++)
        rows[i] = i;
    for (size_t k = FIRST_K; open && k <= MOST_K && k < n / 8; k *= 8) {
        const WfMatrix *some = open < n ? some_points(call, points, rows, open) : NULL;
        const WfNeighbours *near = some ? wf_nearest(call, some, points, k)
                                        : wf_neighbours(call, job->similarity->distance, k);
        if (!near)
            return false;
        open = 0;
        for (size_t q = 0; q < near->rows; q++) {
            const uint32_t *index = near->index + q * k, row = rows[q];
            if (wf_squared_distance(wf_row(points, row), wf_row(points, index[k - 1]),
                                    points->width) <= job->squared_radius)
                rows[open++] = row;
            else
                for (size_t e = 0; e < k; e++)
                    consider_rows(job, 0, row, index[e]);
        }
        wf_release(call, near);
        wf_release(call, some);
    }
    flush(job, 0);
    return wf_parallel(call, open, ROWS_AT_ONCE / 4, scan_crowded, &(Crowded){job, rows});
}

static bool search(Job *job)
{
    const WfDistance *distance = job->similarity->distance;
    const WfMatrix *points = distance->points;
    job->squared_radius = distance->measure ? INFINITY : find_squared_radius(job);
    if (isinf(job->squared_radius))
        return wf_each_pair(job->call, distance, sift, job);
    if (points->width > MOST_TREE_WIDTH)
        return search_widening(job);
    job->tree = wf_kdtree_new(job->call, points->cells, points->rows, points->width);
    return wf_parallel(job->call, points->rows, ROWS_AT_ONCE, search_tree, job);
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
