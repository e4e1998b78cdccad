#include "power_law.h"

#include <nlopt.h>

enum { FEWEST_IN_TAIL = 10, FEWEST_DEGREES = 3, SUMMED = 30, MOST_EVALUATIONS = 3000 };
static constexpr double STEEPEST = 50;

typedef struct Tail Tail;
typedef double LogChance(const Tail *tail, const double *parameters, double x);

/* The degrees from low up. */
struct Tail {
    const double *areas;
    size_t low, high;
    double count, sum, sum_of_logs;
};

/* The sum of (x / low)^-s from x = from up: Hurwitz's zeta, scaled, by Euler and Maclaurin. */
static double zeta(double s, double from, double low)
{
    double sum = 0, x = from + SUMMED;
    for (int i = 0; i < SUMMED; i++)
        sum += pow((from + i) / low, -s);
    return sum + pow(x / low, -s) *
                     (x / (s - 1) + 0.5 + s / (12 * x) - s * (s + 1) * (s + 2) / (720 * x * x * x));
}

static double power_law(const Tail *tail, const double *exponent, double x)
{
    double low = (double)tail->low;
    return -*exponent * log(x / low) - log(zeta(*exponent, low, low));
}

/* The log of twice the normal tail, which erfc alone would lose far out. */
static double log_tail(double z)
{
    return z < 30 ? log(erfc(z * M_SQRT1_2))
                  : -z * z / 2 - log(z * sqrt(M_PI_2)) - 1 / (z * z) + 2.5 / pow(z, 4);
}

/* Rounded to whole numbers. Its parameters are the cut-off's z-score and the log of sigma. */
static double lognormal(const Tail *tail, const double *parameters, double x)
{
    double edge = (double)tail->low - 0.5, sigma = exp(parameters[1]);
    double from = log_tail(parameters[0] + log((x - 0.5) / edge) / sigma);
    double to = log_tail(parameters[0] + log((x + 0.5) / edge) / sigma);
    return from + log(fmax(-expm1(to - from), 1e-300)) - log_tail(parameters[0]);
}

static double exponential(const Tail *tail, const double *mean_excess, double x)
{
    return -log1p(*mean_excess) - (x - (double)tail->low) * log1p(1 / *mean_excess);
}

static double power_law_fit(unsigned, const double *exponent, double *, void *context)
{
    const Tail *tail = context;
    return power_law(tail, exponent, exp(tail->sum_of_logs / tail->count));
}

static double lognormal_fit(unsigned, const double *parameters, double *, void *context)
{
    const Tail *tail = context;
    double sum = 0;
    for (size_t x = tail->low; x <= tail->high; x++)
        if (tail->areas[x] > 0)
            sum += tail->areas[x] * lognormal(tail, parameters, (double)x);
    return sum;
}

static void maximise(nlopt_func fit, Tail *tail, unsigned size, const double *low,
                     const double *high, double *point)
{
    nlopt_opt optimiser = nlopt_create(NLOPT_LN_NELDERMEAD, size);
    double best = 0;
    nlopt_set_max_objective(optimiser, fit, tail);
    nlopt_set_lower_bounds(optimiser, low);
    nlopt_set_upper_bounds(optimiser, high);
    nlopt_set_initial_step1(optimiser, 0.3);
    nlopt_set_xtol_abs1(optimiser, 1e-8);
    nlopt_set_maxeval(optimiser, MOST_EVALUATIONS);
    nlopt_optimize(optimiser, point, &best);
    nlopt_destroy(optimiser);
}

static double ks_distance(const Tail *tail, double exponent)
{
    double low = (double)tail->low, whole = zeta(exponent, low, low);
    double gap = 0, worst = 0;
    for (size_t x = tail->low; x <= tail->high; x++) {
        gap += tail->areas[x] / tail->count - pow((double)x / low, -exponent) / whole;
        worst = fmax(worst, fabs(gap));
    }
    return worst;
}

static Contest contest(const Tail *tail, double exponent, LogChance *rival,
                       const double *parameters)
{
    double ratio = 0, squares = 0;
    for (size_t x = tail->low; x <= tail->high; x++)
        if (tail->areas[x] > 0) {
            double gain =
                power_law(tail, &exponent, (double)x) - rival(tail, parameters, (double)x);
            ratio += tail->areas[x] * gain;
            squares += tail->areas[x] * gain * gain;
        }
    return (Contest){ratio, erfc(fabs(ratio) / sqrt(2 * (squares - ratio * ratio / tail->count)))};
}

PowerLaw fit_power_law(const double *areas, size_t largest)
{
    PowerLaw fit = {NAN, NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN}};
    Tail tail = {areas, .high = largest}, best = {0};
    size_t degrees = 0;
    for (tail.low = largest; tail.low > 0; tail.low--) {
        double x = (double)tail.low, count = areas[tail.low];
        tail.count += count;
        tail.sum += count * x;
        tail.sum_of_logs += count * log(x);
        if (count == 0 || ++degrees < FEWEST_DEGREES || tail.count < FEWEST_IN_TAIL)
            continue;
        double exponent =
            fmin(STEEPEST - 1, 1 + 1 / (tail.sum_of_logs / tail.count - log(x - 0.5)));
        maximise(power_law_fit, &tail, 1, &(double){1 + 1e-6}, &STEEPEST, &exponent);
        double ks = ks_distance(&tail, exponent);
        if (!(ks > fit.ks)) {
            fit = (PowerLaw){exponent, x, tail.count, ks};
            best = tail;
        }
    }
    if (best.count == 0)
        return fit;
    /* A log-normal tends to the power law as its z-score grows, so that is bounded. */
    double shape[] = {1, log(2 / (fit.exponent - 1))},
           mean_excess = best.sum / best.count - fit.cutoff;
    maximise(lognormal_fit, &best, 2, (double[]){-30, -20}, (double[]){100, 20}, shape);
    fit.lognormal = contest(&best, fit.exponent, lognormal, shape);
    fit.exponential = contest(&best, fit.exponent, exponential, &mean_excess);
    return fit;
}
