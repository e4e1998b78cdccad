#include "groups.h"
#include "nested.h"

typedef struct {
    const WfTable *data, *baseline;
    const char *y, *x;
    const WfClasses *hierarchy;
    double confidence;
} Args;

typedef struct {
    const WfTable *levels, *intervals, *residuals;
} Results;

static bool levels_can_be_told_apart(WfCall *call, const Geography *geography)
{
    for (const Level *level = geography->level + 1; level < geography->level + geography->depth;
         level++) {
        if (level->count == 1)
            return wf_fail(call,
                           "the level '%s' has the single place '%s', so it has no variance to "
                           "estimate; leave it out of the levels",
                           level->name, level->place[0]);
        if (level->count == level[-1].count)
            return wf_fail(call,
                           "each place of the level '%s' holds just one %s, so their variances "
                           "cannot be told apart; leave it out of the levels",
                           level->name, level == geography->level + 1 ? "area" : level[-1].name);
    }
    return true;
}

static double holdback(const Shares *shares, const Level *level, const LevelFit *fit)
{
    double change = 0;
    for (size_t i = 0; i < shares->areas; i++)
        change +=
            fabs(shares->difference[i] - fit->effect[level->of[i]]) - fabs(shares->difference[i]);
    return 100 * change / (2 * shares->dissimilarity);
}

static bool add_change(WfCall *call, WfTable *levels, const double *share, const WfTable *before)
{
    const uint32_t *match = wf_keys_require(call, levels->keys, before->keys, "the earlier fit");
    const double *earlier = match ? wf_table_numbers(call, before, "pvariance") : NULL;
    double *was = wf_table_add_numbers(levels, "pvariance_before", WF_STATISTIC),
           *change = wf_table_add_numbers(levels, "pvariance_change", WF_STATISTIC);
    for (size_t l = 0; earlier && l < levels->rows; l++) {
        was[l] = earlier[match[l]];
        change[l] = share[l] - was[l];
    }
    return earlier != NULL;
}

static const WfTable *describe_levels(WfCall *call, const Args *a, const Shares *shares,
                                      const Geography *geography, const LevelFit *fits)
{
    WfTable *table = level_table(call, geography);
    double *variance = wf_table_add_numbers(table, "variance", WF_STATISTIC),
           *share = wf_table_add_numbers(table, "pvariance", WF_STATISTIC),
           *held = wf_table_add_numbers(table, "holdback", WF_STATISTIC),
           *places = wf_table_add_numbers(table, "places", WF_STATISTIC), sum = 0;
    for (size_t l = 0; l < geography->depth; l++)
        sum += variance[l] = fits[l].variance;
    WfTexts parts = {0};
    for (size_t l = 0; l < geography->depth; l++) {
        const Level *level = &geography->level[l];
        share[l] = 100 * variance[l] / sum;
        held[l] = holdback(shares, level, &fits[l]);
        places[l] = (double)level->count;
        wf_texts_add(call, &parts, wf_format(call, "%s %.1f%%", level->name, share[l]));
    }
    if (sum > 0)
        wf_finding(call, "Variance by level over %s: %s.", wf_counted(call, shares->areas, "area"),
                   wf_list(call, parts, SIZE_MAX));
    else
        wf_note(call,
                "the groups' shares are equal in every area, so there is no variance to split");
    return !a->baseline || add_change(call, table, share, a->baseline) ? table : NULL;
}

/* Two intervals of z / sqrt(2) standard errors just touch when their difference is significant
 * (van Belle, Statistical rules of thumb). That is the inverse of erf, found by Newton's method. */
static double comparison_width(double confidence)
{
    double width = 0;
    for (int step = 0; step < 50; step++)
        width += (confidence - erf(width)) * exp(width * width) / M_2_SQRTPI;
    return width;
}

static const WfTable *list_intervals(WfCall *call, const Args *a, double scale,
                                     const Geography *geography, const LevelFit *fits)
{
    double **effects = WF_NEW(call, double *, geography->depth);
    for (size_t l = 0; l < geography->depth; l++)
        effects[l] = fits[l].effect;
    uint32_t **row;
    WfTable *table = place_table(call, geography, effects, &row);
    double *residual = wf_table_add_numbers(table, "residual", WF_STATISTIC),
           *lower = wf_table_add_numbers(table, "lower", WF_STATISTIC),
           *upper = wf_table_add_numbers(table, "upper", WF_STATISTIC);
    double width = comparison_width(a->confidence);
    for (size_t l = 1; l < geography->depth; l++)
        for (size_t j = 0; j < geography->level[l].count; j++) {
            double effect = fits[l].effect[j], margin = width * sqrt(fits[l].effect_variance[j]);
            residual[row[l][j]] = effect / scale;
            lower[row[l][j]] = (effect - margin) / scale;
            upper[row[l][j]] = (effect + margin) / scale;
        }
    return table;
}

static const WfTable *list_residuals(WfCall *call, const WfKeys *areas, double scale,
                                     const Geography *geography, const LevelFit *fits)
{
    WfTable *table = wf_table_new(call, areas);
    for (size_t l = 0; l < geography->depth; l++) {
        const Level *level = &geography->level[l];
        double *residual = wf_table_add_numbers(table, level->name, WF_STATISTIC);
        for (size_t i = 0; i < areas->count; i++)
            residual[i] = fits[l].effect[level->of[i]] / scale;
    }
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Shares shares;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    if (!geography || !read_shares(call, a->data, a->y, a->x, &shares) ||
        !levels_can_be_told_apart(call, geography))
        return false;
    const LevelFit *fits = fit_nested(call, geography, shares.difference);
    if (!fits)
        return false;
    double scale = shares.scale > 0 ? shares.scale : 1;
    *(Results *)results = (Results){describe_levels(call, a, &shares, geography, fits),
                                    list_intervals(call, a, scale, geography, fits),
                                    list_residuals(call, a->data->keys, scale, geography, fits)};
    return !wf_failed(call);
}

const WfOp segregation_multilevel = {
    .name = "segregation.multilevel",
    .revision = 1,
    .summary = "Splits the index of dissimilarity between nested levels.",
    .details = "pvariance is a level's percentage of the summed variances. holdback is the "
               "percentage change in the index when its residuals are set to zero. Residuals are "
               "divided by the root mean square of e.",
    .formula = "e = y / sum y - x / sum x = a Gaussian intercept for each level + a base residual",
    .citation = HARRIS_2017,
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "fit: {use: segregation.multilevel, data: census, y: born_abroad, x: born_here, "
               "hierarchy: nested}",
    WF_ARGS(
        Args, TWO_GROUPS(Args), WF_PORT(Args, hierarchy, "The places that the areas lie in."),
        WF_PORT(Args, baseline, "The levels of another fit, to show the change from.", WF_OPTIONAL),
        WF_PARAM(Args, confidence,
                 "Places whose intervals do not overlap differ with this confidence.",
                 WF_DEFAULT("0.95"), WF_ABOVE(0), WF_AT_MOST(0.999999))),
    WF_RESULTS(Results, WF_RESULT(Results, levels, "One row a level, from Base to the coarsest."),
               WF_RESULT(Results, intervals, "Each place's residual and comparison interval."),
               WF_RESULT(Results, residuals, "Each area's residual at each level.")),
    .run = run,
};
