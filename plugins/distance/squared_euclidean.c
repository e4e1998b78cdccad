#include "distance.h"

static bool run(WfCall *call, const void *args, void *results)
{
    WfDistance *distance = wf_distance_new(call, ((const Data *)args)->data);
    distance->power = 1;
    ((Results *)results)->distance = distance;
    return true;
}

const WfOp distance_squared_euclidean = {
    .name = "distance.squared_euclidean",
    .revision = 1,
    .summary = "The square of the straight-line distance.",
    .formula = "sum (x - y)^2",
    .example = "apart: {use: distance.squared_euclidean, data: scaled}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
