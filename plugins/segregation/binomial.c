#include "binomial.h"

#include <math.h>

enum { SMALLEST_MEAN_FOR_REJECTION = 10, STIRLING_FROM = 10 };

Chance chance_of(double probability)
{
    double p = fmin(probability, 1 - probability), odds = p / (1 - p);
    return (Chance){probability > 0.5, p, odds, log(odds), log1p(-p)};
}

/* Walks up from 0. Rounding can leave a sliver past the last term, which is drawn again. */
static double by_inversion(WfRandom *random, double n, const Chance *chance)
{
    for (;;) {
        double left = wf_random_unit(random), mass = exp(n * chance->log_q);
        for (int k = 0; mass > 0; k++) {
            left -= mass;
            if (left < 0)
                return k;
            mass *= chance->odds * (n - k) / (k + 1);
        }
    }
}

/* Less log(2 pi) / 2, which cancels wherever this is used. */
static double log_factorial(double k)
{
    double rising = 1;
    while (k < STIRLING_FROM)
        rising *= ++k;
    double series = (1.0 / 12 - 1 / (360 * k * k)) / k;
    return (k + 0.5) * log(k) - k + series - (rising > 1 ? log(rising) : 0);
}

/* BTRS, from Hormann (1993), The generation of binomial random variates. */
static double by_rejection(WfRandom *random, double n, const Chance *chance)
{
    double p = chance->p, sd = sqrt(n * p * (1 - p));
    double b = 1.15 + 2.53 * sd, a = -0.0873 + 0.0248 * b + 0.01 * p;
    for (;;) {
        double u = wf_random_unit(random) - 0.5, v = wf_random_unit(random);
        double edge = 0.5 - fabs(u), position = (2 * a / edge + b) * u + n * p + 0.5;
        if (!(position >= 0 && position < n + 1))
            continue;
        double k = (double)(int64_t)position, mode = (double)(int64_t)((n + 1) * p);
        if (edge >= 0.07 && v <= 0.92 - 4.2 / b)
            return k;
        double height = v * (2.83 + 5.1 / b) * sd / (a / (edge * edge) + b);
        if (log(height) <= log_factorial(mode) + log_factorial(n - mode) - log_factorial(k) -
                               log_factorial(n - k) + (k - mode) * chance->log_odds)
            return k;
    }
}

double draw_binomial(WfRandom *random, double trials, const Chance *chance)
{
    double rarer = trials * chance->p < SMALLEST_MEAN_FOR_REJECTION
                       ? by_inversion(random, trials, chance)
                       : by_rejection(random, trials, chance);
    return chance->flipped ? trials - rarer : rarer;
}
