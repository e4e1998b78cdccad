#include "power_law.h"

enum { UNION, MUTUAL };

typedef struct {
    const WfSimilarity *similarity;
    int from, to, symmetry;
} Args;

typedef struct {
    const WfTable *fits, *distribution;
} Results;

/* The graph as each area's links are added, strongest first. */
typedef struct {
    size_t links, components, largest;
    uint32_t *degree, *sets, *size;
} Growth;

static void add_rank(Growth *g, const WfNeighbours *best, size_t rank, bool mutual)
{
    size_t k = best->k;
    for (uint32_t i = 0; i < best->rows; i++) {
        uint32_t j = best->index[i * k + rank];
        bool chosen_back = false; /* already, in this order of adding */
        for (size_t back = 0; back < rank + (j < i) && !chosen_back; back++)
            chosen_back = best->index[j * k + back] == i;
        if (chosen_back != mutual || !(best->weight[i * k + rank] > 0))
            continue;
        g->links++;
        g->degree[i]++;
        g->degree[j]++;
        uint32_t size = g->size[wf_sets_find(g->sets, i)] + g->size[wf_sets_find(g->sets, j)];
        if (wf_sets_join(g->sets, i, j)) {
            g->components--;
            g->size[wf_sets_find(g->sets, i)] = size;
            g->largest = wf_max(g->largest, size);
        }
    }
}

typedef struct {
    size_t k, highest; /* degree */
    double *areas;     /* of each degree */
    Growth growth;
    PowerLaw fit;
} Trial;

static Trial take_trial(WfCall *call, const Growth *growth, size_t rows, size_t k)
{
    Trial trial = {.k = k, .growth = *growth};
    for (size_t i = 0; i < rows; i++)
        trial.highest = wf_max(trial.highest, growth->degree[i]);
    trial.areas = WF_NEW(call, double, trial.highest + 1);
    for (size_t i = 0; i < rows; i++)
        trial.areas[growth->degree[i]]++;
    return trial;
}

static void fit_trial(void *context, WfRange range)
{
    Trial *trial = (Trial *)context + range.begin;
    trial->fit = fit_power_law(trial->areas, trial->highest);
}

static const WfTable *table_of_fits(WfCall *call, const Trial *trials, size_t count)
{
    static const char *const names[] = {"k",
                                        "links",
                                        "components",
                                        "largest_component",
                                        "highest_degree",
                                        "exponent",
                                        "cutoff",
                                        "tail",
                                        "ks",
                                        "ratio_lognormal",
                                        "p_lognormal",
                                        "ratio_exponential",
                                        "p_exponential"};
    enum { WIDTH = sizeof names / sizeof *names };
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    double *column[WIDTH];
    for (size_t j = 0; j < WIDTH; j++)
        column[j] = wf_table_add_numbers(table, names[j], WF_PLAIN);
    for (size_t i = 0; i < count; i++) {
        const Trial *t = &trials[i];
        const PowerLaw *f = &t->fit;
        double row[WIDTH] = {(double)t->k,
                             (double)t->growth.links,
                             (double)t->growth.components,
                             (double)t->growth.largest,
                             (double)t->highest,
                             f->exponent,
                             f->cutoff,
                             f->tail,
                             f->ks,
                             f->lognormal.ratio,
                             f->lognormal.p,
                             f->exponential.ratio,
                             f->exponential.p};
        for (size_t j = 0; j < WIDTH; j++)
            column[j][i] = row[j];
    }
    return table;
}

static const WfTable *table_of_degrees(WfCall *call, const Trial *trials, size_t count,
                                       size_t areas)
{
    size_t rows = 0;
    for (const Trial *t = trials; t < trials + count; t++)
        for (size_t x = 1; x <= t->highest; x++)
            rows += t->areas[x] > 0;
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, rows));
    double *k = wf_table_add_numbers(table, "k", WF_PLAIN);
    double *degree = wf_table_add_numbers(table, "degree", WF_PLAIN);
    double *share = wf_table_add_numbers(table, "share_at_least", WF_PLAIN);
    for (const Trial *t = trials; t < trials + count; t++) {
        double left = (double)areas - t->areas[0];
        for (size_t x = 1; x <= t->highest; left -= t->areas[x++])
            if (t->areas[x] > 0) {
                *k++ = (double)t->k;
                *degree++ = (double)x;
                *share++ = left / (double)areas;
            }
    }
    return table;
}

static void report(WfCall *call, const Trial *trials, size_t count)
{
    const Trial *closest = NULL, *last = trials + count - 1;
    for (const Trial *t = trials; t <= last; t++) {
        if (t->growth.components > 1)
            continue;
        if (t == trials || t[-1].growth.components > 1)
            wf_finding(call, "Of those tried, the smallest k that connects the graph is %zu.",
                       t->k);
        if (t->fit.ks < (closest ? closest->fit.ks : INFINITY))
            closest = t;
    }
    if (last->growth.components > 1)
        wf_finding(call, "No k up to %zu connects the graph.", last->k);
    if (closest)
        wf_finding(call,
                   "Among connected graphs, k = %zu comes closest to a power law (exponent %.2f, "
                   "KS distance %.3f).",
                   closest->k, closest->fit.exponent, closest->fit.ks);
}

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    return a->from <= a->to ||
           wf_fail(call, "'from' is %d, which is above 'to', %d", a->from, a->to);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfNeighbours *best = wf_strongest(call, a->similarity, (size_t)a->to);
    if (!best)
        return false;
    size_t n = best->rows, count = 0;
    Growth growth = {
        0, n, 1, WF_NEW(call, uint32_t, n), wf_sets_new(call, n), WF_NEW(call, uint32_t, n)};
    for (size_t i = 0; i < n; i++)
        growth.size[i] = 1;
    Trial *trials = WF_NEW(call, Trial, best->k);
    for (size_t k = 1; k <= best->k; k++) {
        add_rank(&growth, best, k - 1, a->symmetry == MUTUAL);
        if (k >= (size_t)a->from)
            trials[count++] = take_trial(call, &growth, n, k);
    }
    wf_parallel(call, count, 1, fit_trial, trials);
    report(call, trials, count);
    *(Results *)results =
        (Results){table_of_fits(call, trials, count), table_of_degrees(call, trials, count, n)};
    return true;
}

const WfOp degrees_by_k = {
    .name = "degrees.by_k",
    .revision = 1,
    .summary = "The top-k graph's components and power-law fit for each k, from one search.",
    .details =
        "The cut-off is the degree whose tail has the smallest KS distance, among tails of at "
        "least 10 areas and 3 different degrees. A positive log likelihood ratio favours "
        "the power law, and means something only if its p is small.",
    .citation = "Clauset, Shalizi and Newman (2009), Power-law distributions in empirical data",
    .example = "choices: {use: degrees.by_k, similarity: similarity, to: 12}",
    WF_ARGS(Args, WF_PORT(Args, similarity, "The similarity of every pair."),
            WF_PARAM(Args, from, "The smallest k.", WF_DEFAULT("1"), WF_AT_LEAST(1)),
            WF_PARAM(Args, to, "The largest k.", WF_DEFAULT("20"), WF_AT_LEAST(1), WF_AT_MOST(500)),
            WF_PARAM(Args, symmetry, "As for threshold.top_k.", WF_CHOICES("union", "mutual"))),
    WF_RESULTS(Results, WF_RESULT(Results, fits, "One row for each k."),
               WF_RESULT(Results, distribution,
                         "For each k and degree, the share of areas with at least that.")),
    .check = check,
    .run = run,
};
