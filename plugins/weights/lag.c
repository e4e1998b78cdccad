#include <wardflow/plugin.h>

typedef struct {
    WF_LINKED_FIELDS;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfLinked matched = WF_LINKED(call, a, WF_ISLANDS_KEEP);
    const WfGraph *graph = matched.graph;
    const WfTable *data = graph ? wf_table_variables(call, matched.data) : NULL;
    if (!data)
        return false;
    WfTable *lags = wf_table_new(call, data->keys);
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++) {
        double *lag = wf_table_add_numbers(lags, wf_format(lags, "%s_lag", c->name), WF_PLAIN);
        wf_graph_multiply(call, graph, c->numbers, lag);
        for (size_t i = 0; i < graph->rows; i++)
            lag[i] = graph->start[i] == graph->start[i + 1] ? NAN : lag[i];
    }
    ((Results *)results)->data = lags;
    return true;
}

const WfOp weights_lag = {
    .name = "weights.lag",
    .revision = 1,
    .summary = "The spatial lag: by default, the mean of each area's neighbours.",
    .formula = "sum_j w_ij x_j",
    .example = "around: {use: weights.lag, data: census, graph: touching}",
    WF_ARGS(Args, WF_LINKED_KEYS(Args, "The variables.", "row")),
    WF_RESULTS(Results, WF_RESULT(Results, data, "NAME_lag for each variable; empty for islands.")),
    .run = run,
};
