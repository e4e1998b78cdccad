#include "gather.h"

typedef struct {
    const WfSimilarity *similarity;
    double above, within;
    int split;
} Args;

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    return !isnan(a->above) || !isnan(a->within) ||
           wf_fail(call, "give 'above' (a similarity) or 'within' (a distance)");
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Cut cut = {isnan(a->above) ? -INFINITY : a->above, isnan(a->within) ? INFINITY : a->within};
    Sample sample = sample_pairs(call, a->similarity);
    double links = 0;
    for (size_t p = 0; p < sample.count; p++)
        if (passes(cut, sample.distance[p], sample.weight[p]))
            links += all_pairs(a->similarity) / (double)sample.count;
    Kept kept = {0};
    return check_room(call, links, "tighten the cut-off") &&
           gather(call, a->similarity, cut, &kept) &&
           give_graph(call, a->similarity, graph_of(call, a->similarity, &kept, false), a->split,
                      results);
}

const WfOp threshold_cutoff = {
    .name = "threshold.cutoff",
    .revision = 1,
    .summary = "Keeps every link that is strong enough, or short enough, or both.",
    .details = "The links are first estimated from a sample, and refused if they would not fit.",
    .example = "close: {use: threshold.cutoff, similarity: similarity, within: 3, split: join}",
    WF_ARGS(Args, SIMILARITY_PORT,
            WF_PARAM(Args, above, "The least similarity to keep.", WF_OPTIONAL),
            WF_PARAM(Args, within, "The greatest distance to keep.", WF_OPTIONAL, WF_AT_LEAST(0)),
            SPLIT_KEY),
    GRAPH_RESULT,
    .check = check,
    .run = run,
};
