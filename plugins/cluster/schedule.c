#include <wardflow/plugin.h>

typedef struct {
    const WfTree *tree;
    int most, suggest;
} Args;

typedef struct {
    const WfTable *schedule, *cuts, *last;
} Results;

/* The merges from `first` on, each under the number of clusters that it leaves. */
static WfTable *schedule_from(WfCall *call, const WfTree *tree, size_t first)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, tree->count - first));
    double *clusters = wf_table_add_numbers(table, "clusters", WF_PLAIN);
    double *increase = wf_table_add_numbers(table, "increase", WF_STATISTIC);
    double *cumulative = wf_table_add_numbers(table, "cumulative", WF_STATISTIC);
    double *height = wf_table_add_numbers(table, "height", WF_STATISTIC), sum = 0;
    for (size_t m = 0; m < tree->count; m++) {
        sum += tree->merges[m].increase;
        if (m < first)
            continue;
        clusters[m - first] = (double)(tree->leaves - m - 1);
        increase[m - first] = tree->merges[m].increase;
        cumulative[m - first] = sum;
        height[m - first] = tree->merges[m].height;
    }
    return table;
}

/* The schedule levels off where the next merge would cost much more than the last one did. */
static WfTable *suggested_cuts(WfCall *call, const WfTree *tree, size_t first, size_t wanted)
{
    double *flatness = WF_NEW(call, double, tree->count);
    size_t count = 0;
    for (size_t m = tree->count; m > first + 1 && tree->merges[m - 2].increase > 0; m--)
        flatness[count++] = tree->merges[m - 2].increase / tree->merges[m - 1].increase;
    const uint32_t *order = wf_order(call, flatness, count);
    WfTable *cuts = wf_table_new(call, wf_keys_numbered(call, "rank", wf_min(count, wanted)));
    double *clusters = wf_table_add_numbers(cuts, "clusters", WF_PLAIN);
    double *jump = wf_table_add_numbers(cuts, "jump", WF_PLAIN);
    for (size_t r = 0; r < cuts->rows; r++) {
        clusters[r] = (double)(tree->leaves - tree->count + 1 + order[r]);
        jump[r] = 1 / flatness[order[r]];
    }
    return cuts;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t first = a->tree->count - wf_min(a->tree->count, (size_t)a->most);
    *(Results *)results = (Results){schedule_from(call, a->tree, 0),
                                    suggested_cuts(call, a->tree, first, (size_t)a->suggest),
                                    schedule_from(call, a->tree, first)};
    return true;
}

const WfOp cluster_schedule = {
    .name = "cluster.schedule",
    .revision = 1,
    .summary = "The agglomeration schedule of a tree, and the cuts at which it levels off.",
    .formula = "jump at k = increase of the merge from k clusters / increase of the merge to k",
    .example = "tree: {use: cluster.ward, data: scaled}\n"
               "schedule: {use: cluster.schedule, tree: tree}",
    WF_ARGS(Args, WF_PORT(Args, tree, "The merges."),
            WF_PARAM(Args, most, "How many of the last merges to look for cuts in.",
                     WF_DEFAULT("40"), WF_AT_LEAST(2)),
            WF_PARAM(Args, suggest, "How many cuts to suggest.", WF_DEFAULT("8"), WF_AT_LEAST(1))),
    WF_RESULTS(Results, WF_RESULT(Results, schedule, "Every merge, with the clusters it leaves."),
               WF_RESULT(Results, cuts, "Numbers of clusters, the greatest jump first."),
               WF_RESULT(Results, last, "The last merges only, for a chart.")),
    .run = run,
};
