#include "distance.h"

static bool run(WfCall *call, const void *args, void *results)
{
    ((Results *)results)->distance = wf_distance_new(call, ((const Data *)args)->data);
    return true;
}

const WfOp distance_euclidean = {
    .name = "distance.euclidean",
    .revision = 1,
    .summary = "The straight-line distance between areas' variables.",
    .formula = "sqrt(sum (x - y)^2)",
    .example = "apart: {use: distance.euclidean, data: scaled}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
