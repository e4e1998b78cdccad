#include <wardflow/plugin.h>

enum { LAMBDA, SHIFT, MOST_STEPS = 100 };
static const double LIMIT = 5, TOLERANCE = 1e-9;

typedef struct {
    double lambda, shift;
} Args;

static double transform(double log_x, double lambda)
{
    return lambda == 0 ? log_x : expm1(lambda * log_x) / lambda;
}

/* With logarithms u of mean 0, the likelihood is greatest where the transform's variance is least.
 * This is half the slope of the logarithm of that variance, and it rises with lambda. */
static double slope(const double *u, size_t count, double lambda)
{
    double sum = 0, squares = 0, rates = 0, products = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        double y = transform(u[i], lambda), t = lambda * u[i];
        double rate = fabs(t) < 1e-5 ? u[i] * u[i] * (0.5 + t / 3) : u[i] * y + (u[i] - y) / lambda;
        sum += y;
        squares += y * y;
        rates += rate;
        products += y * rate;
    }
    return (products - sum * rates / n) / (squares - sum * sum / n);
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
    statistic[LAMBDA] = a->lambda;
    if (least + statistic[SHIFT] <= 0) {
        wf_fail(column->call,
                "'%s' goes down to %s, and Box-Cox needs x + shift above 0; raise 'shift'",
                column->name, wf_number_text(column->call, least));
    } else if (isnan(a->lambda)) {
        double *u = WF_NEW(column->call, double, n);
        for (size_t i = 0; i < n; i++)
            u[i] = log(column->x[i] + statistic[SHIFT]);
        double mean = wf_moments(u, n).mean;
        for (size_t i = 0; i < n; i++)
            u[i] -= mean;
        statistic[LAMBDA] = likeliest(u, n);
        wf_release(column->call, u);
    }
}

static const WfTable *review(WfCall *call, const void *args, const WfTable *fitted)
{
    const Args *a = args;
    WfTexts shifted = {0}, limited = {0};
    for (size_t j = 0; j < fitted->rows; j++) {
        if (isnan(a->shift) && fitted->columns[SHIFT].numbers[j] > 0)
            wf_texts_add(call, &shifted, fitted->keys->id[j]);
        if (isnan(a->lambda) && fabs(fitted->columns[LAMBDA].numbers[j]) == LIMIT)
            wf_texts_add(call, &limited, fitted->keys->id[j]);
    }
    if (shifted.count)
        wf_note(call, "shifted %s to start at 1: %s", wf_counted(call, shifted.count, "variable"),
                wf_list(call, shifted, SIZE_MAX));
    if (limited.count)
        wf_note(call, "lambda is at its limit of -5 or 5 for %s: %s",
                wf_counted(call, limited.count, "variable"), wf_list(call, limited, SIZE_MAX));
    return fitted;
}

static void apply(const void *args, const WfSample *column, const double *statistic, double *scaled)
{
    (void)args;
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = transform(log(column->x[i] + statistic[SHIFT]), statistic[LAMBDA]);
}

const WfOp standardise_boxcox = {
    .name = "standardise.boxcox",
    .revision = 1,
    .summary = "Raises each variable to the power that makes it most nearly normal.",
    .formula = "((x + shift)^lambda - 1) / lambda, or ln(x + shift) if lambda is 0",
    .citation = "Box and Cox (1964), An analysis of transformations",
    .example = "normal: {use: standardise.boxcox, data: census}",
    WF_ARGS(Args,
            WF_PARAM(Args, lambda, "The power; auto is each variable's likeliest from -5 to 5.",
                     WF_DEFAULT("auto"), WF_OR_WORD("auto")),
            WF_PARAM(Args, shift,
                     "Added first; auto makes a variable that is not all positive start at 1.",
                     WF_DEFAULT("auto"), WF_OR_WORD("auto"))),
    .statistics = WF_NAMES("lambda", "shift"),
    .fit = fit,
    .review = review,
    .apply = apply,
    .cell_by_cell = true,
};
