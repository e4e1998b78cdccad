#include <wardflow/plugin.h>

typedef struct {
    const WfTable *vectors, *data;
    WfTexts by;
} Args;

typedef struct {
    const WfTable *vectors;
} Results;

static const WfTable *one_column(WfCall *call, const WfTable *table, const WfColumn *column)
{
    WfTable *single = wf_table_new(call, table->keys);
    wf_table_add_from(single, table, column, NULL);
    return single;
}

/* NaN, with the call failed, if there is none. */
static double correlation(WfCall *call, const Args *a, const WfColumn *vector, const char *variable)
{
    if (!wf_table_numbers(call, a->data, variable))
        return NAN;
    const WfTable *r = wf_result(
        wf_invoke(call, "embedding.correlate",
                  WF_SETTINGS({"data", .value = one_column(call, a->data,
                                                           wf_table_find(a->data, variable))},
                              {"vectors", .value = one_column(call, a->vectors, vector)})),
        "correlations");
    if (r && isnan(r->columns[0].numbers[0]))
        wf_fail(call, "'%s' cannot orient %s, since one of them is constant", variable,
                vector->name);
    return r ? r->columns[0].numbers[0] : NAN;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *given = wf_table_variables(call, a->vectors);
    if (!given)
        return false;
    if (a->by.count > given->width)
        return wf_fail(call, "'by' names %zu variables for only %s", a->by.count,
                       wf_counted(call, given->width, "vector"));
    WfTable *vectors = wf_table_new(call, given->keys);
    for (size_t c = 0; c < given->width; c++) {
        const WfColumn *column = &given->columns[c];
        double r = c < a->by.count ? correlation(call, a, column, a->by.item[c]) : 0;
        if (isnan(r))
            return false;
        if (r >= 0) {
            wf_table_add_from(vectors, given, column, NULL);
            continue;
        }
        double *turned = wf_table_add_numbers(vectors, column->name, column->role);
        for (size_t i = 0; i < given->rows; i++)
            turned[i] = 0 - column->numbers[i];
        wf_note(call, "turned %s round, to rise with '%s' (r = %.3f)", column->name, a->by.item[c],
                -r);
    }
    ((Results *)results)->vectors = vectors;
    return true;
}

const WfOp embedding_orient = {
    .name = "embedding.orient",
    .revision = 1,
    .summary = "Chooses vectors' signs so that each rises with a named variable.",
    .example =
        "signed: {use: embedding.orient, vectors: spectrum, data: census, by: [students, owned]}",
    WF_ARGS(Args, WF_PORT(Args, vectors, "The vectors."), WF_PORT(Args, data, "The variables."),
            WF_PARAM(Args, by, "A variable for the first vector, one for the second, and so on.")),
    WF_RESULTS(Results, WF_RESULT(Results, vectors, "The same vectors, some turned round.")),
    .run = run,
};
