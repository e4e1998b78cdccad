#include <wardflow/plugin.h>

typedef struct {
    WfValues models;
} Args;

typedef struct {
    const WfModel *model;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfModel *chain = wf_model_new(call);
    for (size_t m = 0; m < a->models.count; m++) {
        const WfModel *model = a->models.item[m];
        for (size_t s = 0; s < model->count; s++)
            wf_model_add(chain, model->stages[s]);
    }
    ((Results *)results)->model = chain;
    return true;
}

const WfOp model_chain = {
    .name = "model.chain",
    .revision = 1,
    .summary = "Makes one model of several, to be applied one after another.",
    .example = "unit: {use: standardise.range, data: scaled}\n"
               "both: {use: model.chain, models: [scaled.model, unit.model]}",
    WF_ARGS(Args, WF_PORT(Args, models, "The models, in the order they were fitted.",
                          WF_ACCEPTS(WF_MODEL))),
    WF_RESULTS(Results, WF_RESULT(Results, model, "All of their stages.")),
    .run = run,
};
