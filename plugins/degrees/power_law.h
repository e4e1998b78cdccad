/* The discrete power-law fit of Clauset, Shalizi and Newman (2009). */
#pragma once

#include <wardflow/plugin.h>

/* A log likelihood ratio, positive if the power law fits better, with Vuong's two-sided p. */
typedef struct {
    double ratio, p;
} Contest;

typedef struct {
    double exponent, cutoff, tail, ks;
    Contest lognormal, exponential;
} PowerLaw;

/* areas[x] have degree x, up to `largest`. All NaN if too few degrees differ. From any thread. */
PowerLaw fit_power_law(const double *areas, size_t largest);
