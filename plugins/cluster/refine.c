#include <string.h>

#include "starts.h"

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->data->rows;
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    const WfClasses *before = complete_classes(call, a->classes, a->data->keys);
    if (!weight || !before)
        return false;
    const WfLevel *lowest = &before->levels[before->depth - 1];
    Problem problem;
    if (!problem_init(&problem, call, a->data, weight, lowest->count))
        return false;
    uint32_t *refined = memcpy(WF_NEW(call, uint32_t, n), lowest->of, n * sizeof(uint32_t));
    Solution solution = solve_from(&problem, refined, NULL, true);

    WfClasses *after = wf_classes_new(call, a->data->keys);
    uint32_t *ancestor = WF_NEW(call, uint32_t, lowest->count), *label = WF_NEW(call, uint32_t, n);
    for (const WfLevel *level = before->levels; level <= lowest; level++) {
        for (size_t i = 0; i < n; i++)
            ancestor[lowest->of[i]] = level->of[i];
        for (size_t i = 0; i < n; i++)
            label[i] = ancestor[refined[i]];
        wf_classes_add_labels(after, level->name, label, level->count);
    }
    size_t moved = 0;
    for (size_t i = 0; i < n; i++)
        moved += refined[i] != lowest->of[i];
    wf_finding(call, "k-means moved %s of %s to another %s: sum of squares %.8g",
               wf_count(call, moved), wf_counted(call, n, "area"), lowest->name,
               solution.outcomes->within);
    ((Results *)results)->classes = after;
    return true;
}

const WfOp cluster_refine = {
    .name = "cluster.refine",
    .revision = 1,
    .summary = "k-means on the lowest level of nested classes; the upper levels follow.",
    .details = "Each lowest class keeps its parent, so an area that moves may change at every "
               "level. Classes are numbered afresh by size.",
    .citation = "ONS (2004)",
    .example = "tree: {use: cluster.ward, data: scaled}\n"
               "rough: {use: cluster.cut, tree: tree, levels: [4, 9]}\n"
               "types: {use: cluster.refine, data: scaled, classes: rough}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PORT(Args, classes, "The classes to start from."), WF_WEIGHT_KEYS(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The refined classes.")),
    .run = run,
};
