#include <wardflow/plugin.h>

typedef struct {
    const WfTable *weights;
    double others;
} Args;

static void fit(const void *args, const WfSample *, double *statistic)
{
    *statistic = ((const Args *)args)->others;
}

static const WfTable *review(WfCall *call, const void *args, const WfTable *fitted)
{
    const Args *a = args;
    if (!a->weights)
        wf_fail(call, "'weights' is needed: a table of variable and weight");
    const double *given = a->weights ? wf_table_numbers(call, a->weights, "weight") : NULL;
    if (!given)
        return NULL;
    const uint32_t *row = wf_keys_match(call, fitted->keys, a->weights->keys);
    WfTable *table = wf_table_new(call, fitted->keys);
    double *weight = wf_table_add_numbers(table, "weight", WF_STATISTIC);
    for (size_t j = 0; j < table->rows; j++) {
        weight[j] = row[j] == WF_NO_ROW ? a->others : given[row[j]];
        if (!(weight[j] >= 0)) {
            wf_fail(call, "'%s' needs a weight of 0 or more; list it, or give 'others'",
                    table->keys->id[j]);
            return NULL;
        }
    }
    const WfKeys *listed = a->weights->keys;
    WfTexts unused = wf_keys_unmatched(call, listed, wf_keys_match(call, listed, fitted->keys));
    if (unused.count)
        wf_note(call, "no variable for %s: %s", wf_counted(call, unused.count, "weight"),
                wf_list(call, unused, SIZE_MAX));
    return table;
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *statistic,
                                double *scaled)
{
    double weight = *statistic;
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = column->x[i] * weight;
}

const WfOp standardise_weight = {
    .name = "standardise.weight",
    .revision = 1,
    .summary = "Multiplies each variable by its weight. Put it after the step that scales them.",
    .formula = "weight x",
    .example = "emphasis: {use: read.table, path: city/weights.csv}\n"
               "weighted: {use: standardise.weight, data: scaled, weights: emphasis, others: 1}",
    WF_ARGS(
        Args,
        WF_PORT(Args, weights,
                "One row a variable, with the column 'weight'. Needed unless 'fitted' is given.",
                WF_OPTIONAL),
        WF_PARAM(Args, others,
                 "The weight of a variable that is not listed. By default, that is an error.",
                 WF_OPTIONAL, WF_AT_LEAST(0))),
    .statistics = WF_NAMES("weight"),
    .fit = fit,
    .review = review,
    .apply = apply,
    .cell_by_cell = true,
};
