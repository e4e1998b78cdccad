/* k-means from many random starts. */
#pragma once

#include "partition.h"

typedef enum { SAMPLED, PLUS_PLUS, RANDOM_PARTITION } Init;

typedef struct {
    Init init;
    bool hartigan;
    size_t starts;
    int seed;
    uint64_t stream; /* tells apart the searches of one step */
} Search;

typedef struct {
    uint32_t *label;
    Outcome *outcomes; /* of each start */
    size_t best, reached;
} Solution;

/* The best of the random starts. */
Solution solve(const Problem *problem, Search search);

/* The one run from these labels; see partition_improve. */
Solution solve_from(const Problem *problem, uint32_t *label, const double *centres, bool hartigan);

#define SEED_KEY(Args) WF_PARAM(Args, seed, "Fixes the random starts.", WF_DEFAULT("1"))
#define STARTS_KEY(Args, fallback)                                                                 \
    WF_PARAM(Args, starts, "Random starts, of which the best is kept.", WF_DEFAULT(fallback),      \
             WF_AT_LEAST(1), WF_AT_MOST(1e6))
