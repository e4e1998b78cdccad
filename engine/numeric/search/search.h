/* Exact nearest neighbours in many dimensions.
 *
 * Every pair is bounded once, but almost none in double precision. Rows are turned to their
 * principal axes and rounded twice: to 8 bits in stages of a few dozen coordinates (the sketch),
 * and to 16 bits whole (the outline). Each row keeps the length e of its rounding error, so by the
 * triangle inequality a true distance is within e_i + e_j of a rounded one. After any stage, the
 * coordinates so far, with the length of the rest as one more, give a lower bound. A pair goes on
 * only while that bound is within the reach of either row: its k-th smallest upper bound so far.
 * Pairs that outlast the sketch meet the outline, and the few that outlast it are measured exactly.
 * Before all that, shadows on one line between two blocks rule out the plainly distant.
 * So the order of visits, the threads and the instruction set change the time, never the answer. */
#pragma once

#include <wardflow/neighbours.h>

#include "numeric/search/tile.h"

/* Gives squared distances; a NULL tile means this machine's best. With no reference, queries are
 * searched among themselves; they may then have a scale, and are ranked by squared distance /
 * (scale_i scale_j). */
WfNeighbours *wf_tile_search(WfCall *call, const Tile *tile, const WfMatrix *queries,
                             const WfMatrix *reference, const double *scale, size_t k);

/* The smallest scale, as a share of the largest, that single precision can carry. */
static constexpr double WF_LEAST_SCALE = 1e-8;

typedef struct {
    double squared;
    void (*show)(void *context, uint32_t from, uint32_t to, int thread);
    void *context;
} Radius;

/* Shows each pair that may be within the radius once, on all threads. */
void wf_tile_scan(WfCall *call, const WfMatrix *points, Radius radius);
