#pragma once

#include "design.h"

typedef struct {
    double i, expected, z, p;
} ResidualTest;

/* Moran's I of least-squares residuals, with the moments that allow for the fit (Cliff and Ord
 * 1981). q is the design's orthonormal basis, by column. */
ResidualTest test_residuals(WfCall *call, const WfGraph *graph, const double *residual,
                            const double *q, size_t p);

/* Two-sided, from Student's t distribution. */
double student_p(double t, double freedom);
