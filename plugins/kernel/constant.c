#include <wardflow/plugin.h>

static void constant(const void *, const WfPairs *pairs, double *weight)
{
    for (size_t i = 0; i < pairs->count; i++)
        weight[i] = 1;
}

const WfOp kernel_constant = {
    .name = "kernel.constant",
    .revision = 1,
    .summary = "Gives every link the weight 1, so that the nearest are kept and count alike.",
    .formula = "1",
    .example = "binary: {use: kernel.constant, distance: distance}",
    .kernel = constant,
    .shape = WF_DECREASING,
};
