#include "bandwidth.h"

static void gaussian(const void *args, const WfPairs *pairs, double *weight)
{
    double bandwidth = ((const Width *)args)->bandwidth;
    for (size_t i = 0; i < pairs->count; i++) {
        double z = pairs->distance[i] / bandwidth;
        weight[i] = exp(-0.5 * z * z);
    }
}

static bool prepare(WfCall *call, void *args, void *similarity)
{
    return choose_bandwidth(call, args, similarity, 4);
}

const WfOp kernel_gaussian = {
    .name = "kernel.gaussian",
    .revision = 1,
    .summary = "Similarity that falls off as a bell curve of distance.",
    .formula = "exp(-d^2 / (2 bandwidth^2))",
    .example = "falling: {use: kernel.gaussian, distance: distance, bandwidth: 3}",
    BANDWIDTH_KEY,
    .kernel = gaussian,
    .shape = WF_DECREASING,
    .prepare = prepare,
};
