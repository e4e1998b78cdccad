/* Counting stops at min_points, and nodes whose cores are already joined are not compared. So a
 * large eps costs no more than a small one. Points go by their position in the k-d tree. */
#include <string.h>

#include "density.h"

enum { TASK_DEPTH = 5 };

/* What is known of a node's core points; otherwise, one of them, to which all are joined. */
#define NO_CORES UINT32_MAX
#define APART (UINT32_MAX - 1)

typedef struct {
    const WfKdTree *tree;
    size_t min_points;
    double reach;       /* eps, as a squared Euclidean length */
    ptrdiff_t *lacking; /* how far short of min_points; 0 or less for a core point */
    uint32_t *sets, *cores_of, *anchor;
    uint32_t tasks[1 << TASK_DEPTH], task_count;
} Scan;

/* The greatest squared length whose distance is within eps. Doubles sort as their bits do. */
static double squared_reach(const WfDistance *distance, double eps)
{
    double reach = 0;
    uint64_t bits = 0;
    for (uint64_t bit = 1ULL << 62; bit; bit >>= 1) {
        double trial;
        memcpy(&trial, &(uint64_t){bits | bit}, sizeof trial);
        if (isfinite(trial) && wf_distance_from_squared(distance, trial) <= eps) {
            bits |= bit;
            reach = trial;
        }
    }
    return reach;
}

typedef struct {
    double least, most;
} Span;

/* Bounds on the squared distance between the points of two nodes. */
static Span span_between(const WfKdTree *tree, uint32_t a, uint32_t b)
{
    size_t width = tree->width;
    const double *first = tree->boxes + 2 * width * a, *second = tree->boxes + 2 * width * b;
    Span span = {0};
    for (size_t axis = 0; axis < width; axis++) {
        double below = first[axis] - second[width + axis],
               above = second[axis] - first[width + axis];
        double gap = below > above ? below : above, extent = below > above ? above : below;
        span.least += gap > 0 ? gap * gap : 0;
        span.most += extent * extent;
    }
    return span;
}

/* Counts down what each point of the leaf still lacks, and returns the most that any does. */
static ptrdiff_t count_within(const Scan *s, uint32_t leaf, uint32_t index, ptrdiff_t most)
{
    const WfKdNode *own = &s->tree->nodes[leaf], *node = &s->tree->nodes[index];
    Span span = span_between(s->tree, leaf, index);
    if (most <= 0 || span.least > s->reach)
        return most;
    if (node->left && span.most > s->reach) {
        bool right_first = own->begin >= s->tree->nodes[node->right].begin;
        most = count_within(s, leaf, right_first ? node->right : node->left, most);
        return count_within(s, leaf, right_first ? node->left : node->right, most);
    }
    most = 0;
    for (size_t p = own->begin; p < own->end; p++) {
        if (span.most <= s->reach)
            s->lacking[p] -= node->end - node->begin;
        else if (s->lacking[p] > 0)
            for (size_t q = node->begin; q < node->end; q++)
                s->lacking[p] -= squared_between(s->tree, p, q) <= s->reach;
        most = s->lacking[p] > most ? s->lacking[p] : most;
    }
    return most;
}

static void find_cores(void *context, WfRange range)
{
    const Scan *s = context;
    for (uint32_t index = (uint32_t)range.begin; index < range.end; index++) {
        const WfKdNode *leaf = &s->tree->nodes[index];
        if (leaf->left)
            continue;
        for (size_t p = leaf->begin; p < leaf->end; p++)
            s->lacking[p] = (ptrdiff_t)s->min_points;
        count_within(s, index, 0, (ptrdiff_t)s->min_points);
    }
}

static bool is_core_at(const Scan *s, size_t p)
{
    return s->lacking[p] <= 0;
}

static uint32_t combined(const Scan *s, uint32_t a, uint32_t b)
{
    if (a == NO_CORES || b == NO_CORES)
        return a == NO_CORES ? b : a;
    return a != APART && b != APART && wf_sets_find(s->sets, a) == wf_sets_find(s->sets, b) ? a
                                                                                            : APART;
}

static void review(const Scan *s, uint32_t index)
{
    const WfKdNode *node = &s->tree->nodes[index];
    uint32_t state =
        node->left ? combined(s, s->cores_of[node->left], s->cores_of[node->right]) : NO_CORES;
    for (uint32_t p = node->begin; !node->left && state != APART && p < node->end; p++)
        state = is_core_at(s, p) ? combined(s, state, p) : state;
    s->cores_of[index] = state;
}

