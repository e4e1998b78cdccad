/* k-means from many random starts, and what the operations that use it share. */
#pragma once

#include "partition.h"

typedef enum { PLUS_PLUS, RANDOM_PARTITION } Init;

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

/* Sets up k classes of the data. False if there are fewer distinct areas than that. */
bool problem_init(Problem *problem, WfCall *call, const WfMatrix *data, const double *weight,
                  size_t k);

/* The number of distinct rows, counted no further than `enough`. */
size_t distinct_rows(const WfMatrix *data, size_t enough);

/* The best of the random starts. */
Solution solve(const Problem *problem, Search search);

/* The one run from these labels; see partition_improve. */
Solution solve_from(const Problem *problem, uint32_t *label, const double *centres, bool hartigan);

/* One level of classes, numbered by size. */
WfClasses *classes_of(WfCall *call, const WfKeys *keys, const char *name, const uint32_t *label,
                      size_t k);

/* The classes of these areas, if every area has a class and every class an area. */
const WfClasses *complete_classes(WfCall *call, const WfClasses *classes, const WfKeys *keys);

#define SEED_KEY(Args) WF_PARAM(Args, seed, "Fixes the random starts.", WF_DEFAULT("1"))
#define STARTS_KEY(Args, fallback)                                                                 \
    WF_PARAM(Args, starts, "Random starts, of which the best is kept.", WF_DEFAULT(fallback),      \
             WF_AT_LEAST(1), WF_AT_MOST(1e6))
#define LEVEL_NAMES_KEY(Args)                                                                      \
    WF_PARAM(Args, names, "What the levels are called, coarsest first.",                           \
             WF_DEFAULT("supergroup,group,subgroup"))

/* Refuse counts of classes that are not whole and positive, or that outnumber their names. */
bool check_counts(WfCall *call, WfNumbers counts);
bool check_levels(WfCall *call, WfNumbers counts, WfTexts names);
