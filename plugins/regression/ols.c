#include "groups.h"
#include "residuals.h"

#include <cblas.h>
#include <lapacke.h>

enum { CLASSICAL, ROBUST };

typedef struct {
    WF_LINKED_FIELDS;
    const WfTable *lookup;
    const char *y, *cluster;
    WfTexts x, effects;
    int errors;
} Args;

typedef struct {
    const WfTable *coefficients, *summary, *residuals;
} Results;

typedef struct {
    Design design;
    Grouping *effects, clusters;
    size_t absorbed;
    double *q, *r_inverse, *projection, *residual, rss, freedom;
} Fit;

static bool prepare_design(WfCall *call, const Args *a, const WfTable *data, Fit *fit)
{
    if (!design_of(call, data, a->y, a->x, &fit->design) ||
        (a->cluster && !grouping_of(call, data, a->lookup, a->cluster, &fit->clusters)))
        return false;
    if (a->cluster && fit->clusters.count < 2)
        return wf_fail(call, "clustered errors need at least 2 groups in '%s'", a->cluster);
    fit->effects = WF_NEW(call, Grouping, a->effects.count);
    for (size_t g = 0; g < a->effects.count; g++)
        if (!grouping_of(call, data, a->lookup, a->effects.item[g], &fit->effects[g]))
            return false;
    return !a->effects.count ||
           (fit->absorbed = absorb(call, &fit->design, fit->effects, a->effects.count));
}

static bool solve(WfCall *call, const Args *a, Fit *fit)
{
    size_t n = fit->design.n, p = fit->design.p;
    fit->freedom = (double)n - (double)(p + fit->absorbed);
    if (fit->freedom < 1)
        return wf_fail(call, "%zu coefficients and fixed effects need more than %s",
                       p + fit->absorbed, wf_counted(call, n, "area"));
    const char *absorber =
        fit->absorbed ? wf_format(call, "the fixed effects of %s", wf_list(call, a->effects, 9))
                      : NULL;
    if (absorber &&
        sqrt(dot(fit->design.y, fit->design.y, n)) <= NOTHING_LEFT * fit->design.y_length)
        return wf_fail(call, "%s leave nothing of '%s' to explain; use coarser ones, or none",
                       absorber, a->y);
    if (!factorise(call, &fit->design, absorber, &fit->q, &fit->r_inverse))
        return false;
    LAPACKE_dtrtri(LAPACK_ROW_MAJOR, 'U', 'N', (int)p, fit->r_inverse, (int)p);
    fit->projection = WF_NEW(call, double, p);
    for (size_t i = 0; i < n; i++)
        fit->residual[i] = fit->design.y[i];
    for (size_t j = 0; j < p; j++) {
        fit->projection[j] = dot(fit->q + j * n, fit->residual, n);
        for (size_t i = 0; i < n; i++)
            fit->residual[i] -= fit->projection[j] * fit->q[j * n + i];
    }
    fit->rss = dot(fit->residual, fit->residual, n);
    return true;
}

/* Fixed effects that lie within clusters cost no freedom (Cameron and Miller 2015). */
static double small_sample_factor(WfCall *call, const Args *a, const Fit *fit)
{
    double n = (double)fit->design.n, groups = (double)fit->clusters.count, free_effects = 0;
    if (!a->cluster)
        return n / fit->freedom;
    for (size_t g = 0; g < a->effects.count; g++)
        if (is_nested(call, &fit->effects[g], &fit->clusters, fit->design.n))
            free_effects = fmax(free_effects, (double)fit->effects[g].count - 1);
    return groups / (groups - 1) * (n - 1) / (fit->freedom + free_effects);
}

/* Of the projections Q'y. */
static double *covariance(WfCall *call, const Args *a, const Fit *fit)
{
    size_t n = fit->design.n, p = fit->design.p, groups = a->cluster ? fit->clusters.count : n;
    double *meat = WF_NEW(call, double, p *p);
    if (a->errors == CLASSICAL && !a->cluster) {
        for (size_t j = 0; j < p; j++)
            meat[j * p + j] = fit->rss / fit->freedom;
        return meat;
    }
    double *score = WF_NEW(call, double, groups *p);
    for (size_t j = 0; j < p; j++)
        for (size_t i = 0; i < n; i++)
            score[j * groups + (a->cluster ? fit->clusters.of[i] : i)] +=
                fit->q[j * n + i] * fit->residual[i];
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)p, (int)p, (int)groups,
                small_sample_factor(call, a, fit), score, (int)groups, score, (int)groups, 0, meat,
                (int)p);
    return meat;
}

