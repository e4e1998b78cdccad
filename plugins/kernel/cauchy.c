#include "bandwidth.h"

static void cauchy(const void *args, const WfPairs *pairs, double *weight)
{
    double bandwidth = ((const Width *)args)->bandwidth;
    for (size_t i = 0; i < pairs->count; i++) {
        double z = pairs->distance[i] / bandwidth;
        weight[i] = 1 / (1 + z * z);
    }
}

static bool prepare(WfCall *call, void *args, void *similarity)
{
    return choose_bandwidth(call, args, similarity, 50);
}

const WfOp kernel_cauchy = {
    .name = "kernel.cauchy",
    .revision = 1,
    .summary = "Similarity with a heavy tail, which keeps remote areas attached.",
    .formula = "1 / (1 + d^2 / bandwidth^2)",
    .example = "falling: {use: kernel.cauchy, distance: distance}",
    BANDWIDTH_KEY,
    .kernel = cauchy,
    .shape = WF_DECREASING,
    .prepare = prepare,
};
