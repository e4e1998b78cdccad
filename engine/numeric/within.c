/* Every pair within a radius, by a k-d tree or the tile search, shown in batches. */
#include <wardflow/kdtree.h>

#include "numeric/search/search.h"

enum { WIDEST_FOR_TREE = 4, ROWS_AT_ONCE = 256, DEEPEST = 128 };

typedef struct {
    alignas(64) size_t count;
    uint32_t from[WF_PAIR_BATCH], to[WF_PAIR_BATCH];
    double distance[WF_PAIR_BATCH];
} Batch;

typedef struct {
    WfCall *call;
    const WfDistance *distance;
    double squared_radius;
    WfPairVisitor *visit;
    void *context;
    Batch *batches; /* one for each thread */
    const WfKdTree *tree;
} Job;

static void flush(const Job *job, int thread)
{
    Batch *b = &job->batches[thread];
    if (b->count && !wf_failed(job->call))
        job->visit(job->context,
                   &(WfPairs){b->count, b->distance, b->from, b->to, job->call, thread});
    b->count = 0;
}

static void offer(const Job *job, uint32_t from, uint32_t to, double squared, int thread)
{
    if (squared > job->squared_radius)
        return;
    Batch *b = &job->batches[thread];
    b->from[b->count] = from < to ? from : to;
    b->to[b->count] = from < to ? to : from;
    b->distance[b->count] = wf_distance_from_squared(job->distance, squared);
    if (++b->count == WF_PAIR_BATCH)
        flush(job, thread);
}

static void measure(void *context, uint32_t from, uint32_t to, int thread)
{
    const Job *job = context;
    const WfMatrix *points = job->distance->points;
    offer(job, from, to,
          wf_squared_distance(wf_row(points, from), wf_row(points, to), points->width), thread);
}

static void search_tree(void *context, WfRange positions)
{
    const Job *job = context;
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
                offer(job, tree->row[p], tree->row[q],
                      wf_squared_distance(point, tree->points + q * tree->width, tree->width),
                      positions.thread);
        }
    }
}

bool wf_each_pair_within(WfCall *call, const WfDistance *distance, double squared_radius,
                         WfPairVisitor *visit, void *context)
{
    const WfMatrix *points = distance->points;
    Job job = {call, distance, squared_radius, visit, context, WF_NEW(call, Batch, wf_threads())};
    if (points->width > WIDEST_FOR_TREE) {
        wf_tile_scan(call, points, (Radius){squared_radius, measure, &job});
    } else {
        job.tree = wf_kdtree_new(call, points->cells, points->rows, points->width);
        wf_parallel(call, points->rows, ROWS_AT_ONCE, search_tree, &job);
    }
    for (int thread = 0; thread < wf_threads(); thread++)
        flush(&job, thread);
    wf_release(call, job.tree);
    wf_release(call, job.batches);
    return !wf_failed(call);
}
