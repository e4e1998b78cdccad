#include <wardflow/plugin.h>

enum { STOP, KEEP };
enum { PAIRS_NAMED = 10, MOST_TRIED = 1 << 25 };

typedef struct {
    const WfSimilarity *similarity;
    int k, split;
} Args;

typedef struct {
    const WfGraph *graph;
} Results;

/* Identical areas are infinitely similar under 1/d: they take the smallest positive distance. */
static void mend_zero_distances(WfCall *call, const WfSimilarity *similarity,
                                const WfNeighbours *best, WfLink *links)
{
    double smallest = INFINITY;
    for (size_t e = 0; e < best->rows * best->k; e++)
        if (best->distance[e] > 0 && best->distance[e] < smallest)
            smallest = best->distance[e];
    WfTexts pairs = {0};
    for (size_t e = 0; e < best->rows * best->k && isfinite(smallest); e++) {
        WfLink *link = &links[e];
        if (best->distance[e] != 0 || !isinf(link->weight))
            continue;
        WfPairs pair = {1, &smallest, &link->from, &link->to, call, 0};
        similarity->kernel(similarity->args, &pair, &link->weight);
        if (link->from < link->to)
            wf_texts_add(call, &pairs,
                         wf_format(call, "%s = %s", similarity->keys->id[link->from],
                                   similarity->keys->id[link->to]));
    }
    if (pairs.count)
        wf_note(call, "identical areas were given the smallest positive distance, %g: %s", smallest,
                wf_list(call, pairs, PAIRS_NAMED));
}

static const WfGraph *link_strongest(WfCall *call, const WfSimilarity *similarity, size_t k)
{
    const WfNeighbours *best = wf_strongest(call, similarity, k);
    if (!best)
        return NULL;
    WfLink *links = WF_NEW(call, WfLink, best->rows * k);
    for (size_t e = 0; e < best->rows * k; e++)
        links[e] = (WfLink){(uint32_t)(e / k), best->index[e], best->weight[e]};
    mend_zero_distances(call, similarity, best, links);
    size_t count = 0;
    for (size_t e = 0; e < best->rows * k; e++) {
        if (!(links[e].weight >= 0 && isfinite(links[e].weight))) {
            wf_fail(call,
                    "the link between '%s' and '%s', at distance %g, has the weight %g; "
                    "weights must be finite and not negative",
                    similarity->keys->id[links[e].from], similarity->keys->id[links[e].to],
                    best->distance[e], links[e].weight);
            return NULL;
        }
        if (links[e].weight > 0)
            links[count++] = links[e];
    }
    if (count < best->rows * k)
        wf_note(call, "left out %s of weight 0", wf_counted(call, best->rows * k - count, "link"));
    return wf_graph_from_links(call, similarity->keys, links, count, false);
}

static const char *connecting_advice(WfCall *call, const WfSimilarity *similarity, size_t k)
{
    size_t n = similarity->keys->count, most = wf_min(n - 1, MOST_TRIED / n);
    while (k < most) {
        const WfNeighbours *best = wf_strongest(call, similarity, k = wf_min(4 * k, most));
        uint32_t *sets = wf_sets_new(call, n);
        for (size_t rank = 0, components = n; best && rank < k; rank++) {
            for (uint32_t i = 0; i < n; i++)
                components -= best->weight[i * k + rank] > 0 &&
                              wf_sets_join(sets, i, best->index[i * k + rank]);
            if (components == 1)
                return wf_format(call, "The smallest k that connects it is %zu", rank + 1);
        }
    }
    return wf_format(call, "No k up to %zu connects it", k);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfGraph *graph = link_strongest(call, a->similarity, (size_t)a->k);
    if (!graph)
        return false;
    const char *split = a->split == STOP ? wf_graph_describe_split(call, graph) : NULL;
    if (split)
        return wf_fail(call, "with k = %d the graph is split into %s. %s", a->k, split,
                       connecting_advice(call, a->similarity, (size_t)a->k));
    wf_finding(call, "%s joined by %s.", wf_counted(call, graph->rows, "area"),
               wf_counted(call, wf_graph_links(graph), "link"));
    ((Results *)results)->graph = graph;
    return true;
}

const WfOp threshold_top_k = {
    .name = "threshold.top_k",
    .revision = 1,
    .summary = "Keeps a link that is among the k strongest of either end.",
    .citation =
        "Barter and Gross (2019), Manifold cities: social variables of urban areas in the UK",
    .example = "denser: {use: threshold.top_k, similarity: similarity, k: 20}",
    WF_ARGS(
        Args, WF_PORT(Args, similarity, "The similarity of every pair."),
        WF_PARAM(Args, k, "Links that each area keeps.", WF_DEFAULT("10"), WF_AT_LEAST(1)),
        WF_PARAM(Args, split, "What to do if the graph is in pieces.", WF_CHOICES("stop", "keep"))),
    WF_RESULTS(Results, WF_RESULT(Results, graph, "The kept links.")),
    .run = run,
};
