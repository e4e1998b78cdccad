#include <string.h>
#include <wardflow/plugin.h>

enum { AS_FITTED, AS_GIVEN };

typedef struct {
    const WfModel *model;
    const WfTable *data;
    int units;
} Args;

typedef struct {
    const WfTable *data;
    const WfClasses *classes;
    const WfTable *input, *variables;
} Results;

static bool is_of_family(const WfStage *stage, const char *prefix)
{
    return strncmp(wf_op_find(stage->use)->name, prefix, strlen(prefix)) == 0;
}

/* A model may come from anyone, so a stage may only compute on the data that it is handed. */
static const char *fault_in(const WfStage *stage)
{
    const WfOp *op = wf_op_find(stage->use);
    if (!op)
        return "is not installed; give its plugin or script to --plugin";
    if (is_of_family(stage, "write."))
        return "writes files, which a model may not do";
    bool takes_data = op->apply != NULL;
    for (const WfField *const *key = op->params; key && *key; key++) {
        if ((*key)->type & (WF_FILE | WF_FILES))
            return "reads files, which a model may not do";
        takes_data |= strcmp((*key)->name, "data") == 0 && (*key)->type & WF_ANY;
    }
    for (const WfSetting *setting = stage->settings; setting->key; setting++)
        if (strcmp(setting->key, "data") == 0)
            return "brings data of its own";
    return takes_data ? NULL : "takes no 'data', so it cannot be a stage";
}

static bool standardises(const WfStage *stage)
{
    return wf_op_find(stage->use)->apply || is_of_family(stage, "standardise.");
}

static const WfResults *replay(WfCall *call, const Args *a, const WfStage *stage, const void *data)
{
    size_t count = 0;
    while (stage->settings[count].key)
        count++;
    WfSetting *settings = WF_NEW(call, WfSetting, count + 2);
    for (size_t s = 0; s < count; s++) {
        bool waived = a->units == AS_GIVEN && strcmp(stage->use, "table.variables") == 0 &&
                      strcmp(stage->settings[s].key, "units") == 0;
        settings[s] = waived ? (WfSetting){"units", "as_given"} : stage->settings[s];
    }
    settings[count] = (WfSetting){"data", .value = data};
    return wf_invoke(call, stage->use, settings);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfStage *stages = a->model->stages;
    for (size_t s = 0; s < a->model->count; s++) {
        const char *fault = fault_in(&stages[s]);
        if (fault)
            return wf_fail(call, "stage %zu of the model, '%s', %s", s + 1, stages[s].use, fault);
    }
    const void *input = a->data, *output = a->data, *variables = NULL;
    const WfResults *before = NULL, *last = NULL;
    for (size_t s = 0; s < a->model->count; s++) {
        if (before)
            wf_release(call, before);
        before = last;
        if (!variables && standardises(&stages[s]))
            wf_keep(call, variables = output);
        last = replay(call, a, &stages[s], input = output);
        output = last && last->count ? last->value[0] : NULL;
        if (!output || !(wf_type(output) & (WF_TABLE | WF_MATRIX | WF_CLASSES)))
            return wf_fail(call, "stage %zu of the model, '%s', gives neither a table nor classes",
                           s + 1, stages[s].use);
    }
    Results *r = results;
    for (size_t i = last ? last->count : 0; i-- > 0;)
        if (last->value[i] && wf_type(last->value[i]) == WF_CLASSES)
            r->classes = last->value[i];
    /* A stage that gives classes may also give them as a table, with more columns. */
    const void *table = r->classes ? wf_result(last, "table") : NULL;
    r->data = wf_convert(call, table ? table : output, WF_TABLE);
    r->input = wf_convert(call, input, WF_TABLE);
    r->variables = variables ? wf_convert(call, variables, WF_TABLE) : r->input;
    return true;
}

const WfOp model_apply = {
    .name = "model.apply",
    .revision = 2,
    .summary = "Passes a table through each stage of a model, fitting nothing anew.",
    .details = "Variables are matched by name, and one that the model needs must be there.",
    .example = "again: {use: model.apply, model: scaled.model, data: census}",
    WF_ARGS(Args, WF_PORT(Args, model, "The model."), WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, units,
                     "as_given lets what looks like counts into a model that was fitted to rates.",
                     WF_CHOICES("as_fitted", "as_given"))),
    WF_RESULTS(
        Results, WF_RESULT(Results, data, "What the last stage gives."),
        WF_RESULT(Results, classes, "The last stage's classes, if it has them.", WF_OPTIONAL),
        WF_RESULT(Results, input, "What entered the last stage."),
        WF_RESULT(Results, variables,
                  "What entered the first standardiser, or else the last stage.")),
    .run = run,
};
