/* Exact binomial draws, in a time that does not grow with the number of trials. */
#pragma once

#include <wardflow/maths.h>

/* What can be worked out from the probability alone. */
typedef struct {
    bool flipped; /* failures are drawn, as they are the rarer */
    double p, odds, log_odds, log_q;
} Chance;

Chance chance_of(double probability);
double draw_binomial(WfRandom *random, double trials, const Chance *chance);
