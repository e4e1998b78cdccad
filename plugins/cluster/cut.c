#include "starts.h"

typedef struct {
    const WfTree *tree;
    WfNumbers levels;
    WfTexts names;
} Args;

typedef struct {
    const WfClasses *classes;
} Results;

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    for (size_t l = 1; l < a->levels.count; l++)
        if (a->levels.item[l] <= a->levels.item[l - 1])
            return wf_fail(call, "levels must increase, coarsest first, but %g follows %g",
                           a->levels.item[l], a->levels.item[l - 1]);
    return check_levels(call, a->levels, a->names);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTree *tree = a->tree;
    size_t nodes = tree->leaves + tree->count, roots = tree->leaves - tree->count;
    size_t finest = (size_t)a->levels.item[a->levels.count - 1], distinct = tree->leaves;
    for (size_t m = 0; m < tree->count; m++)
        distinct -= tree->merges[m].height == 0 && distinct == tree->leaves - m;
    if (finest > distinct)
        return wf_fail(
            call, "cannot make %s classes from a tree of %s; ask for fewer", wf_count(call, finest),
            wf_counted(call, distinct,
                       tree->leaves < tree->rows ? "starting cluster" : "distinct area"));
    if ((size_t)a->levels.item[0] < roots)
        return wf_fail(call, "the tree is in %zu separate parts; ask for at least as many classes",
                       roots);

    WfClasses *classes = wf_classes_new(call, tree->keys);
    uint32_t *top = WF_NEW(call, uint32_t, nodes), *label = WF_NEW(call, uint32_t, tree->rows);
    for (size_t l = 0; l < a->levels.count; l++) {
        for (uint32_t node = 0; node < nodes; node++)
            top[node] = node;
        for (size_t m = tree->leaves - (size_t)a->levels.item[l]; m-- > 0;)
            top[tree->merges[m].left] = top[tree->merges[m].right] = top[tree->leaves + m];
        for (size_t i = 0; i < tree->rows; i++)
            label[i] = top[tree->leaf[i]];
        wf_classes_add_labels(classes, a->names.item[l], label, nodes);
    }
    ((Results *)results)->classes = classes;
    return true;
}

const WfOp cluster_cut = {
    .name = "cluster.cut",
    .revision = 1,
    .summary = "Cuts a tree into nested classes, coded 1, 1a, 1a1.",
    .details = "The cut is by number of merges, so ties in height still give the number asked for. "
               "Each separate part of a forest counts as a class.",
    .example = "tree: {use: cluster.ward, data: scaled}\n"
               "types: {use: cluster.cut, tree: tree, levels: [4, 9]}",
    WF_ARGS(Args, WF_PORT(Args, tree, "The merges, in the order they were made."),
            WF_PARAM(Args, levels, "The number of classes at each level, coarsest first."),
            LEVEL_NAMES_KEY(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The classes of each area.")),
    .check = check,
    .run = run,
};
