#include <string.h>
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

static void rank_rows(void *context, WfRange range)
{
    const WfMatrix *matrix = context;
    for (size_t i = range.begin; i < range.end; i++) {
        const double *ranks = wf_ranks(matrix, wf_row(matrix, i), matrix->width);
        memcpy(wf_row(matrix, i), ranks, matrix->width * sizeof *ranks);
        wf_release(matrix, ranks);
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *variables = a->fitted ? wf_table_as_fitted(call, a->data, a->fitted)
                                         : wf_table_variables(call, a->data);
    if (variables && !a->fitted)
        variables = wf_table_varying(call, variables);
    if (!variables)
        return false;
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    const WfTable *fitted =
        wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    WfMatrix *ranks =
        (WfMatrix *)wf_convert(call, variables, WF_MATRIX); /* new, so ours to change */
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){wf_op(call)->name, WF_SETTINGS({"fitted", .value = fitted})});
    *(Results *)results = (Results){ranks, fitted, model};
    return wf_parallel(call, variables->rows, ROWS_AT_ONCE, rank_rows, ranks);
}

const WfOp standardise_row_rank = {
    .name = "standardise.row_rank",
    .revision = 2,
    .summary = "Ranks the variables within each area; ties share their average.",
    .example = "within: {use: standardise.row_rank, data: census}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables to rank."),
            WF_PORT(Args, fitted, "The variables that were ranked in another table.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The ranks."),
               WF_RESULT(Results, fitted, "The variables that were ranked: those that vary."),
               WF_RESULT(Results, model, "The same, as a stage of a model.")),
    .run = run,
};
