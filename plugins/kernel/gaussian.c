#include <wardflow/plugin.h>

typedef struct {
    double bandwidth;
} Args;

static void gaussian(const void *args, const WfPairs *pairs, double *weight)
{
    const Args *a = args;
    for (size_t i = 0; i < pairs->count; i++) {
        double z = pairs->distance[i] / a->bandwidth;
        weight[i] = exp(-0.5 * z * z);
    }
}

const WfOp kernel_gaussian = {
    .name = "kernel.gaussian",
    .revision = 1,
    .summary = "Similarity that falls off as a bell curve of distance.",
    .formula = "exp(-d^2 / (2 bandwidth^2))",
    .example = "bell: {use: kernel.gaussian, distance: distance, bandwidth: 3}",
    WF_ARGS(Args, WF_PARAM(Args, bandwidth, "Width, in distance units.", WF_ABOVE(0))),
    .kernel = gaussian,
    .shape = WF_DECREASING,
};
