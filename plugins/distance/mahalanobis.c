#include "distance.h"

static bool run(WfCall *call, const void *args, void *results)
{
    const WfResults *pca = wf_invoke(call, "embedding.pca",
                                     WF_SETTINGS({"data", .value = ((const Data *)args)->data},
                                                 {"count", "all"}, {"whiten", "true"}));
    const WfMatrix *points = pca ? wf_convert(call, wf_result(pca, "vectors"), WF_MATRIX) : NULL;
    if (!points)
        return false;
    ((Results *)results)->distance = wf_distance_new(call, points);
    return true;
}

const WfOp distance_mahalanobis = {
    .name = "distance.mahalanobis",
    .revision = 1,
    .summary = "The Euclidean distance once the variables' correlations are taken out.",
    .formula = "sqrt((x - y)' C^+ (x - y)), with C the covariance, dividing by n",
    .details = "Totals and repeated columns make C singular, so its pseudo-inverse is used.",
    .example = "apart: {use: distance.mahalanobis, data: scaled}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
