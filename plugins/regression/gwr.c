#include "local_fit.h"

enum { GWR4, MGWR };
enum { ILL_CONDITIONED = 30 };

typedef struct {
    const WfShapes *points;
    const WfTable *study;
    const char *y;
    WfTexts x;
    int kernel, criterion, variance;
    bool fixed;
    double bandwidth, largest;
} Args;

typedef struct {
    const WfTable *coefficients, *fit, *local, *search;
} Results;

static const WfTable *summarise(WfCall *call, const Args *a, const Fit *fit, double *sigma)
{
    double n = (double)fit->local.n, rss = 0, trace = 0, trace2 = 0, left_out = 0;
    for (size_t i = 0; i < fit->local.n; i++) {
        rss += fit->residual[i] * fit->residual[i];
        trace += fit->influence[i];
        trace2 += fit->hat_squares[i];
        left_out += pow(fit->residual[i] / (1 - fit->influence[i]), 2);
    }
    *sigma = sqrt(rss / (a->variance == MGWR ? n - trace : n - 2 * trace + trace2));
    double explained = 1 - rss / (n * fit->local.y_sd * fit->local.y_sd),
           aicc = corrected_aic(n, rss, trace);
    const WfMeasured measures[] = {{"bandwidth", fit->bandwidth},
                                   {"aicc", aicc},
                                   {"cv", left_out / n},
                                   {"r_squared", explained},
                                   {"rss", rss},
                                   {"trace", trace},
                                   {"sigma", *sigma}};
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, 1));
    for (size_t m = 0; m < sizeof measures / sizeof *measures; m++)
        *wf_table_add_numbers(table, measures[m].name, WF_STATISTIC) =
            isfinite(measures[m].value) ? measures[m].value : NAN;
    wf_finding(call,
               "With a bandwidth of %g%s, local regression explains %.1f%% of the variance of %s; "
               "AICc is %.2f.",
               fit->bandwidth, a->fixed ? "" : " neighbours", 100 * explained, a->y, aicc);
    return table;
}

static bool tabulate(WfCall *call, const Fit *fit, const WfKeys *keys, double sigma,
                     Results *results)
{
    const uint32_t *row = wf_keys_require(call, keys, fit->design->keys, "the data");
    if (!row)
        return false;
    size_t p = fit->local.p, doubtful = 0;
    uint32_t *position = WF_NEW(call, uint32_t, fit->local.n);
    for (uint32_t i = 0; i < fit->local.n; i++)
        position[fit->local.tree->row[i]] = i;
    WfTable *coefficients = wf_table_new(call, keys), *local = wf_table_new(call, keys);
    for (size_t j = 0; j < p; j++) {
        const char *name = fit->design->name[j];
        double *estimate = wf_table_add_numbers(coefficients, name, WF_STATISTIC);
        double *se = wf_table_add_numbers(local, wf_format(local, "se_%s", name), WF_STATISTIC);
        double *t = wf_table_add_numbers(local, wf_format(local, "t_%s", name), WF_STATISTIC);
        for (size_t i = 0; i < keys->count; i++) {
            estimate[i] = fit->coefficient[position[row[i]] * p + j];
            se[i] = sigma * sqrt(fit->variance[position[row[i]] * p + j]);
            t[i] = se[i] > 0 ? estimate[i] / se[i] : NAN;
        }
    }
    const double *sources[] = {fit->r_squared, fit->condition, fit->influence, fit->residual};
    const char *names[] = {"r_squared", "condition", "influence", "residual"};
    for (size_t c = 0; c < sizeof names / sizeof *names; c++) {
        double *column = wf_table_add_numbers(local, names[c], WF_STATISTIC);
        for (size_t i = 0; i < keys->count; i++)
            column[i] = sources[c][position[row[i]]];
    }
    for (size_t i = 0; i < keys->count; i++)
        doubtful += !(fit->condition[position[row[i]]] <= ILL_CONDITIONED);
    if (doubtful)
        wf_note(call,
                "the local condition number is above %d in %s, whose coefficients may be unstable",
                ILL_CONDITIONED, wf_counted(call, doubtful, "area"));
    results->coefficients = coefficients;
    results->local = local;
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Results *out = results;
    Design design;
    double *q, *r, sigma;
    if (!design_of(call, a->points->attributes, a->y, a->x, &design) ||
        !factorise(call, &design, NULL, &q, &r))
        return false;
    if (design.p > MOST_TERMS)
        return wf_fail(call, "a local regression takes at most %d predictors, not %zu",
                       MOST_TERMS - 1, design.p - 1);
    if (!a->fixed && a->bandwidth > (double)design.n)
        return wf_fail(
            call,
            "a bandwidth of %g neighbours is more than the %s; for a distance, set fixed to true",
            a->bandwidth, wf_counted(call, design.n, "area"));
    const WfDistance *distance =
        wf_result(wf_invoke(call, "distance.geodesic", WF_SETTINGS({"shapes", .value = a->points})),
                  "distance");
    if (!distance)
        return false;
    const WfKdTree *tree =
        wf_kdtree_new(call, distance->points->cells, design.n, distance->points->width);
    wf_kdtree_note_coincident(call, tree, distance->keys,
                              "each counts as a neighbour, and they share one fit");
    Fit fit = {{call, tree, distance, a->kernel, a->fixed}, &design, a->bandwidth};
    fit.local.nearby = WF_NEW(call, Nearby, (size_t)wf_threads());
    for (int t = 0; t < wf_threads(); t++)
        fit.local.nearby[t] = nearby_new(call, tree, distance);
    standardise(call, &fit);
    Search search =
        isnan(a->bandwidth)
            ? search_bandwidth(&fit.local, a->criterion, a->largest)
            : (Search){a->bandwidth, true, wf_table_new(call, wf_keys_numbered(call, NULL, 0))};
    fit.bandwidth = search.bandwidth;
    if (!fit_all(call, &fit))
        return false;
    if (!search.feasible)
        return wf_fail(
            call,
            "no bandwidth up to %g leaves enough areas to judge the fit by; use fewer predictors",
            fit.bandwidth);
    out->search = search.trials;
    out->fit = summarise(call, a, &fit, &sigma);
    return tabulate(call, &fit, a->study ? a->study->keys : design.keys, sigma, out);
}

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    return a->fixed || isnan(a->bandwidth) || a->bandwidth == floor(a->bandwidth) ||
           wf_fail(call, "an adaptive bandwidth is a whole number of neighbours; for a distance, "
                         "set fixed to true");
}

