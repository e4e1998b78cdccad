#include <wardflow/plugin.h>

enum { AREAS_NAMED = 10 };

typedef struct {
    int neighbour;
    const double *scale;
} Args;

static void local_gaussian(const void *args, const WfPairs *pairs, double *weight)
{
    const double *scale = ((const Args *)args)->scale;
    for (size_t i = 0; i < pairs->count; i++) {
        double d = pairs->distance[i];
        weight[i] = exp(-(d / scale[pairs->from[i]]) * (d / scale[pairs->to[i]]));
    }
}

static bool prepare(WfCall *call, void *args, void *subject)
{
    Args *a = args;
    WfSimilarity *similarity = subject;
    size_t n = similarity->keys->count, k = (size_t)a->neighbour;
    if (k >= n)
        return wf_fail(call, "there is no neighbour %zu among %s; lower 'neighbour'", k,
                       wf_counted(call, n, "area"));
    const WfNeighbours *near = wf_neighbours(call, similarity->distance, k);
    if (!near)
        return false;
    double *scale = WF_NEW(call, double, n), smallest = INFINITY;
    for (size_t i = 0; i < n; i++) {
        scale[i] = near->distance[i * k + k - 1];
        smallest = scale[i] > 0 ? fmin(smallest, scale[i]) : smallest;
    }
    wf_release(call, near);
    if (isinf(smallest))
        return wf_fail(call, "every area is identical to its neighbour %zu; raise 'neighbour'", k);
    WfTexts crowded = {0};
    for (size_t i = 0; i < n; i++)
        if (scale[i] == 0) {
            scale[i] = smallest;
            wf_texts_add(call, &crowded, similarity->keys->id[i]);
        }
    if (crowded.count)
        wf_note(call, "areas with %zu or more duplicates took the smallest positive scale, %g: %s",
                k, smallest, wf_list(call, crowded, AREAS_NAMED));
    similarity->scale = a->scale = scale;
    return true;
}

const WfOp kernel_local_gaussian = {
    .name = "kernel.local_gaussian",
    .revision = 1,
    .summary = "A bell curve whose width follows how crowded each area's surroundings are.",
    .formula = "exp(-d^2 / (s_i s_j)), with s an area's distance to its given neighbour",
    .citation = "Zelnik-Manor and Perona (2004), Self-tuning spectral clustering",
    .example = "local: {use: kernel.local_gaussian, distance: distance}",
    WF_ARGS(Args, WF_PARAM(Args, neighbour, "Which neighbour sets an area's scale.",
                           WF_DEFAULT("7"), WF_AT_LEAST(1))),
    .kernel = local_gaussian,
    .shape = WF_DECREASING,
    .prepare = prepare,
};
