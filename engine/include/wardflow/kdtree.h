/* A k-d tree, for points of a few dimensions such as map coordinates. Its nodes are open, for
 * searches of one's own. */
#pragma once

#include <wardflow/keys.h>

typedef struct {
    uint32_t begin, end;  /* positions in the tree's order */
    uint32_t left, right; /* child nodes; 0 in a leaf */
    uint32_t least;       /* the smallest row in it */
} WfKdNode;

typedef struct {
    size_t count, width, node_count;
    const uint32_t *row;   /* the caller's row at each position */
    const double *points;  /* by position */
    const WfKdNode *nodes; /* the root first; children come after their parent */
    const double *boxes;   /* for each node, width lows then width highs */
} WfKdTree;

/* Points are by row. Owned by the call. */
const WfKdTree *wf_kdtree_new(WfCall *call, const double *points, size_t count, size_t width);

/* A lower bound of wf_squared_distance from point to anything in the node. */
double wf_kdtree_gap(const WfKdTree *tree, size_t node, const double *point);

/* The k nearest rows other than skip (which may be UINT32_MAX), nearest first, ties to the
 * smaller row, with their squared distances. There must be k. From any thread. */
void wf_kdtree_nearest(const WfKdTree *tree, const double *point, uint32_t skip, size_t k,
                       uint32_t *rows, double *squared);

/* Notes the rows that lie exactly on another, and what is done with them. */
void wf_kdtree_note_coincident(WfCall *call, const WfKdTree *tree, const WfKeys *keys,
                               const char *treatment);
