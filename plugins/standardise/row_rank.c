#include <wardflow/plugin.h>

enum { ROWS_AT_ONCE = 256 };

typedef struct {
    const WfTable *data, *fitted;
} Args;

typedef struct {
    const WfMatrix *data;
    const WfTable *fitted;
    const WfModel *model;
} Results;

typedef struct {
    const WfTable *variables;
    WfMatrix *ranks;
} Job;

static void rank_rows(void *context, WfRange range)
{
    const Job *job = context;
    size_t width = job->ranks->width;
    for (size_t i = range.begin; i < range.end; i++) {
        double *row = wf_row(job->ranks, i);
        for (size_t j = 0; j < width; j++)
            row[j] = job->variables->columns[j].numbers[i];
        const double *ranks = wf_ranks(job->ranks, row, width);
        for (size_t j = 0; j < width; j++)
            row[j] = ranks[j];
        wf_release(job->ranks, ranks);
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    /* All that is fitted is which variables vary, as any standardiser's fitted table tells. */
    const WfTable *fitted = a->fitted
                                ? a->fitted
                                : wf_result(wf_invoke(call, "standardise.range",
                                                      WF_SETTINGS({"data", .value = a->data})),
                                            "fitted");
    const WfTable *variables = fitted ? wf_table_as_fitted(call, a->data, fitted) : NULL;
    if (!variables)
        return false;
    Job job = {variables,
               wf_matrix_new(call, variables->keys, variables->width, variables->columns)};
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){wf_op(call)->name, WF_SETTINGS({"fitted", .value = fitted})});
    *(Results *)results = (Results){job.ranks, fitted, model};
    return wf_parallel(call, variables->rows, ROWS_AT_ONCE, rank_rows, &job);
}

const WfOp standardise_row_rank = {
    .name = "standardise.row_rank",
    .revision = 1,
    .summary = "Ranks the variables within each area; ties share their average.",
    .example = "within: {use: standardise.row_rank, data: census}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables to rank."),
            WF_PORT(Args, fitted, "The variables that were ranked in another table.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The ranks."),
               WF_RESULT(Results, fitted, "The variables that were ranked: those that vary."),
               WF_RESULT(Results, model, "The same, as a stage of a model.")),
    .run = run,
};
