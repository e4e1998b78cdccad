#include "agglomerate.h"
#include "starts.h"

typedef struct {
    const WfMatrix *data;
    const WfClasses *start;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfTree *tree;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfMatrix *data = a->data;
    const double *weight = wf_table_weights(call, data->keys, a->weights, a->weight);
    const WfClasses *start = a->start ? complete_classes(call, a->start, data->keys) : NULL;
    if (wf_failed(call))
        return false;
    const WfLevel *level = start ? &start->levels[start->depth - 1] : NULL;
    size_t leaves = level ? level->count : data->rows;
    WfTree *tree = wf_tree_new(call, data->keys, leaves, leaves - 1);
    WfMatrix *centres =
        wf_matrix_new(call, wf_keys_numbered(call, NULL, leaves), data->width, NULL);
    double *mass = WF_NEW(call, double, leaves);
    for (size_t i = 0; i < data->rows; i++) {
        uint32_t leaf = tree->leaf[i] = level ? level->of[i] : (uint32_t)i;
        double *centre = wf_row(centres, leaf), share = weight[i] / (mass[leaf] += weight[i]);
        for (size_t j = 0; j < data->width; j++)
            centre[j] += share * (wf_row(data, i)[j] - centre[j]);
    }
    ((Results *)results)->tree = tree;
    return agglomerate(call, centres, mass, tree->merges);
}

const WfOp cluster_ward = {
    .name = "cluster.ward",
    .revision = 1,
    .summary = "Ward's method: merges the two clusters that add least to the sum of squares.",
    .details = "By nearest-neighbour chain on the centres. Memory grows with the number of areas, "
               "and time with its square.",
    .formula = "increase = |a - b|^2 A B / (A + B); height = sqrt(2 increase)",
    .citation = "Ward (1963); Murtagh (1983)",
    .example = "tree: {use: cluster.ward, data: scaled}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PORT(Args, start, "Classes to start from, weighted by size. By default, the areas.",
                    WF_OPTIONAL),
            WF_WEIGHT_KEYS(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, tree, "The merges, cheapest first.")),
    .run = run,
};
