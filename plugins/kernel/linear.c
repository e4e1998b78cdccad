#include <wardflow/plugin.h>

typedef struct {
    double bandwidth;
} Args;

static void linear(const void *args, const WfPairs *pairs, double *weight)
{
    double bandwidth = ((const Args *)args)->bandwidth;
    for (size_t i = 0; i < pairs->count; i++)
        weight[i] = 1 - pairs->distance[i] / bandwidth;
}

const WfOp kernel_linear = {
    .name = "kernel.linear",
    .revision = 1,
    .summary = "One minus the distance: the correlation or cosine behind such a distance.",
    .details = "It is negative beyond the bandwidth, and keeping such a link is an error.",
    .formula = "1 - d / bandwidth",
    .example = "sloping: {use: kernel.linear, distance: distance, bandwidth: 30}",
    WF_ARGS(Args, WF_PARAM(Args, bandwidth, "Where it reaches 0.", WF_DEFAULT("1"), WF_ABOVE(0))),
    .kernel = linear,
    .shape = WF_DECREASING,
};
