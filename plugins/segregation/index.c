#include "binomial.h"
#include "groups.h"

typedef struct {
    const WfTable *data;
    const char *y, *x, *total;
    bool expected;
    int replicates, seed;
} Args;

typedef struct {
    const WfTable *index, *differences;
} Results;

typedef struct {
    WfCall *call;
    size_t areas;
    int seed;
    double people;
    Chance *area, y, x;
    double *drawn; /* for each thread, y then x */
    double *index; /* for each replicate */
} Simulation;

static void replicate(void *context, WfRange range)
{
    const Simulation *s = context;
    WfRandom random = wf_random(s->call, s->seed, range.begin);
    double *ys = s->drawn + 2 * s->areas * (size_t)range.thread, *xs = ys + s->areas;
    Group y = {.count = ys}, x = {.count = xs};
    for (size_t i = 0; i < s->areas; i++) {
        double residents = draw_binomial(&random, s->people, &s->area[i]);
        y.sum += ys[i] = draw_binomial(&random, residents, &s->y);
        x.sum += xs[i] = draw_binomial(&random, residents, &s->x);
    }
    s->index[range.begin] = dissimilarity(s->areas, y, x);
}

/* The index when both groups are spread at random. */
static WfMoments simulate(WfCall *call, const Args *a, const Shares *shares, Group total)
{
    size_t replicates = (size_t)a->replicates, usable = 0;
    Simulation s = {.call = call,
                    .areas = shares->areas,
                    .seed = a->seed,
                    .people = round(total.sum),
                    .area = WF_NEW(call, Chance, shares->areas),
                    .y = chance_of(shares->y.sum / total.sum),
                    .x = chance_of(shares->x.sum / total.sum),
                    .drawn = WF_NEW(call, double, 2 * shares->areas * (size_t)wf_threads()),
                    .index = WF_NEW(call, double, replicates)};
    for (size_t i = 0; i < s.areas; i++)
        s.area[i] = chance_of(total.count[i] / total.sum);
    if (!total.name)
        wf_note(call, "no total was given, so %s + %s stands in for it", a->y, a->x);
    wf_parallel(call, replicates, 1, replicate, &s);
    for (size_t r = 0; r < replicates; r++)
        if (!isnan(s.index[r]))
            s.index[usable++] = s.index[r];
    if (usable < replicates)
        wf_note(call, "left out %s in which a group had no members",
                wf_counted(call, replicates - usable, "replicate"));
    return usable ? wf_moments(s.index, usable) : (WfMoments){NAN, NAN, NAN, NAN};
}

/* Twice the area between the segregation curve and the diagonal. */
static double gini(WfCall *call, const Shares *shares)
{
    const double *y = shares->y.count, *x = shares->x.count;
    double *mix = WF_NEW(call, double, shares->areas), y_before = 0, x_before = 0, sum = 0;
    for (size_t i = 0; i < shares->areas; i++)
        mix[i] = y[i] > 0 ? y[i] / (y[i] + x[i]) : 0;
    const uint32_t *order = wf_order(call, mix, shares->areas);
    for (const uint32_t *i = order; i < order + shares->areas; i++) {
        sum += x_before * y[*i] - y_before * x[*i];
        y_before += y[*i];
        x_before += x[*i];
    }
    return sum / (shares->y.sum * shares->x.sum);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Shares shares;
    Group total;
    if (!read_shares(call, a->data, a->y, a->x, &shares) ||
        !read_total(call, a->data, a->total, (Groups){2, (Group[]){shares.y, shares.x}}, &total))
        return false;
    WfMoments expected = {NAN, NAN, NAN, NAN};
    if (a->total || a->expected)
        expected = simulate(call, a, &shares, total);

    double *weight = WF_NEW(call, double, shares.areas);
    exposure_weights(shares.areas, shares.y, total, weight);
    WfTable *index = plain_table(call, 1);
    add_statistic(index, "dissimilarity", shares.dissimilarity);
    add_statistic(index, "expected", expected.mean);
    add_statistic(index, "expected_sd", expected.sd);
    add_statistic(index, "expected_percent",
                  shares.dissimilarity > 0 ? 100 * expected.mean / shares.dissimilarity : NAN);
    add_statistic(index, "isolation", dot(weight, shares.y.count, shares.areas));
    add_statistic(index, "interaction", dot(weight, shares.x.count, shares.areas));
    add_statistic(index, "gini", gini(call, &shares));
    add_statistic(index, "scale", shares.scale);
    add_statistic(index, "areas", (double)shares.areas);
    wf_finding(call, "The index of dissimilarity of %s and %s over %s is %.3f%s.", a->y, a->x,
               wf_counted(call, shares.areas, "area"), shares.dissimilarity,
               isnan(expected.mean) ? "" : wf_format(call, "; chance gives %.3f", expected.mean));
    WfTable *differences = wf_table_new(call, a->data->keys);
    double *scaled = wf_table_add_numbers(differences, "difference", WF_STATISTIC);
    for (size_t i = 0; shares.scale > 0 && i < shares.areas; i++)
        scaled[i] = shares.difference[i] / shares.scale;
    *(Results *)results = (Results){index, differences};
    return true;
}

const WfOp segregation_index = {
    .name = "segregation.index",
    .revision = 1,
    .summary = "The index of dissimilarity, its value by chance, isolation, interaction and Gini.",
    .details =
        "Each replicate draws an area's residents from Bin(T, N / T), with N its total and T "
        "the sum of totals, and then each group from Bin(residents, the group's share of T).",
    .formula = "dissimilarity = sum |e| / 2, with e = y / sum y - x / sum x",
    .citation = HARRIS_2017,
    .example = "index: {use: segregation.index, data: census, y: born_abroad, x: born_here, "
               "total: residents}",
    WF_ARGS(
        Args, TWO_GROUPS(Args),
        WF_PARAM(Args, total, "The column of everyone. Asks for the expected index.", WF_OPTIONAL),
        WF_PARAM(Args, expected, "Simulate even with no total, using y + x."),
        WF_PARAM(Args, replicates, "Simulations.", WF_DEFAULT("100"), WF_AT_LEAST(2),
                 WF_AT_MOST(1e6)),
        WF_PARAM(Args, seed, "Seeds the simulations.", WF_DEFAULT("1"))),
    WF_RESULTS(Results, WF_RESULT(Results, index, "One row of indices."),
               WF_RESULT(Results, differences, "Each area's e, over the root mean square of e.")),
    .run = run,
};