const WfOp regression_gwr = {
    .name = "regression.gwr",
    .revision = 1,
    .summary = "Geographically weighted regression: a fit at each area, weighted to those nearby.",
    .details = "An adaptive bandwidth counts the area itself. The search skips bandwidths at which "
               "some local fit is singular.",
    .formula =
        "beta_i = (X' W_i X)^-1 X' W_i y, with w = (1 - d^2/r^2)^2 within r, or exp(-d^2 / 2r^2)",
    .citation = "Fotheringham, Brunsdon and Charlton (2002), Geographically weighted regression",
    .example = "placed: {use: points.locate, data: census, shapes: boundaries}\n"
               "local: {use: regression.gwr, points: placed, y: bad_health, x: [retired, no_car]}",
    WF_ARGS(
        Args,
        WF_PORT(Args, points,
                "Points or polygons with the data as attributes, from points.locate."),
        WF_PARAM(Args, y, "The response."),
        WF_PARAM(Args, x, "The predictors, as names or patterns."),
        WF_PARAM(Args, kernel, "How weight falls with distance.",
                 WF_CHOICES("bisquare", "gaussian")),
        WF_PARAM(Args, fixed, "Whether the bandwidth is a distance, not a number of neighbours."),
        WF_PARAM(Args, bandwidth, "By default, it is searched for.", WF_OPTIONAL, WF_ABOVE(0)),
        WF_PARAM(Args, criterion, "What the search minimises.", WF_CHOICES("aicc", "cv")),
        WF_PARAM(Args, largest,
                 "The widest bandwidth to try. By default the whole map, or less "
                 "above 16,384 areas.",
                 WF_OPTIONAL, WF_ABOVE(0)),
        WF_PARAM(Args, variance,
                 "sigma^2 is RSS over n - 2 tr S + tr S'S (gwr4) or n - tr S (mgwr).",
                 WF_CHOICES("gwr4", "mgwr")),
        WF_PORT(Args, study, "The areas to report. The rest are a buffer, and only inform.",
                WF_OPTIONAL)),
    WF_RESULTS(
        Results,
        WF_RESULT(Results, coefficients, "For each area: intercept, and each predictor's."),
        WF_RESULT(Results, fit, "One row: bandwidth, aicc, cv, r_squared, rss, trace and sigma."),
        WF_RESULT(Results, local,
                  "se_ and t_ of each term, r_squared, condition, influence and residual."),
        WF_RESULT(Results, search, "The score of each feasible bandwidth that was tried.")),
    .check = check,
    .run = run,
};
