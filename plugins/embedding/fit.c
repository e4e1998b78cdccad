#include <wardflow/plugin.h>

typedef struct {
    const WfTable *reference, *vectors, *values, *denominators;
    const WfLaplacian *laplacian;
} Args;

typedef struct {
    const WfModel *model;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfSetting settings[5] = {{"reference", .value = a->reference},
                             {"vectors", .value = a->vectors}};
    WfSetting *next = settings + 2;
    if (a->denominators)
        *next++ = (WfSetting){"denominators", .value = a->denominators};
    /* Only a random walk's vectors are averages of their neighbours, as Nystrom's formula needs. */
    if (a->values && (!a->laplacian || a->laplacian->normalisation == WF_BY_ROWS))
        *next = (WfSetting){"values", .value = a->values};
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){"embedding.transfer", settings});
    ((Results *)results)->model = model;
    return true;
}

const WfOp embedding_fit = {
    .name = "embedding.fit",
    .revision = 1,
    .summary = "Packs a map into a model, which embedding.transfer can apply to other areas later.",
    .details =
        "The model holds every reference area's variables, so share it only as you would the data.",
    .example = "saved: {use: embedding.fit, reference: census, vectors: spectrum}",
    WF_ARGS(Args, WF_PORT(Args, reference, "The variables that the map was made from, unscaled."),
            WF_PORT(Args, vectors, "The map's vectors."),
            WF_PORT(Args, values, "Their eigenvalues, for the Nystrom extension.", WF_OPTIONAL),
            WF_PORT(Args, laplacian, "Their Laplacian, to check that the extension holds.",
                    WF_OPTIONAL),
            WF_PORT(Args, denominators, "Those that made the variables percentages.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, model, "The fitted map.")),
    .run = run,
};
