/* Areas to be put in k classes, and the checks of what was asked for. */
#pragma once

#include "grid.h"

typedef struct {
    WfCall *call;
    const WfMatrix *data;
    const double *weight;
    const Grid *grid;
    size_t k;
    double heaviest, total; /* the greatest weight; the sum of squares about the grid's origin */
} Problem;

/* False if there are fewer distinct areas than k. */
bool problem_init(Problem *problem, WfCall *call, const WfMatrix *data, const double *weight,
                  size_t k);

/* The number of distinct rows, counted no further than `enough`. */
size_t distinct_rows(const WfMatrix *data, size_t enough);

enum { AHEAD = 6 }; /* how many rows to fetch before they are needed */

/* Always inlined, since GCC drops a call that does nothing but prefetch. */
__attribute__((always_inline)) static inline void prefetch_row(const WfMatrix *data, size_t row)
{
    enum { DOUBLES_IN_LINE = 8 };
    for (size_t j = 0; j < data->width; j += DOUBLES_IN_LINE)
        __builtin_prefetch(wf_row(data, row) + j);
    __builtin_prefetch(wf_row(data, row + 1) - 1);
}

/* One level of classes, numbered by size. */
WfClasses *classes_of(WfCall *call, const WfKeys *keys, const char *name, const uint32_t *label,
                      size_t k);

/* The classes of these areas, if every area has a class and every class an area. */
const WfClasses *complete_classes(WfCall *call, const WfClasses *classes, const WfKeys *keys);

#define LEVEL_NAMES_KEY(Args)                                                                      \
    WF_PARAM(Args, names, "What the levels are called, coarsest first.",                           \
             WF_DEFAULT("supergroup,group,subgroup"))

/* Refuse counts of classes that are not whole and positive, or that outnumber their names. */
bool check_counts(WfCall *call, WfNumbers counts);
bool check_levels(WfCall *call, WfNumbers counts, WfTexts names);
