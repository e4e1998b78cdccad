#include "distance.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return give_angular(place_rows(call, ((const Data *)args)->data, centred_on_unit_sphere, NULL),
                        results);
}

const WfOp distance_pearson = {
    .name = "distance.pearson",
    .revision = 1,
    .summary = "One minus the Pearson correlation between two areas' rows.",
    .formula = "1 - r(x, y)",
    .details = "kernel.linear turns it into the correlation itself.",
    .example = "apart: {use: distance.pearson, data: scaled}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
