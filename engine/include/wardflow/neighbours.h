/* Exact nearest neighbours, on all threads, in memory that grows with rows x k. */
#pragma once

#include <wardflow/pairs.h>

/* Row i's neighbours are entries i * k to i * k + k - 1, best first. Ties go to the nearer, then
 * to the smaller id. Owned by the call. */
typedef struct {
    size_t rows, k;
    uint32_t *index;
    double *distance;
    double *weight; /* from wf_strongest only */
} WfNeighbours;

/* Each of these returns NULL, with the call failed, when there are too few rows for k. */

/* The k nearest other rows. Remembered under the distance, so asking again, or for fewer, is free.
 */
const WfNeighbours *wf_neighbours(WfCall *call, const WfDistance *distance, size_t k);

/* The k most similar other rows. */
const WfNeighbours *wf_strongest(WfCall *call, const WfSimilarity *similarity, size_t k);

/* For each query, the k nearest rows of reference by Euclidean distance. Columns go by position. */
const WfNeighbours *wf_nearest(WfCall *call, const WfMatrix *queries, const WfMatrix *reference,
                               size_t k);

/* Shows every unordered pair once, with its distance, in batches, on all threads, in no fixed
 * order. Takes time in rows squared. */
typedef void WfPairVisitor(void *context, const WfPairs *pairs);
bool wf_each_pair(WfCall *call, const WfDistance *distance, WfPairVisitor *visit, void *context);

/* The same for only the pairs whose points are within this squared Euclidean distance, which the
 * fast search finds. Not for a distance with a measure. */
bool wf_each_pair_within(WfCall *call, const WfDistance *distance, double squared_radius,
                         WfPairVisitor *visit, void *context);

enum { WF_PAIR_BATCH = 4096 }; /* the most pairs in one batch */
