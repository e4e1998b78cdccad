/* Density clustering takes one of two routes to the same answer: a k-d tree for points of a few
 * dimensions, and lists of nearest neighbours for the rest. Neither stores whole neighbourhoods. */
#pragma once

#include <wardflow/plugin.h>

#define DENSITY_KEYS(Struct)                                                                       \
    WF_PORT(Struct, distance, "Between places, or between the rows of any matrix."),               \
        WF_PARAM(Struct, min_points,                                                               \
                 "The points, itself included, that make a point's surroundings dense.",           \
                 WF_DEFAULT("5"), WF_AT_LEAST(1))

enum { POINTS_AT_ONCE = 512 };

/* ---- space.c ---- */

typedef struct {
    WfCall *call;
    const WfDistance *distance;
    size_t count, min_points;
    const WfKdTree *tree;        /* or else: */
    const WfNeighbours *nearest; /* at least min_points - 1 for each row */
} Space;

bool space_init(Space *space, WfCall *call, const WfDistance *distance, int min_points);

/* Each row's distance to its min_points-th nearest point, counting itself. */
const double *core_distances(const Space *space);

/* With a tree: the squares of their Euclidean lengths, by position in the tree. */
const double *squared_cores(const Space *space);

/* The classes of these labels (below the number of rows), and a table that begins with them. */
WfTable *clusters_of(const Space *space, const uint32_t *label, const WfClasses **classes);

/* wf_squared_distance, inlined for the widths that a tree is used for. */
static inline double squared_between(const WfKdTree *tree, size_t p, size_t q)
{
    const double *a = tree->points + p * tree->width, *b = tree->points + q * tree->width;
    double sum = 0;
    for (size_t axis = 0; axis < tree->width; axis++)
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

typedef struct {
    uint32_t node[2];
    double gap[2];
} Children;

/* A node's children, the one nearer to position p first, with their squared gaps from it. */
static inline Children children_of(const WfKdTree *tree, const WfKdNode *node, size_t p)
{
    const double *point = tree->points + p * tree->width;
    double left = wf_kdtree_gap(tree, node->left, point),
           right = wf_kdtree_gap(tree, node->right, point);
    return left <= right ? (Children){{node->left, node->right}, {left, right}}
                         : (Children){{node->right, node->left}, {right, left}};
}

/* ---- scan.c ---- */

/* DBSCAN with the k-d tree. Gives each row a label, or WF_NO_CLASS. */
bool scan_tree(const Space *space, double eps, uint32_t *label, bool *is_core);

/* ---- boruvka.c and prim.c ---- */

/* The count - 1 links, in no order, of a minimum spanning tree under mutual reachability: the
 * greatest of the distance and the two core distances. Which of several such trees is found may
 * vary, but what they join at each height does not. The first needs the k-d tree. */
WfLink *span_by_boruvka(const Space *space);
WfLink *span_by_prim(const Space *space, const double *core);

/* Threads share the weight of the best link yet found. Any such weight will do as a bound, so a
 * lost update does no harm. */
typedef _Atomic double SharedBound;

/* ---- condense.c ---- */

typedef struct {
    uint32_t parent, size;
    double appears, ends; /* the distances between which it is a cluster; appears is the greater */
} Branch;

/* The root is branch 0, and the rest follow by falling distance, then by smallest row. */
typedef struct {
    size_t count;
    Branch *branches;
    uint32_t *branch; /* for each row: the last that holds it, */
    double *leaves;   /* and the distance below which it no longer does */
} Condensed;

Condensed condense(WfCall *call, const WfLink *spanning, size_t rows, size_t min_cluster_size);
