#include <wardflow/plugin.h>

enum { AREAS_AT_ONCE = 4096, COLUMNS_AT_ONCE = 4 };

typedef struct {
    WF_LINKED_FIELDS;
} Args;

typedef struct {
    const WfTable *data;
} Results;

typedef struct {
    const WfGraph *graph;
    const WfTable *data;
    bool by_rows;
    double **lag;
} Job;

/* Several columns share each walk over the links, and rows are scaled on the way. */
static void lag_areas(void *context, WfRange areas)
{
    const Job *job = context;
    const WfGraph *graph = job->graph;
    for (size_t first = 0; first < job->data->width; first += COLUMNS_AT_ONCE) {
        size_t count = wf_min(COLUMNS_AT_ONCE, job->data->width - first);
        const double *x[COLUMNS_AT_ONCE];
        for (size_t c = 0; c < COLUMNS_AT_ONCE; c++)
            x[c] = job->data->columns[first + c % count].numbers;
        for (size_t i = areas.begin; i < areas.end; i++) {
            double sum[COLUMNS_AT_ONCE] = {0}, weight = 0;
            for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
                weight += graph->weight[e];
                for (size_t c = 0; c < COLUMNS_AT_ONCE; c++)
                    sum[c] += graph->weight[e] * x[c][graph->to[e]];
            }
            double divisor = weight == 0 ? NAN : job->by_rows ? weight : 1;
            for (size_t c = 0; c < count; c++)
                job->lag[first + c][i] = sum[c] / divisor;
        }
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    bool by_rows = a->style == WF_STYLE_ROW;
    WfLinked matched = wf_linked(call, a->graph, a->data, a->unmatched, WF_ISLANDS_KEEP,
                                 by_rows ? WF_STYLE_NONE : a->style);
    const WfTable *data = matched.graph ? wf_table_variables(call, matched.data) : NULL;
    if (!data)
        return false;
    WfTable *lags = wf_table_new(call, data->keys);
    Job job = {matched.graph, data, by_rows, WF_NEW(call, double *, data->width)};
    for (size_t c = 0; c < data->width; c++)
        job.lag[c] =
            wf_table_add_numbers(lags, wf_format(lags, "%s_lag", data->columns[c].name), WF_PLAIN);
    ((Results *)results)->data = lags;
    return wf_parallel(call, data->rows, AREAS_AT_ONCE, lag_areas, &job);
}

const WfOp weights_lag = {
    .name = "weights.lag",
    .revision = 2,
    .summary = "The spatial lag: by default, the mean of each area's neighbours.",
    .formula = "sum_j w_ij x_j",
    .example = "around: {use: weights.lag, data: census, graph: touching}",
    WF_ARGS(Args, WF_LINKED_KEYS(Args, "The variables.", "row")),
    WF_RESULTS(Results, WF_RESULT(Results, data, "NAME_lag for each variable; empty for islands.")),
    .run = run,
};
