#include "bandwidth.h"

static void exponential(const void *args, const WfPairs *pairs, double *weight)
{
    double bandwidth = ((const Width *)args)->bandwidth;
    for (size_t i = 0; i < pairs->count; i++) {
        double z = pairs->distance[i] / bandwidth;
        weight[i] = exp(-z);
    }
}

static bool prepare(WfCall *call, void *args, void *similarity)
{
    return choose_bandwidth(call, args, similarity, 8);
}

const WfOp kernel_exponential = {
    .name = "kernel.exponential",
    .revision = 1,
    .summary = "Similarity that falls by the same factor over each bandwidth.",
    .formula = "exp(-d / bandwidth)",
    .example = "falling: {use: kernel.exponential, distance: distance}",
    BANDWIDTH_KEY,
    .kernel = exponential,
    .shape = WF_DECREASING,
    .prepare = prepare,
};
