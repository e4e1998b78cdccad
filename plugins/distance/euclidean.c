#include <wardflow/plugin.h>

typedef struct {
    const WfMatrix *data;
} Args;

typedef struct {
    const WfDistance *distance;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    ((Results *)results)->distance = wf_distance_new(call, ((const Args *)args)->data);
    return true;
}

const WfOp distance_euclidean = {
    .name = "distance.euclidean",
    .revision = 1,
    .summary = "The straight-line distance between areas' variables.",
    .formula = "sqrt(sum (x - y)^2)",
    .example = "apart: {use: distance.euclidean, data: scaled}",
    WF_ARGS(Args, WF_PORT(Args, data, "One row an area.")),
    WF_RESULTS(Results, WF_RESULT(Results, distance, "The distance of every pair, as a recipe.")),
    .run = run,
};
