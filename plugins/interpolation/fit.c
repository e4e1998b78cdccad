/* For a given range a model is linear in its nugget and sill, so only the range is searched. */
#include <wardflow/plugin.h>

enum { SPHERICAL, EXPONENTIAL, GAUSSIAN, MODELS };
enum { BY_DISTANCE, BY_PAIRS, EQUAL };
enum { TRIALS = 64, ROUNDS = 7, CURVE_POINTS = 101 };
static const char *const MODEL_NAMES[] = {"spherical", "exponential", "gaussian"};

typedef struct {
    const WfTable *variogram;
    int weights;
} Args;

typedef struct {
    const WfTable *models, *curves;
} Results;

typedef struct {
    size_t count;
    double *distance, *gamma, *weight, nearest, farthest;
} Bins;

typedef struct {
    double nugget, sill, range, error;
} Fit;

static double shape(int model, double h)
{
    if (model == SPHERICAL)
        return h < 1 ? h * (1.5 - 0.5 * h * h) : 1;
    return -expm1(model == GAUSSIAN ? -h * h : -h);
}

static Fit scored(const Bins *bins, int model, Fit fit)
{
    for (size_t b = 0; b < bins->count; b++) {
        double miss =
            fit.nugget + fit.sill * shape(model, bins->distance[b] / fit.range) - bins->gamma[b];
        fit.error += bins->weight[b] * miss * miss;
    }
    return fit;
}

/* Weighted least squares, with neither nugget nor sill below 0. */
static Fit fit_at(const Bins *bins, int model, double range)
{
    double w = 0, s = 0, g = 0, ss = 0, sg = 0;
    for (size_t b = 0; b < bins->count; b++) {
        double rise = shape(model, bins->distance[b] / range);
        w += bins->weight[b];
        s += bins->weight[b] * rise;
        g += bins->weight[b] * bins->gamma[b];
        ss += bins->weight[b] * rise * rise;
        sg += bins->weight[b] * rise * bins->gamma[b];
    }
    double spread = w * ss - s * s, sill = spread > 1e-12 * w * ss ? (w * sg - s * g) / spread : 0;
    if (sill <= 0)
        return scored(bins, model, (Fit){g / w, 0, range});
    double nugget = (g - sill * s) / w;
    return scored(bins, model, nugget < 0 ? (Fit){0, sg / ss, range} : (Fit){nugget, sill, range});
}

static Fit best_fit(WfCall *call, const Bins *bins, int model)
{
    double least = bins->nearest / 4, most = bins->farthest * 10, low = least, high = most;
    Fit best = {.error = INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        double step = pow(high / low, 1.0 / TRIALS);
        for (int trial = 0; trial <= TRIALS; trial++) {
            Fit fit = fit_at(bins, model, low * pow(step, trial));
            best = fit.error < best.error ? fit : best;
        }
        low = fmax(least, best.range / step);
        high = fmin(most, best.range * step);
    }
    if (best.range > 0.999 * most)
        wf_note(call, "the %s model reaches no sill, so its range of %g is only the search's bound",
                MODEL_NAMES[model], best.range);
    return best;
}

static bool read_bins(WfCall *call, const Args *a, Bins *bins)
{
    const WfTable *table = a->variogram;
    const double *column[3];
    for (size_t c = 0; c < 3; c++) {
        const WfColumn *found =
            wf_table_column(call, table, (WF_NAMES("distance", "gamma", "pairs"))[c]);
        if (!found || !(column[c] = found->numbers))
            return found && wf_fail(call, "the column '%s' must hold numbers", found->name);
    }
    *bins = (Bins){0,
                   WF_NEW(call, double, table->rows),
                   WF_NEW(call, double, table->rows),
                   WF_NEW(call, double, table->rows),
                   INFINITY,
                   0};
    for (size_t b = 0; b < table->rows; b++) {
        double h = column[0][b], pairs = column[2][b];
        if (!(h > 0 && pairs > 0 && column[1][b] >= 0))
            continue;
        bins->distance[bins->count] = h;
        bins->gamma[bins->count] = column[1][b];
        bins->weight[bins->count++] = a->weights == EQUAL      ? 1
                                      : a->weights == BY_PAIRS ? pairs
                                                               : pairs / (h * h);
        bins->nearest = fmin(bins->nearest, h);
        bins->farthest = fmax(bins->farthest, h);
    }
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    Bins bins = {0};
    if (!read_bins(call, args, &bins))
        return false;
    if (bins.count < 3)
        wf_note(call, "no model was fitted: that takes 3 bins with pairs, and there are %zu",
                bins.count);
    WfTable *models = wf_table_new(call, wf_keys_new(call, "model", MODELS, MODEL_NAMES));
    double *nugget = wf_table_add_numbers(models, "nugget", WF_STATISTIC);
    double *sill = wf_table_add_numbers(models, "partial_sill", WF_STATISTIC);
    double *range = wf_table_add_numbers(models, "range", WF_STATISTIC);
    double *error = wf_table_add_numbers(models, "error", WF_STATISTIC);
    WfTable *curves = wf_table_new(call, wf_keys_numbered(call, NULL, CURVE_POINTS));
    double *distance = wf_table_add_numbers(curves, "distance", WF_PLAIN);
    int best = 0;
    for (int m = 0; m < MODELS; m++) {
        Fit fit = bins.count < 3 ? (Fit){NAN, NAN, NAN, NAN} : best_fit(call, &bins, m);
        nugget[m] = fit.nugget;
        sill[m] = fit.sill;
        range[m] = fit.range;
        error[m] = fit.error;
        best = error[m] < error[best] ? m : best;
        double *gamma = wf_table_add_numbers(curves, MODEL_NAMES[m], WF_PLAIN);
        for (int p = 0; p < CURVE_POINTS; p++) {
            distance[p] = bins.farthest * p / (CURVE_POINTS - 1);
            gamma[p] = fit.nugget + fit.sill * shape(m, distance[p] / fit.range);
        }
    }
    if (bins.count >= 3)
        wf_finding(call,
                   "The %s model fits the variogram best: nugget %g, partial sill %g, range %g.",
                   MODEL_NAMES[best], nugget[best], sill[best], range[best]);
    *(Results *)results = (Results){models, curves};
    return true;
}

const WfOp interpolation_fit = {
    .name = "interpolation.fit",
    .revision = 1,
    .summary = "Fits spherical, exponential and Gaussian models to a variogram.",
    .details = "The range is the formula's, as in gstat: the exponential model nears its sill at "
               "3 ranges, and the Gaussian at 1.73.",
    .formula = "nugget + partial_sill f(h / range), with f(u) = 1.5u - 0.5u^3 up to 1, "
               "1 - exp(-u) or 1 - exp(-u^2)",
    .example = "bins: {use: interpolation.variogram, points: centres, variable: planted_students}\n"
               "fitted: {use: interpolation.fit, variogram: bins}",
    WF_ARGS(Args, WF_PORT(Args, variogram, "With the columns distance, pairs and gamma."),
            WF_PARAM(Args, weights, "Of each bin: pairs / distance^2, pairs, or 1.",
                     WF_CHOICES("distance", "pairs", "equal"))),
    WF_RESULTS(
        Results,
        WF_RESULT(Results, models, "nugget, partial_sill, range and the weighted squared error."),
        WF_RESULT(Results, curves, "Each model's gamma by distance, to draw.")),
    .run = run,
};
