#include "geography.h"
#include "groups.h"

typedef struct {
    const WfTable *data, *residuals;
    const char *y, *x;
    const WfClasses *hierarchy;
    WfTexts places;
} Args;

typedef struct {
    const WfTable *effect;
} Results;

/* Adds `sign` times the part of `from` that lies along `direction`. */
static void add_projection(double *to, double sign, const double *from, const double *direction,
                           size_t count)
{
    double along = sign * dot(from, direction, count) / dot(direction, direction, count);
    for (size_t i = 0; i < count; i++)
        to[i] += along * direction[i];
}

/* The differences as fitted by one indicator for each level named, by Gram-Schmidt. */
static const double *regress(WfCall *call, const Shares *shares, size_t depth, bool *const *found)
{
    size_t n = shares->areas, rank = 0;
    double *fitted = WF_NEW(call, double, n), **basis = WF_NEW(call, double *, depth);
    for (size_t l = 0; l < depth; l++) {
        if (!found[l])
            continue;
        double *indicator = WF_NEW(call, double, n);
        for (size_t i = 0; i < n; i++)
            indicator[i] = found[l][i];
        for (size_t k = 0; k < rank; k++)
            add_projection(indicator, -1, indicator, basis[k], n);
        if (dot(indicator, indicator, n) < 1e-9)
            continue;
        add_projection(fitted, 1, shares->difference, indicator, n);
        basis[rank++] = indicator;
    }
    return fitted;
}

static void add_r_squared(WfTable *effect, const Shares *shares, const double *fitted)
{
    double explained = 0, with_offset = 0, unexplained = 0;
    for (size_t i = 0; i < shares->areas; i++) {
        double y = fitted[i] + shares->x.count[i] / shares->x.sum;
        double error = shares->difference[i] - fitted[i];
        explained += fitted[i] * fitted[i];
        with_offset += y * y;
        unexplained += error * error;
    }
    add_statistic(effect, "r_squared", explained / (explained + unexplained));
    add_statistic(effect, "r_squared_with_offset", with_offset / (with_offset + unexplained));
}

/* The index with the places' own residuals set to zero. */
static double held_back(WfCall *call, const Args *a, const Shares *shares,
                        const Geography *geography, bool *const *found)
{
    const uint32_t *row = wf_keys_require(call, a->data->keys, a->residuals->keys, "the residuals");
    double *removed = WF_NEW(call, double, shares->areas), sum = 0;
    for (size_t l = 0; row && l < geography->depth; l++) {
        const double *residual = wf_table_numbers(call, a->residuals, geography->level[l].name);
        for (size_t i = 0; residual && found[l] && i < shares->areas; i++)
            removed[i] += found[l][i] ? residual[row[i]] * shares->scale : 0;
    }
    for (size_t i = 0; i < shares->areas; i++)
        sum += fabs(shares->difference[i] - removed[i]);
    return sum / 2;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (!a->hierarchy != !a->residuals)
        return wf_fail(call, "give both the hierarchy and its fit's residuals, or neither");
    Shares shares;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    bool **found = geography ? find_places(call, geography, a->places) : NULL;
    if (!found || !read_shares(call, a->data, a->y, a->x, &shares))
        return false;
    double *ys = WF_NEW(call, double, shares.areas), *xs = WF_NEW(call, double, shares.areas);
    Group y = {.count = ys}, x = {.count = xs};
    double contribution = 0;
    size_t inside = 0;
    for (size_t i = 0; i < shares.areas; i++)
        if (lies_in(geography, found, i)) {
            contribution += fabs(shares.difference[i]) / 2;
            y.sum += ys[inside] = shares.y.count[i];
            x.sum += xs[inside++] = shares.x.count[i];
        }
    if (y.sum == 0 || x.sum == 0)
        wf_note(call, "id3 is left empty, as '%s' has no members in these places",
                y.sum == 0 ? a->y : a->x);
    double part = contribution / shares.dissimilarity, size = (double)inside / (double)shares.areas;

    WfTable *effect = plain_table(call, 1);
    add_statistic(effect, "dissimilarity", shares.dissimilarity);
    add_statistic(effect, "id1",
                  a->residuals ? held_back(call, a, &shares, geography, found)
                               : shares.dissimilarity - contribution);
    add_statistic(effect, "id2", contribution);
    add_statistic(effect, "id3", dissimilarity(inside, y, x));
    add_r_squared(effect, &shares, regress(call, &shares, geography->depth, found));
    add_statistic(effect, "impact", 100 * part / size);
    const char *places = wf_list(effect, a->places, SIZE_MAX);
    *wf_table_add_text(effect, "places", WF_PLAIN) = places;
    if (!isnan(part))
        wf_finding(call, "%s: %.1f%% of the index, from %.2f%% of the areas.", places, 100 * part,
                   100 * size);
    ((Results *)results)->effect = effect;
    return !wf_failed(call);
}

const WfOp segregation_effect = {
    .name = "segregation.effect",
    .revision = 1,
    .summary = "What named places do to the index of dissimilarity.",
    .details = "id1 is the index with their own residuals set to zero, id2 with equal shares "
               "everywhere else, and id3 within them alone. r_squared regresses the differences in "
               "share on one indicator for each level named; r_squared_with_offset also counts x's "
               "share as explained, as the paper's figures do.",
    .citation = HARRIS_2017,
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "fit: {use: segregation.multilevel, data: census, y: born_abroad, x: born_here, "
               "hierarchy: nested}\n"
               "effect: {use: segregation.effect, data: census, y: born_abroad, x: born_here, "
               "hierarchy: nested, residuals: fit.residuals, places: [W14]}",
    WF_ARGS(Args, TWO_GROUPS(Args),
            WF_PORT(Args, hierarchy, "The places that the areas lie in.", WF_OPTIONAL),
            WF_PORT(Args, residuals, "From the multilevel fit of the same data.", WF_OPTIONAL),
            WF_PARAM(Args, places, "Area ids or names of places, as NAME or LEVEL:NAME.")),
    WF_RESULTS(Results, WF_RESULT(Results, effect, "One row, for the places together.")),
    .run = run,
};
