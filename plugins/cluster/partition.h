/* One run of k-means: a partition that is improved until no area wants to move. */
#pragma once

#include "problem.h"

typedef struct Partition Partition;

typedef struct {
    double within; /* the weighted sum of squares */
    size_t passes;
    bool settled;
} Outcome;

/* Room for any number of runs, one after another. */
Partition *partition_new(const void *owner, const Problem *problem);

/* Improves the labels in place: Lloyd's passes, then if asked Hartigan's moves. centres, which may
 * be NULL, are those that the labels came from. Classes may start empty, and none ends so. */
Outcome partition_improve(Partition *partition, uint32_t *label, const double *centres,
                          bool hartigan);

/* Where the last run left the centres, in no particular order. */
const double *partition_centres(const Partition *partition);
