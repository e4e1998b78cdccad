/* The model value = one Gaussian intercept for each level, with no fixed part. */
#pragma once

#include "geography.h"

typedef struct {
    double variance;
    double *effect;          /* each place's conditional mean; at level 0, the residual */
    double *effect_variance; /* and its conditional variance */
} LevelFit;

/* By maximum likelihood, which is also REML here. One fit for each level, or NULL with the call
 * failed. Each evaluation of the likelihood takes time in the number of places. */
const LevelFit *fit_nested(WfCall *call, const Geography *geography, const double *values);