static const WfTable *coefficients(WfCall *call, const Args *a, const Fit *fit)
{
    size_t p = fit->design.p;
    double *variance = WF_NEW(call, double, p *p);
    sandwich(p, fit->r_inverse, covariance(call, a, fit), variance);
    WfTable *table = wf_table_new(call, wf_keys_new(call, "term", p, fit->design.name));
    double *estimate = wf_table_add_numbers(table, "estimate", WF_STATISTIC);
    double *se = wf_table_add_numbers(table, "se", WF_STATISTIC);
    double *t = wf_table_add_numbers(table, "t", WF_STATISTIC);
    double *chance = wf_table_add_numbers(table, "p", WF_STATISTIC);
    for (size_t j = 0; j < p; j++) {
        estimate[j] = dot(fit->r_inverse + j * p, fit->projection, p);
        se[j] = sqrt(variance[j * p + j]);
        t[j] = se[j] > 0 ? estimate[j] / se[j] : NAN;
        chance[j] = student_p(t[j], a->cluster ? (double)fit->clusters.count - 1 : fit->freedom);
    }
    return table;
}

/* The exact moments would need a column for each group, so fixed effects get the ordinary test. */
static ResidualTest test_pattern(WfCall *call, const WfGraph *graph, const Fit *fit,
                                 const WfTable *residuals)
{
    if (!fit->absorbed)
        return test_residuals(call, graph, fit->residual, fit->q, fit->design.p);
    const WfTable *moran = wf_result(
        wf_invoke(call, "autocorrelation.moran",
                  WF_SETTINGS({"data", .value = residuals}, {"variables", "residual"},
                              {"graph", .value = graph}, {"style", "none"}, {"permutations", "0"})),
        "data");
    return moran ? (ResidualTest){*moran->columns[0].numbers, *moran->columns[1].numbers,
                                  *moran->columns[2].numbers, *moran->columns[3].numbers}
                 : (ResidualTest){0};
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfLinked matched = a->graph ? WF_LINKED(call, a, WF_ISLANDS_KEEP) : (WfLinked){a->data};
    Fit fit = {0};
    if (!matched.data || !prepare_design(call, a, matched.data, &fit))
        return false;
    WfTable *residuals = wf_table_new(call, matched.data->keys);
    double *fitted = wf_table_add_numbers(residuals, "fitted", WF_PLAIN);
    fit.residual = wf_table_add_numbers(residuals, "residual", WF_STATISTIC);
    if (!solve(call, a, &fit))
        return false;
    const double *y = wf_table_numbers(call, matched.data, a->y);
    size_t rows = fit.design.n;
    for (size_t i = 0; i < rows; i++)
        fitted[i] = y[i] - fit.residual[i];
    double n = (double)rows, unexplained = fit.rss / pow(fit.design.y_length, 2);
    double aicc = corrected_aic(n, fit.rss, n - fit.freedom);
    wf_finding(call, "Least squares explains %.1f%% of the variance of %s.",
               100 * (1 - unexplained), a->y);
    ResidualTest moran = {0};
    if (a->graph) {
        moran = test_pattern(call, matched.graph, &fit, residuals);
        wf_finding(call, "Moran's I of its residuals is %.4f (p = %.3g).", moran.i, moran.p);
    }
    const WfMeasured summary[] = {
        {"areas", n},
        {"residual_df", fit.freedom},
        {"r_squared", 1 - unexplained},
        {"adjusted_r_squared", 1 - unexplained * (n - 1) / fit.freedom},
        {"within_r_squared", 1 - fit.rss / n / pow(wf_moments(fit.design.y, rows).sd, 2)},
        {"sigma", sqrt(fit.rss / fit.freedom)},
        {"aicc", isfinite(aicc) ? aicc : NAN},
        {a->graph ? "moran_i" : NULL, moran.i},
        {"moran_expected", moran.expected},
        {"moran_z", moran.z},
        {"moran_p", moran.p},
        {0}};
    *(Results *)results =
        (Results){coefficients(call, a, &fit), wf_table_of_measures(call, summary), residuals};
    return !wf_failed(call);
}

const WfOp regression_ols = {
    .name = "regression.ols",
    .revision = 2,
    .summary = "Least squares, with fixed effects, robust or clustered errors, and a test of the "
               "residuals for spatial pattern.",
    .details = "Robust errors are HC1. Clustered errors are CR1, with one degree of freedom fewer "
               "than there are clusters.",
    .example = "linear: {use: regression.ols, data: census, y: bad_health, x: [retired, no_car], "
               "lookup: areas, effects: district, cluster: ward, graph: touching}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."), WF_PARAM(Args, y, "The response."),
            WF_PARAM(Args, x, "The predictors, as names or patterns."),
            WF_PARAM(Args, effects, "Columns whose groups each get an intercept.", WF_OPTIONAL),
            WF_PARAM(Args, errors, "The standard errors.", WF_CHOICES("classical", "robust")),
            WF_PARAM(Args, cluster, "Or a column of groups to cluster them by.", WF_OPTIONAL),
            WF_PORT(Args, lookup, "Holds those columns, if data does not.", WF_OPTIONAL),
            WF_PORT(Args, graph, "Weights, for Moran's I of the residuals.", WF_OPTIONAL),
            WF_STYLE_KEY(Args, "row"), WF_UNMATCHED_KEY(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, coefficients, "For each term: estimate, se, t and p."),
               WF_RESULT(Results, summary, "Measures of fit."),
               WF_RESULT(Results, residuals, "For each area: fitted and residual.")),
    .run = run,
};
