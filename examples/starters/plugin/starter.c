#include <wardflow/plugin.h>

typedef struct {
    double scale;
} Args;

/* Runs on many threads at once, a batch of pairs at a time. */
static void weigh(const void *args, const WfPairs *pairs, double *weight)
{
    const Args *a = args;
    for (size_t i = 0; i < pairs->count; i++)
        weight[i] = a->scale / (a->scale + pairs->distance[i]);
}

static const WfOp op = {
    .name = "kernel.starter",
    .revision = 1,
    .summary = "Similarity that halves at a given distance.",
    .formula = "scale / (scale + d)",
    WF_ARGS(Args, WF_PARAM(Args, scale, "The distance at which it is one half.", WF_DEFAULT("1"),
                           WF_ABOVE(0))),
    .kernel = weigh,
    .shape = WF_DECREASING, /* leave this out if it ever rises with distance */
};

WF_PLUGIN(&op);
