#include "elementary.h"

enum { LAMBDA, SHIFT, UNIT, MOST_STEPS = 100, BLOCK = 128 };
static constexpr double LIMIT = 5;
static constexpr double TOLERANCE = 1e-9;
static constexpr double FAINTEST = 1e-8;

typedef struct {
    double lambda, shift;
} Args;

static inline double transform(double log_x, double lambda)
{
    return either(lambda == 0, log_x, exp_minus_one(lambda * log_x) / lambda);
}

WF_VECTORISED static void take_logarithms(const double *x, size_t count, double shift, double *logs)
{
    for (size_t i = 0; i < count; i++)
        logs[i] = logarithm(x[i] + shift);
}

/* With logarithms u of mean 0, the likelihood is greatest where the transform's variance is least.
 * This is half the slope of the logarithm of that variance, and it rises with lambda. */
WF_VECTORISED static double slope(const double *u, size_t count, double lambda)
{
    WfQuad sums[4] = {{0}};
    double inverse = 1 / lambda, n = (double)count;
    for (; count > 0; u += wf_min(BLOCK, count), count -= wf_min(BLOCK, count)) {
        double y[BLOCK] = {0}, rate[BLOCK] = {0};
        for (size_t i = 0, size = wf_min(BLOCK, count); i < size; i++) {
            double t = lambda * u[i];
            y[i] = transform(u[i], lambda);
            rate[i] = either(fabs(t) < 1e-5, u[i] * u[i] * (0.5 + t * (1. / 3)),
                             u[i] * y[i] + (u[i] - y[i]) * inverse);
        }
        for (size_t i = 0; i < BLOCK; i += 4) {
            WfQuad values = *(WfQuad *)(y + i), rates = *(WfQuad *)(rate + i);
            sums[0] += values;
            sums[1] += values * values;
            sums[2] += rates;
            sums[3] += values * rates;
        }
    }
    WfQuad total = {0};
    for (int s = 0; s < 4; s++)
        total[s] = sums[s][0] + sums[s][1] + sums[s][2] + sums[s][3];
    return (total[3] - total[0] * total[2] / n) / (total[1] - total[0] * total[0] / n);
}

/* The slope's root, by false position with the Illinois rule. */
static double likeliest(const double *u, size_t count)
{
    double a = -LIMIT, b = LIMIT, at_a = slope(u, count, a), at_b = slope(u, count, b);
    if (at_a >= 0 || at_b <= 0)
        return at_a >= 0 ? a : b;
    for (int step = 0; step < MOST_STEPS && fabs(b - a) > TOLERANCE && at_b != 0; step++) {
        double next = b - at_b * (b - a) / (at_b - at_a), at_next = slope(u, count, next);
        bool crossed = at_next * at_b < 0;
        a = crossed ? b : a;
        at_a = crossed ? at_b : at_a / 2;
        b = next;
        at_b = at_next;
    }
    return b;
}

static void fit(const void *args, const WfSample *column, double *statistic)
{
    const Args *a = args;
    size_t n = column->count;
    double least = wf_moments(column->x, n).min;
    statistic[SHIFT] = !isnan(a->shift) ? a->shift : least > 0 ? 0 : 1 - least;
    if (least + statistic[SHIFT] <= 0) {
        wf_fail(column->call,
                "'%s' goes down to %s, and Box-Cox needs x + shift above 0; raise 'shift'",
                column->name, wf_number_text(column->call, least));
        return;
    }
    double *u = WF_NEW(column->call, double, n);
    take_logarithms(column->x, n, statistic[SHIFT], u);
    double mean = wf_moments(u, n).mean;
    for (size_t i = 0; i < n; i++)
        u[i] -= mean;
    statistic[LAMBDA] = isnan(a->lambda) ? likeliest(u, n) : a->lambda;
    /* Taking 1 from a tiny power would round every area to -1 / lambda. */
    statistic[UNIT] = exp(statistic[LAMBDA] * mean) < FAINTEST ? exp(mean) : 1;
    wf_release(column->call, u);
}

static const WfTable *review(WfCall *call, const void *args, const WfTable *fitted)
{
    const Args *a = args;
    WfTexts shifted = {0}, limited = {0}, divided = {0};
    for (size_t j = 0; j < fitted->rows; j++) {
        if (isnan(a->shift) && fitted->columns[SHIFT].numbers[j] > 0)
            wf_texts_add(call, &shifted, fitted->keys->id[j]);
        if (isnan(a->lambda) && fabs(fitted->columns[LAMBDA].numbers[j]) == LIMIT)
            wf_texts_add(call, &limited, fitted->keys->id[j]);
        if (fitted->columns[UNIT].numbers[j] != 1)
            wf_texts_add(call, &divided, fitted->keys->id[j]);
    }
    if (shifted.count)
        wf_note(call, "shifted %s to start at 1: %s", wf_counted(call, shifted.count, "variable"),
                wf_list(call, shifted, SIZE_MAX));
    if (limited.count)
        wf_note(call, "lambda is at its limit of -5 or 5 for %s: %s",
                wf_counted(call, limited.count, "variable"), wf_list(call, limited, SIZE_MAX));
    if (divided.count)
        wf_note(call, "divided %s by the geometric mean first, to keep the digits: %s",
                wf_counted(call, divided.count, "variable"), wf_list(call, divided, SIZE_MAX));
    return fitted;
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *statistic,
                                double *scaled)
{
    double lambda = statistic[LAMBDA], log_unit = log(statistic[UNIT]);
    take_logarithms(column->x, column->count, statistic[SHIFT], scaled);
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = transform(scaled[i] - log_unit, lambda);
}

const WfOp standardise_boxcox = {
    .name = "standardise.boxcox",
    .revision = 3,
    .summary = "Raises each variable to the power that makes it most nearly normal.",
    .details = "The unit is 1, unless that would make a typical power less than 1e-8. It is then "
               "the geometric mean, which changes the result only by a shift and a factor.",
    .formula = "(y^lambda - 1) / lambda, or ln y if lambda is 0, where y = (x + shift) / unit",
    .citation = "Box and Cox (1964), An analysis of transformations",
    .example = "normal: {use: standardise.boxcox, data: census}",
    WF_ARGS(Args,
            WF_PARAM(Args, lambda, "The power; auto is each variable's likeliest from -5 to 5.",
                     WF_DEFAULT("auto"), WF_OR_WORD("auto")),
            WF_PARAM(Args, shift,
                     "Added first; auto makes a variable that is not all positive start at 1.",
                     WF_DEFAULT("auto"), WF_OR_WORD("auto"))),
    .statistics = WF_NAMES("lambda", "shift", "unit"),
    .fit = fit,
    .review = review,
    .apply = apply,
    .cell_by_cell = true,
};
