#include "starts.h"

enum { POWER_STEPS = 30, ROWS_FOR_AXIS = 2000 };

typedef struct {
    const WfMatrix *data;
    int most, starts, seed;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfTable *elbow, *flows;
} Results;

/* Each area's score on the first principal component, nearly: it only spreads a chart out. */
static const double *main_scores(const Problem *p)
{
    size_t n = p->data->rows, width = p->data->width, stride = wf_chunks(n, ROWS_FOR_AXIS);
    const double *mean = p->grid->origin;
    double *score = WF_NEW(p->call, double, n), *axis = WF_NEW(p->call, double, width);
    WfRandom random = wf_random(p->call, 1, 0);
    for (size_t i = 0; i < n; i += stride)
        score[i] = wf_random_unit(&random) - 0.5;
    for (int step = 1; step <= POWER_STEPS; step++) {
        double length = 0;
        for (size_t i = 0; i < n; i += stride)
            for (size_t j = 0; j < width; j++)
                axis[j] += score[i] * (wf_row(p->data, i)[j] - mean[j]);
        for (size_t j = 0; j < width; j++)
            length = hypot(length, axis[j]);
        for (size_t i = 0; i < n && length > 0; i += step < POWER_STEPS ? stride : 1) {
            double along = 0;
            for (size_t j = 0; j < width; j++)
                along += axis[j] * (wf_row(p->data, i)[j] - mean[j]);
            score[i] = along / length;
        }
        for (size_t j = 0; j < width; j++)
            axis[j] = 0;
    }
    return score;
}

typedef struct {
    double k, from, to, areas;
} Flow;

/* Appends the areas that pass from each of k - 1 classes to each of k. */
static Flow *add_flows(WfCall *call, Flow *flows, size_t n, size_t k, const uint32_t *before,
                       const uint32_t *after, const double *score)
{
    double *areas = WF_NEW(call, double, k *k), (*from)[2] = wf_alloc(areas, k, sizeof *from),
           (*to)[2] = wf_alloc(areas, k, sizeof *to);
    for (size_t i = 0; i < n; i++) {
        areas[before[i] * k + after[i]]++;
        from[before[i]][0] += score[i];
        from[before[i]][1]++;
        to[after[i]][0] += score[i];
        to[after[i]][1]++;
    }
    for (size_t a = 0; a < k; a++)
        for (size_t b = 0; b < k; b++)
            if (areas[a * k + b] > 0)
                *flows++ = (Flow){(double)k, from[a][0] / from[a][1], to[b][0] / to[b][1],
                                  areas[a * k + b]};
    wf_release(call, areas);
    return flows;
}

static const WfTable *flows_table(WfCall *call, const Flow *flows, size_t count)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    double *k = wf_table_add_numbers(table, "k", WF_PLAIN);
    double *from = wf_table_add_numbers(table, "from", WF_PLAIN);
    double *to = wf_table_add_numbers(table, "to", WF_PLAIN);
    double *areas = wf_table_add_numbers(table, "areas", WF_PLAIN);
    for (size_t f = 0; f < count; f++) {
        k[f] = flows[f].k;
        from[f] = flows[f].from;
        to[f] = flows[f].to;
        areas[f] = flows[f].areas;
    }
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t most = distinct_rows(a->data, (size_t)a->most);
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    Problem problem;
    if (!weight || !problem_init(&problem, call, a->data, weight, most))
        return false;
    const double *score = main_scores(&problem);
    WfTable *elbow = wf_table_new(call, wf_keys_numbered(call, NULL, most));
    double *k = wf_table_add_numbers(elbow, "k", WF_PLAIN);
    double *within = wf_table_add_numbers(elbow, "within", WF_STATISTIC);
    double *explained = wf_table_add_numbers(elbow, "explained", WF_STATISTIC);
    Flow *flows = WF_NEW(call, Flow, most * most * most), *end = flows;
    const uint32_t *before = NULL;
    for (size_t row = 0; row < most; row++) {
        problem.k = row + 1;
        Solution solution =
            solve(&problem, (Search){SAMPLED, true, (size_t)a->starts, a->seed, problem.k});
        k[row] = (double)problem.k;
        within[row] = solution.outcomes[solution.best].within;
        explained[row] = 1 - within[row] / within[0];
        if (before)
            end = add_flows(call, end, a->data->rows, problem.k, before, solution.label, score);
        before = solution.label;
        wf_progress(call, k[row] / (double)most);
    }
    *(Results *)results = (Results){elbow, flows_table(call, flows, (size_t)(end - flows))};
    return true;
}

const WfOp cluster_elbow = {
    .name = "cluster.elbow",
    .revision = 3,
    .summary = "k-means for each k in turn, for an elbow chart and a clustergram.",
    .citation = "Schonlau (2002)",
    .example = "elbow: {use: cluster.elbow, data: scaled, most: 8}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The standardised variables."),
        WF_PARAM(Args, most, "The greatest k.", WF_DEFAULT("12"), WF_AT_LEAST(2), WF_AT_MOST(100)),
        STARTS_KEY(Args, "4"), WF_WEIGHT_KEYS(Args), SEED_KEY(Args)),
    WF_RESULTS(Results,
               WF_RESULT(Results, elbow, "For each k, the sum of squares and the share explained."),
               WF_RESULT(Results, flows,
                         "The areas that pass from each class of k - 1 to each class of k. A class "
                         "is placed at its mean on the first principal component.")),
    .run = run,
};
