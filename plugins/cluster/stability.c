#include "starts.h"

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    int reruns, starts, seed;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfTable *reruns, *classes;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    const WfClasses *given = complete_classes(call, a->classes, a->data->keys);
    Problem problem;
    if (!weight || !given || !problem_init(&problem, call, a->data, weight, given->levels->count))
        return false;
    const WfLevel *top = given->levels;
    WfTable *reruns = wf_table_new(call, wf_keys_numbered(call, "rerun", (size_t)a->reruns));
    double *within = wf_table_add_numbers(reruns, "within", WF_STATISTIC);
    double *rand = wf_table_add_numbers(reruns, "adjusted_rand", WF_STATISTIC);
    WfTable *classes = wf_table_new(call, wf_keys_new(call, "class", top->count, top->code));
    double *jaccard = wf_table_add_numbers(classes, "jaccard", WF_STATISTIC);
    for (size_t r = 0; r < reruns->rows; r++) {
        Solution solution =
            solve(&problem, (Search){SAMPLED, true, (size_t)a->starts, a->seed, r + 1});
        const WfClasses *again =
            classes_of(call, a->data->keys, top->name, solution.label, top->count);
        const WfResults *compared =
            wf_invoke(call, "compare.classes",
                      WF_SETTINGS({"a", .value = given}, {"b", .value = again}, {"quiet", "true"},
                                  {"a_columns", .items = {1, (const char *[]){top->name}}}));
        if (!compared)
            return false;
        within[r] = solution.outcomes[solution.best].within;
        rand[r] = wf_table_find(wf_result(compared, "levels"), "adjusted_rand")->numbers[0];
        const WfTable *matches = wf_result(compared, "matches");
        WfTexts codes = {matches->rows, (const char **)wf_table_find(matches, "a")->text};
        const double *overlap = wf_table_find(matches, "jaccard")->numbers;
        for (size_t c = 0; c < top->count; c++)
            jaccard[c] += overlap[wf_texts_find(codes, top->code[c])] / (double)reruns->rows;
        wf_release(call, compared);
        wf_release(call, again);
        wf_release(call, solution.label);
        wf_progress(call, (double)(r + 1) / (double)reruns->rows);
    }
    WfMoments agreement = wf_moments(rand, reruns->rows);
    wf_finding(call, "%s from other seeds: adjusted Rand index %.3f on average, %.3f at worst",
               wf_counted(call, reruns->rows, "rerun"), agreement.mean, agreement.min);
    *(Results *)results = (Results){reruns, classes};
    return true;
}

const WfOp cluster_stability = {
    .name = "cluster.stability",
    .revision = 2,
    .summary = "How well k-means from other seeds finds the top level of some classes again.",
    .citation = "Hennig (2007)",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 4, starts: 10}\n"
               "stability: {use: cluster.stability, data: scaled, classes: types, starts: 10}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PORT(Args, classes, "The classes to find again."),
            WF_PARAM(Args, reruns, "How many times.", WF_DEFAULT("5"), WF_AT_LEAST(1),
                     WF_AT_MOST(1000)),
            STARTS_KEY(Args, "100"), WF_WEIGHT_KEYS(Args), SEED_KEY(Args)),
    WF_RESULTS(Results,
               WF_RESULT(Results, reruns, "Each rerun's sum of squares and adjusted Rand index."),
               WF_RESULT(Results, classes, "Each class's mean Jaccard index with its match.")),
    .run = run,
};
