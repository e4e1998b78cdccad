#include "distance.h"

static bool run(WfCall *call, const void *args, void *results)
{
    return give_angular(place_rows(call, ((const Data *)args)->data, on_unit_sphere, NULL),
                        results);
}

const WfOp distance_cosine = {
    .name = "distance.cosine",
    .revision = 1,
    .summary = "One minus the cosine of the angle between two areas' rows.",
    .formula = "1 - sum x y / sqrt(sum x^2 sum y^2)",
    .details = "kernel.linear turns it into the cosine similarity.",
    .example = "apart: {use: distance.cosine, data: census}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
