#include "common.h"

typedef struct {
    const WfTable *data;
} Args;

typedef struct {
    const WfTable *summary;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const WfTable *variables = wf_table_variables(call, ((const Args *)args)->data);
    if (!variables)
        return false;
    WfTable *table = table_by_variable(call, variables);
    double *mean = wf_table_add_numbers(table, "mean", WF_PLAIN);
    double *sd = wf_table_add_numbers(table, "sd", WF_PLAIN);
    double *min = wf_table_add_numbers(table, "min", WF_PLAIN);
    double *max = wf_table_add_numbers(table, "max", WF_PLAIN);
    double *skewness = wf_table_add_numbers(table, "skewness", WF_PLAIN);
    const Summary *summaries = summarise(call, variables);
    for (size_t j = 0; j < variables->width; j++) {
        WfMoments moments = summaries[j].moments;
        mean[j] = moments.mean;
        sd[j] = moments.sd;
        min[j] = moments.min;
        max[j] = moments.max;
        skewness[j] = summaries[j].skewness;
    }
    ((Results *)results)->summary = table;
    return true;
}

const WfOp variables_describe = {
    .name = "variables.describe",
    .revision = 2,
    .summary = "The mean, spread, range and skewness of each variable.",
    .formula = "skewness = mean(((x - mean) / sd)^3), with sd dividing by n",
    .example = "summary: {use: variables.describe, data: census}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables.")),
    WF_RESULTS(Results, WF_RESULT(Results, summary, "One row a variable.")),
    .run = run,
};
