#include "threshold.h"

enum { UNION, MUTUAL, MEAN, NONE };
enum { FIRST_TRIED = 10, MOST_TRIED = 1 << 24, MOST_K_TRIED = 1000 };

enum {
    ONE_WAY_BYTES = 64,
    TWO_WAY_BYTES = 80
}; /* the least for a link, while the graph is built */

typedef struct {
    const WfSimilarity *similarity;
    int k, symmetry, split;
} Args;

/* A link that only one end chose keeps this share of its weight. */
static const WfGraph *symmetrise(WfCall *call, const WfGraph *chosen, double share)
{
    WfLink *links = WF_NEW(call, WfLink, chosen->start[chosen->rows]);
    size_t count = 0;
    for (uint32_t i = 0; i < chosen->rows; i++)
        for (size_t e = chosen->start[i]; e < chosen->start[i + 1]; e++) {
            bool both = wf_graph_weight(chosen, chosen->to[e], i) > 0;
            double weight = chosen->weight[e] * (both ? 1 : share);
            if (weight > 0)
                links[count++] = (WfLink){i, chosen->to[e], weight};
        }
    return wf_graph_from_links(call, chosen->keys, links, count, false);
}

static const WfGraph *link_strongest(WfCall *call, const Args *a, size_t k)
{
    double n = (double)a->similarity->keys->count;
    if ((double)k < n)
        wf_memory_require(n * (double)k * (a->symmetry == UNION ? TWO_WAY_BYTES : ONE_WAY_BYTES));
    const WfNeighbours *best = wf_strongest(call, a->similarity, k);
    if (!best)
        return NULL;
    Kept kept = {best->rows * k, WF_NEW(best, WfLink, best->rows * k), best->distance};
    for (size_t e = 0; e < kept.count; e++)
        kept.links[e] = (WfLink){(uint32_t)(e / k), best->index[e], best->weight[e]};
    const WfGraph *graph = graph_of(call, a->similarity, &kept, a->symmetry != UNION);
    wf_release(call, best);
    return !graph || a->symmetry == UNION || a->symmetry == NONE
               ? graph
               : symmetrise(call, graph, a->symmetry == MEAN ? 0.5 : 0);
}

/* Adds every area's first link, then its second, and so on. 0 if that does not connect them. */
static size_t connecting_rank(const WfNeighbours *best, bool mutual)
{
    size_t n = best->rows, k = best->k, components = n;
    uint32_t *sets = wf_sets_new(best, n);
    for (size_t rank = 0; rank < k; rank++) {
        for (uint32_t i = 0; i < n; i++) {
            uint32_t j = best->index[i * k + rank];
            if (!(best->weight[i * k + rank] > 0) || wf_sets_find(sets, i) == wf_sets_find(sets, j))
                continue;
            bool linked = !mutual;
            for (size_t back = 0; back <= rank && !linked; back++)
                linked = best->index[j * k + back] == i;
            components -= linked && wf_sets_join(sets, i, j);
        }
        if (components == 1)
            return rank + 1;
    }
    return 0;
}

static size_t most_tried(size_t areas)
{
    return wf_max(1, wf_min(wf_min(areas - 1, MOST_K_TRIED), MOST_TRIED / areas));
}

/* The smallest k that connects the graph, trying from `k` up; 0 if none does. */
static size_t connecting_k(WfCall *call, const Args *a, size_t k)
{
    for (size_t most = most_tried(a->similarity->keys->count);; k *= 4) {
        const WfNeighbours *best = wf_strongest(call, a->similarity, wf_min(k, most));
        size_t rank = best ? connecting_rank(best, a->symmetry == MUTUAL) : 0;
        bool hopeless = !best || k >= most;
        for (size_t i = 0; !hopeless && i < best->rows; i++)
            hopeless = !(best->weight[i * best->k] > 0);
        wf_release(call, best);
        if (rank || hopeless)
            return rank;
    }
}

static const char *advice(WfCall *call, const Args *a, size_t connecting)
{
    return connecting
               ? wf_format(call, "The smallest k that connects it is %zu, which k: auto would take",
                           connecting)
               : wf_format(call,
                           "No k up to %zu connects it; set 'split' to join or largest, or widen "
                           "the kernel if weights are 0",
                           most_tried(a->similarity->keys->count));
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t k = a->k ? (size_t)a->k : connecting_k(call, a, FIRST_TRIED);
    if (k == 0)
        return wf_failed(call) ? false
                               : wf_fail(call, "the graph is split. %s", advice(call, a, 0));
    if (a->k == 0)
        wf_note(call, "took k = %zu, the smallest that connects the graph", k);
    const WfGraph *graph = link_strongest(call, a, k);
    const char *pieces =
        graph && a->split == SPLIT_STOP ? wf_graph_describe_split(call, graph) : NULL;
    if (pieces)
        return wf_fail(call, "with k = %zu the graph is split into %s. %s", k, pieces,
                       advice(call, a, connecting_k(call, a, 4 * k)));
    return give_graph(call, a->similarity, graph, a->split == SPLIT_STOP ? SPLIT_KEEP : a->split,
                      results);
}

const WfOp threshold_top_k = {
    .name = "threshold.top_k",
    .revision = 1,
    .summary = "Keeps each area's k strongest links.",
    .details = "Ties go to the nearer area, then to the smaller id.",
    .citation =
        "Barter and Gross (2019), Manifold cities: social variables of urban areas in the UK",
    .example = "denser: {use: threshold.top_k, similarity: similarity, k: 20, symmetry: mean}",
    WF_ARGS(Args, SIMILARITY_PORT,
            WF_PARAM(Args, k,
                     "Links that each area keeps. auto is the fewest that connect them all.",
                     WF_DEFAULT("10"), WF_OR_WORD("auto"), WF_AT_LEAST(1)),
            WF_PARAM(Args, symmetry,
                     "A link that only one end chose is kept (union), dropped (mutual), halved "
                     "(mean) or kept one way (none).",
                     WF_CHOICES("union", "mutual", "mean", "none")),
            SPLIT_KEY),
    GRAPH_RESULT,
    .run = run,
};
