/* Finding every pair that passes a cut. */
#pragma once

#include "threshold.h"

typedef struct {
    double above, within; /* the least similarity and the greatest distance; both inclusive */
} Cut;

/* A weight that is not a number passes, so that it is reported. */
static inline bool passes(Cut cut, double distance, double weight)
{
    return !(weight < cut.above) && !(distance > cut.within);
}

static inline double all_pairs(const WfSimilarity *similarity)
{
    double n = (double)similarity->keys->count;
    return n * (n - 1) / 2;
}

/* Pairs drawn at random, the same each time. */
typedef struct {
    size_t count;
    double *distance, *weight;
} Sample;

Sample sample_pairs(WfCall *call, const WfSimilarity *similarity);

/* Fails if about this many links would not fit in memory. */
bool check_room(WfCall *call, double links, const char *remedy);

/* Each pair once, in no fixed order. */
bool gather(WfCall *call, const WfSimilarity *similarity, Cut cut, Kept *kept);
