/* Local statistics. With an area's own value held still each is a rising or falling function of
 * its neighbours' weighted sum, so they share one conditional permutation test. */
#pragma once

#include "field.h"

typedef struct {
    WF_LINKED_FIELDS;
    const char *variable;
    const WfTable *study;
    PERMUTATION_FIELDS;
    double alpha;
    int control, divisor;
} LocalArgs;

typedef struct {
    const WfTable *data;
} LocalResult;

/* x, z and lag are by row of the field. */
typedef struct {
    Field field;
    const double *x, *z, *lag;
    WfTable *table;      /* of the areas to report, with no columns yet */
    const uint32_t *row; /* for each of them: its row in the field, or WF_NO_ROW if untestable */
} Local;

bool local_of(WfCall *call, const LocalArgs *a, Local *local);

/* For each wanted row (with NULL, all): how its lag compares with those of neighbours drawn from
 * all the other areas. Each number of permutations has draws of its own. */
void conditional_tails(WfCall *call, const Local *local, const bool *wanted, int permutations,
                       int seed, Tails *tails);

/* Adds p and p_fdr, and returns whichever decides significance. Where `flat` (which may be NULL)
 * is 0 the statistic is 0 whatever the neighbours, so p is 1. */
const double *add_p_values(WfCall *call, const LocalArgs *a, const Local *local,
                           const double *flat);

#define LOCAL_PARAMS(default_style)                                                                \
    WF_LINKED_KEYS(LocalArgs, "The table.", default_style),                                        \
        WF_PARAM(LocalArgs, variable, "Its column."),                                              \
        WF_PORT(LocalArgs, study, "The areas to report. The rest are a buffer, and only inform.",  \
                WF_OPTIONAL),                                                                      \
        PERMUTATION_PARAMS(LocalArgs),                                                             \
        WF_PARAM(LocalArgs, alpha, "The level of significance.", WF_DEFAULT("0.05"), WF_ABOVE(0),  \
                 WF_AT_MOST(1)),                                                                   \
        WF_PARAM(LocalArgs, control, "Whether p_fdr or p is held to that level.",                  \
                 WF_CHOICES("fdr", "none"))
