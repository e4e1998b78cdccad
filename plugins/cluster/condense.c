#include "starts.h"

typedef struct {
    const WfMatrix *data;
    int count, seed;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->data->rows, k = (size_t)a->count;
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    if (!weight)
        return false;
    if (distinct_rows(a->data, k + 1) <= k) {
        wf_note(call, "there are no more than %s, so each area is a class of its own",
                wf_counted(call, k, "distinct area"));
        WfClasses *classes = wf_classes_new(call, a->data->keys);
        WfLevel *level = wf_classes_add_level(classes, "class", n);
        for (uint32_t i = 0; i < n; i++)
            level->of[i] = i;
        ((Results *)results)->classes = classes;
        return true;
    }
    Problem problem;
    if (!problem_init(&problem, call, a->data, weight, k))
        return false;
    Solution solution = solve(&problem, (Search){RANDOM_PARTITION, true, 1, a->seed});
    wf_finding(call, "%s condensed into %s classes in %zu passes: sum of squares %.8g",
               wf_counted(call, n, "area"), wf_count(call, k), solution.outcomes->passes,
               solution.outcomes->within);
    ((Results *)results)->classes = classes_of(call, a->data->keys, "class", solution.label, k);
    return true;
}

const WfOp cluster_condense = {
    .name = "cluster.condense",
    .revision = 1,
    .summary = "Many small classes for Ward's method to start from: k-means of a random partition.",
    .details = "With no more distinct areas than classes, each area is its own class.",
    .citation = "Charlton, Openshaw and Wymer (1985); ONS (2004)",
    .example = "small: {use: cluster.condense, data: scaled, count: 100}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PARAM(Args, count, "The number of classes.", WF_DEFAULT("1000"), WF_AT_LEAST(1)),
            WF_WEIGHT_KEYS(Args), SEED_KEY(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The class of each area.")),
    .run = run,
};
