/* Variables over a set of linked areas, and the tests that every statistic here comes down to. */
#pragma once

#include <wardflow/plugin.h>

enum { NAMES_SHOWN = 10, MOST_PERMUTATIONS = 9999999, AREAS_AT_ONCE = 4096 };

/* The data and weights without their islands, which count towards neither n nor the mean. */
typedef struct {
    const WfTable *data;
    const WfGraph *graph;
    const WfKeys *all;   /* with the islands */
    const uint32_t *row; /* for each of all: its row in data, or WF_NO_ROW */
} Field;

/* Takes the named columns, or with none named all. False if the call has failed. */
bool field_of(WfCall *call, WfLinked matched, WfTexts columns, Field *field);

/* Keeps the number columns that vary, and names those that do not. */
bool keep_varying(WfCall *call, Field *field);

/* (x - mean) / sd, with the divisor n. */
double *z_scores(WfCall *call, const double *x, size_t n);

/* Of draws that are at least, and at most, what was observed. Ties count for both. */
typedef struct {
    size_t above, below;
} Tails;

static inline size_t smaller_tail(Tails tails)
{
    return wf_min(tails.above, tails.below);
}

enum { TWO_SIDED, FOLDED };

/* NaN if there were no draws. */
double permutation_p(Tails tails, int permutations, int sides);

static inline double normal_p(double z)
{
    return erfc(fabs(z) / M_SQRT2);
}

#define PERMUTATION_FIELDS int permutations, seed, sides

#define PERMUTATION_PARAMS(Struct)                                                                 \
    WF_PARAM(Struct, permutations, "Random arrangements to compare with; 0 for the normal test.",  \
             WF_DEFAULT("999"), WF_AT_LEAST(0), WF_AT_MOST(MOST_PERMUTATIONS)),                    \
        WF_PARAM(Struct, seed, "Chooses the arrangements.", WF_DEFAULT("1")),                      \
        WF_PARAM(Struct, sides, "folded is the smaller tail alone, as in PySAL and GeoDa.",        \
                 WF_CHOICES("two", "folded"))
