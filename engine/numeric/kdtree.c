#include <math.h>
#include <string.h>
#include <wardflow/kdtree.h>
#include <wardflow/pairs.h>

#include "numeric/select.h"

enum { LEAF = 16, SERIAL_DEPTH = 3, DEEPEST = 32, WIDE = 16 };

/* Halving gives a complete tree, so node i has children 2i + 1 and 2i + 2. */
typedef struct {
    size_t width, node_count;
    uint32_t *row;
    double *points, *boxes;
    WfKdNode *nodes;
} Builder;

/* The points, as seen along one axis. */
typedef struct {
    Builder builder;
    size_t axis;
} Along;

static inline double coordinate(const void *along, ptrdiff_t i)
{
    const Along *a = along;
    return a->builder.points[(size_t)i * a->builder.width + a->axis];
}

static inline void swap_points(void *along, ptrdiff_t i, ptrdiff_t j)
{
    const Builder *b = &((Along *)along)->builder;
    uint32_t row = b->row[i];
    b->row[i] = b->row[j];
    b->row[j] = row;
    double *first = b->points + (size_t)i * b->width, *second = b->points + (size_t)j * b->width;
    for (size_t axis = 0; axis < b->width; axis++) {
        double x = first[axis];
        first[axis] = second[axis];
        second[axis] = x;
    }
}

/* Returns the axis along which the node is widest. */
static size_t fit_box(const Builder *b, size_t node)
{
    double *low = b->boxes + 2 * node * b->width, *high = low + b->width;
    size_t widest = 0;
    for (size_t axis = 0; axis < b->width; axis++) {
        double least = INFINITY, most = -INFINITY;
        for (size_t p = b->nodes[node].begin; p < b->nodes[node].end; p++) {
            double x = b->points[p * b->width + axis];
            least = x < least ? x : least;
            most = x > most ? x : most;
        }
        low[axis] = least;
        high[axis] = most;
        widest = most - least > high[widest] - low[widest] ? axis : widest;
    }
    return widest;
}

static void build(const Builder *b, size_t index, int depth)
{
    WfKdNode *node = &b->nodes[index];
    size_t axis = fit_box(b, index);
    if (2 * index + 1 >= b->node_count)
        return;
    uint32_t middle = node->begin + (node->end - node->begin) / 2;
    wf_select(&(Along){*b, axis}, coordinate, swap_points, node->begin, (ptrdiff_t)node->end - 1,
              middle);
    node->left = 2 * (uint32_t)index + 1;
    node->right = node->left + 1;
    b->nodes[node->left] = (WfKdNode){.begin = node->begin, .end = middle};
    b->nodes[node->right] = (WfKdNode){.begin = middle, .end = node->end};
    if (depth + 1 != SERIAL_DEPTH) {
        build(b, node->left, depth + 1);
        build(b, node->right, depth + 1);
    }
}

static void build_subtree(void *context, WfRange range)
{
    const Builder *b = context;
    size_t index = (1U << SERIAL_DEPTH) - 1 + range.begin;
    if (index < b->node_count)
        build(b, index, SERIAL_DEPTH);
}

const WfKdTree *wf_kdtree_new(WfCall *call, const double *points, size_t count, size_t width)
{
    size_t leaves = 1;
    while (leaves * LEAF < count)
        leaves *= 2;
    WfKdTree *tree = WF_NEW(call, WfKdTree, 1);
    Builder b = {width,
                 2 * leaves - 1,
                 WF_NEW(tree, uint32_t, count),
                 WF_NEW(tree, double, count *width),
                 WF_NEW(tree, double, 4 * leaves * width),
                 WF_NEW(tree, WfKdNode, 2 * leaves)};
    memcpy(b.points, points, count * width * sizeof *points);
    for (size_t i = 0; i < count; i++)
        b.row[i] = (uint32_t)i;
    b.nodes[0].end = (uint32_t)count;
    build(&b, 0, 0);
    wf_parallel(call, 1U << SERIAL_DEPTH, 1, build_subtree, &b);
    for (WfKdNode *node = b.nodes + b.node_count; node-- > b.nodes;) {
        node->least = node->left
                          ? (uint32_t)wf_min(b.nodes[node->left].least, b.nodes[node->right].least)
                          : UINT32_MAX;
        for (size_t p = node->begin; !node->left && p < node->end; p++)
            node->least = (uint32_t)wf_min(node->least, b.row[p]);
    }
    *tree = (WfKdTree){count, width, b.node_count, b.row, b.points, b.nodes, b.boxes};
    return tree;
}

