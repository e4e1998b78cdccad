#include <wardflow/plugin.h>

typedef struct {
    double power;
} Args;

static void inverse(const void *args, const WfPairs *pairs, double *weight)
{
    double power = ((const Args *)args)->power;
    for (size_t i = 0; i < pairs->count; i++)
        weight[i] = 1 / (power == 1 ? pairs->distance[i] : pow(pairs->distance[i], power));
}

const WfOp kernel_inverse = {
    .name = "kernel.inverse",
    .revision = 1,
    .summary = "Similarity as the inverse of distance.",
    .formula = "1 / d^power",
    .citation =
        "Barter and Gross (2019), Manifold cities: social variables of urban areas in the UK",
    .example = "steep: {use: kernel.inverse, distance: distance, power: 2}",
    WF_ARGS(Args, WF_PARAM(Args, power, "How steeply it falls.", WF_DEFAULT("1"), WF_ABOVE(0))),
    .kernel = inverse,
    .shape = WF_DECREASING,
};
