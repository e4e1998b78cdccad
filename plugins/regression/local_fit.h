/* The fit at each area, once the bandwidth is known. */
#pragma once

#include "local.h"

enum { SQUARE = MOST_TERMS * MOST_TERMS };

/* The results are by position in the tree, and in the units of the data. */
typedef struct {
    Local local;
    const Design *design;
    double bandwidth, y_mean;
    double from_z[SQUARE], to_raw[SQUARE]; /* for predictors, and for their coefficients */
    double *coefficient, *variance;        /* p for each area; variance is in units of sigma^2 */
    double *residual, *influence, *hat_squares, *condition, *r_squared;
} Fit;

/* Fills in the variables of `local`, from the design. */
void standardise(WfCall *call, Fit *fit);

bool fit_all(WfCall *call, Fit *fit);
