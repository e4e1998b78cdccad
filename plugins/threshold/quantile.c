#include "gather.h"

typedef struct {
    const WfSimilarity *similarity;
    double quantile;
    int split;
} Args;

/* Gathers at least the wanted number of the strongest pairs, by a generous cut from a sample. */
static bool gather_enough(WfCall *call, const WfSimilarity *similarity, double wanted, Kept *kept)
{
    Sample sample = sample_pairs(call, similarity);
    const uint32_t *order = wf_order(call, sample.weight, sample.count);
    double each = all_pairs(similarity) / (double)sample.count, expected = wanted / each;
    for (size_t rank = (size_t)(expected + 4 * sqrt(expected)) + 4;; rank *= 4) {
        Cut cut = {rank < sample.count ? sample.weight[order[sample.count - rank]] : -INFINITY,
                   INFINITY};
        double links = 0;
        for (size_t p = 0; p < sample.count; p++)
            links += passes(cut, 0, sample.weight[p]) ? each : 0;
        if (!check_room(call, links, "raise the quantile") || !gather(call, similarity, cut, kept))
            return false;
        if ((double)kept->count >= wanted)
            return true;
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (a->similarity->keys->count < 2)
        return wf_fail(call, "links need at least 2 areas");
    double wanted = fmax(1, round((1 - a->quantile) * all_pairs(a->similarity)));
    Kept kept = {0};
    if (!gather_enough(call, a->similarity, wanted, &kept))
        return false;
    double *weight = WF_NEW(call, double, kept.count);
    for (size_t e = 0; e < kept.count; e++)
        weight[e] = isnan(kept.links[e].weight) ? INFINITY : kept.links[e].weight;
    Cut cut = {weight[wf_order(weight, weight, kept.count)[kept.count - (size_t)wanted]], INFINITY};
    wf_release(call, weight);
    size_t gathered = kept.count;
    kept.count = 0;
    for (size_t e = 0; e < gathered; e++)
        if (passes(cut, 0, kept.links[e].weight)) {
            kept.links[kept.count] = kept.links[e];
            kept.distance[kept.count++] = kept.distance[e];
        }
    wf_note(call, "kept the links with a similarity of at least %g", cut.above);
    return give_graph(call, a->similarity, graph_of(call, a->similarity, &kept, false), a->split,
                      results);
}

const WfOp threshold_quantile = {
    .name = "threshold.quantile",
    .revision = 1,
    .summary = "Keeps the strongest links of the whole table, above a quantile of all pairs.",
    .details = "Keeps the (1 - quantile) n (n - 1) / 2 strongest, rounded, and any that tie with "
               "the last. It is exact, and refused if the links would not fit.",
    .example =
        "top: {use: threshold.quantile, similarity: similarity, quantile: 0.95, split: largest}",
    WF_ARGS(Args, SIMILARITY_PORT,
            WF_PARAM(Args, quantile, "The share of all pairs to discard.", WF_AT_LEAST(0),
                     WF_AT_MOST(1)),
            SPLIT_KEY),
    GRAPH_RESULT,
    .run = run,
};
