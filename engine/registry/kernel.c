/* A kernel computes nothing when its step runs: it appends itself to the distance's recipe. */
#include "registry/operation.h"

typedef struct {
    const WfDistance *distance;
} Keys;

typedef struct {
    const WfSimilarity *similarity;
} Results;

static bool run(WfCall *call, WfCall *own, void *args, const void *keys, void *results)
{
    const WfOp *op = wf_op(own);
    WfSimilarity *similarity =
        wf_similarity_new(call, ((const Keys *)keys)->distance, op->kernel, args, op->shape);
    wf_keep(similarity, own);
    ((Results *)results)->similarity = similarity;
    return !op->prepare || op->prepare(own, args, similarity);
}

const WfKind wf_kernel_kind = {
    .declaration = {WF_ARGS(Keys, WF_PORT(Keys, distance, "The distance between areas.")),
                    WF_RESULTS(Results, WF_RESULT(Results, similarity,
                                                  "The similarity of every pair, as a recipe."))},
    .run = run,
};
