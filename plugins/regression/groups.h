/* Groupings of areas, for fixed effects and clustered errors. */
#pragma once

#include "design.h"

typedef struct {
    size_t count;
    uint32_t *of;
    double *size;
} Grouping;

/* By a column of data, or else of lookup, which may be NULL. */
bool grouping_of(WfCall *call, const WfTable *data, const WfTable *lookup, const char *column,
                 Grouping *grouping);

/* Takes every grouping's means out of the design, which loses its intercept. Returns the number of
 * parameters that they stand for, or 0 if the call has failed. */
size_t absorb(WfCall *call, Design *design, const Grouping *groupings, size_t count);

/* Whether each group of inner lies in one group of outer. */
bool is_nested(WfCall *call, const Grouping *inner, const Grouping *outer, size_t n);