#define UNROLLED __attribute__((always_inline)) static inline

UNROLLED double gap_to(const WfKdTree *tree, size_t width, size_t node, const double *point)
{
    const double *low = tree->boxes + 2 * node * width, *high = low + width;
    double sum = 0;
    for (size_t axis = 0; axis < width; axis++) {
        double x = point[axis], nearest = x > low[axis] ? x : low[axis];
        nearest = nearest < high[axis] ? nearest : high[axis];
        sum += (x - nearest) * (x - nearest);
    }
    /* Wide points are summed in another order, which may round lower. */
    return width < WIDE ? sum : sum * (1 - 0x1p-36);
}

double wf_kdtree_gap(const WfKdTree *tree, size_t node, const double *point)
{
    return gap_to(tree, tree->width, node, point);
}

typedef struct {
    const WfKdTree *tree;
    const double *point;
    uint32_t skip;
    size_t last;
    uint32_t *rows;
    double *squared;
} Query;

static bool precedes(const Query *q, double squared, uint32_t row, size_t place)
{
    return squared < q->squared[place] || (squared == q->squared[place] && row < q->rows[place]);
}

UNROLLED void search_leaf(const Query *q, size_t width, const WfKdNode *leaf)
{
    const double *points = q->tree->points + leaf->begin * width, worst = q->squared[q->last];
    double squared[LEAF];
    uint32_t near = 0;
    for (size_t p = 0; p < leaf->end - leaf->begin; p++) {
        const double *x = points + p * width;
        double sum = width < WIDE ? 0 : wf_squared_distance(q->point, x, width);
        for (size_t axis = 0; width < WIDE && axis < width; axis++)
            sum += (q->point[axis] - x[axis]) * (q->point[axis] - x[axis]);
        squared[p] = sum;
        near |= (uint32_t)(sum <= worst) << p;
    }
    for (; near; near &= near - 1) {
        size_t p = (size_t)__builtin_ctz(near), at = q->last;
        uint32_t row = q->tree->row[leaf->begin + p];
        if (!precedes(q, squared[p], row, at) || row == q->skip)
            continue;
        for (; at > 0 && precedes(q, squared[p], row, at - 1); at--) {
            q->squared[at] = q->squared[at - 1];
            q->rows[at] = q->rows[at - 1];
        }
        q->squared[at] = squared[p];
        q->rows[at] = row;
    }
}

/* Goes down the nearer child, and comes back for the other if it may still hold a neighbour. */
UNROLLED void search(const Query *q, size_t width)
{
    const WfKdNode *nodes = q->tree->nodes;
    size_t waiting[DEEPEST] = {0}, first_leaf = q->tree->node_count / 2;
    double gaps[DEEPEST] = {0};
    for (size_t depth = 1; depth-- > 0;) {
        size_t node = waiting[depth];
        for (double gap = gaps[depth]; precedes(q, gap, nodes[node].least, q->last);) {
            if (node >= first_leaf) {
                search_leaf(q, width, &nodes[node]);
                break;
            }
            size_t left = 2 * node + 1;
            double a = gap_to(q->tree, width, left, q->point);
            double b = gap_to(q->tree, width, left + 1, q->point);
            /* Going by the smallest row on a tie keeps a crowd of identical points from being read
             * whole. */
            size_t right = (b < a) | ((b == a) & (nodes[left + 1].least < nodes[left].least));
            waiting[depth] = left + 1 - right;
            gaps[depth++] = a > b ? a : b;
            node = left + right;
            gap = a < b ? a : b;
        }
    }
}

void wf_kdtree_nearest(const WfKdTree *tree, const double *point, uint32_t skip, size_t k,
                       uint32_t *rows, double *squared)
{
    for (size_t place = 0; place < k; place++) {
        rows[place] = UINT32_MAX;
        squared[place] = INFINITY;
    }
    const Query query = {tree, point, skip, k - 1, rows, squared};
    if (tree->width == 2)
        search(&query, 2);
    else if (tree->width == 3)
        search(&query, 3);
    else
        search(&query, tree->width);
}