static void join_leaves(const Scan *s, uint32_t a, uint32_t b)
{
    const WfKdNode *first = &s->tree->nodes[a], *second = &s->tree->nodes[b];
    bool one_will_do = a != b && s->cores_of[a] != APART && s->cores_of[b] != APART;
    for (uint32_t p = first->begin; p < first->end; p++)
        for (uint32_t q = a == b ? p + 1 : second->begin; is_core_at(s, p) && q < second->end; q++)
            if (squared_between(s->tree, p, q) <= s->reach && is_core_at(s, q) &&
                wf_sets_join(s->sets, p, q) && one_will_do)
                return;
}

static void join_across(const Scan *s, uint32_t a, uint32_t b)
{
    const WfKdNode *first = &s->tree->nodes[a], *second = &s->tree->nodes[b];
    if (combined(s, s->cores_of[a], s->cores_of[b]) != APART || s->cores_of[a] == NO_CORES ||
        s->cores_of[b] == NO_CORES || span_between(s->tree, a, b).least > s->reach)
        return;
    if (first->left) {
        join_across(s, b, first->left);
        join_across(s, b, first->right);
    } else if (second->left) {
        join_across(s, b, a);
    } else {
        join_leaves(s, a, b);
    }
    if (s->cores_of[a] == APART)
        review(s, a);
}

/* Goes down `depth` levels; any below those must be done already. */
static void join_within(const Scan *s, uint32_t index, size_t depth)
{
    const WfKdNode *node = &s->tree->nodes[index];
    if (depth == 0)
        return;
    if (node->left) {
        join_within(s, node->left, depth - 1);
        join_within(s, node->right, depth - 1);
        join_across(s, node->left, node->right);
    } else {
        join_leaves(s, index, index);
    }
    review(s, index);
}

static void list_tasks(Scan *s, uint32_t index, size_t depth)
{
    const WfKdNode *node = &s->tree->nodes[index];
    if (depth == 0) {
        s->tasks[s->task_count++] = index;
    } else if (node->left) {
        list_tasks(s, node->left, depth - 1);
        list_tasks(s, node->right, depth - 1);
    }
}

/* Subtrees share no points, so threads touch separate sets. */
static void join_subtree(void *context, WfRange range)
{
    const Scan *s = context;
    join_within(s, s->tasks[range.begin], SIZE_MAX);
}

static void nearest_core(const Scan *s, uint32_t index, size_t p, double *least)
{
    const WfKdNode *node = &s->tree->nodes[index];
    if (s->cores_of[index] == NO_CORES)
        return;
    if (node->left) {
        Children children = children_of(s->tree, node, p);
        for (size_t c = 0; c < 2 && children.gap[c] <= *least; c++)
            nearest_core(s, children.node[c], p, least);
        return;
    }
    for (uint32_t q = node->begin; q < node->end; q++) {
        double squared = squared_between(s->tree, p, q);
        if (squared > *least || !is_core_at(s, q))
            continue;
        if (squared < *least || s->anchor[p] == WF_NO_ROW ||
            s->tree->row[q] < s->tree->row[s->anchor[p]])
            s->anchor[p] = q;
        *least = squared;
    }
}

static void find_anchors(void *context, WfRange range)
{
    const Scan *s = context;
    for (uint32_t p = (uint32_t)range.begin; p < range.end; p++) {
        bool alone = s->lacking[p] + 1 == (ptrdiff_t)s->min_points;
        s->anchor[p] = is_core_at(s, p) ? p : WF_NO_ROW;
        if (!is_core_at(s, p) && !alone)
            nearest_core(s, 0, p, &(double){s->reach});
    }
}

bool scan_tree(const Space *space, double eps, uint32_t *label, bool *is_core)
{
    WfCall *call = space->call;
    const WfKdTree *tree = space->tree;
    size_t n = space->count;
    Scan s = {tree,
              space->min_points,
              squared_reach(space->distance, eps),
              WF_NEW(call, ptrdiff_t, n),
              wf_sets_new(call, n),
              WF_NEW(call, uint32_t, tree->node_count),
              WF_NEW(call, uint32_t, n)};
    wf_parallel(call, tree->node_count, 64, find_cores, &s);
    list_tasks(&s, 0, TASK_DEPTH);
    wf_parallel(call, s.task_count, 1, join_subtree, &s);
    join_within(&s, 0, TASK_DEPTH);
    wf_parallel(call, n, POINTS_AT_ONCE, find_anchors, &s);
    for (size_t p = 0; p < n; p++) {
        is_core[tree->row[p]] = is_core_at(&s, p);
        label[tree->row[p]] =
            s.anchor[p] == WF_NO_ROW ? WF_NO_CLASS : wf_sets_find(s.sets, s.anchor[p]);
    }
    return !wf_failed(call);
}
