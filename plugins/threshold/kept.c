#include "threshold.h"

enum { PAIRS_NAMED = 10 };

void keep_pair(WfCall *call, Kept *kept, WfLink link, double distance)
{
    size_t at = kept->count++;
    if ((at & (at - 1)) == 0) {
        kept->links = wf_grow(call, kept->links, 2 * at + 1, sizeof link);
        kept->distance = wf_grow(call, kept->distance, 2 * at + 1, sizeof distance);
    }
    kept->links[at] = link;
    kept->distance[at] = distance;
}

void weigh_pairs(WfCall *call, const WfSimilarity *similarity, WfPairs pairs, double *distance,
                 double *weight)
{
    pairs.call = call;
    wf_distance_measure(similarity->distance, &pairs, distance);
    pairs.distance = distance;
    similarity->kernel(similarity->args, &pairs, weight);
}

typedef struct {
    WfCall *call;
    const WfSimilarity *similarity;
    double smallest; /* of the positive distances */
    WfTexts identical;
} Mending;

/* Identical areas are infinitely similar under 1/d: they take the smallest positive distance. */
static bool mend(Mending *m, uint32_t from, uint32_t to, double *weight)
{
    const char *const *id = m->similarity->keys->id;
    double distance = 0;
    WfPairs pair = {1, &m->smallest, &from, &to, m->call, 0};
    wf_distance_measure(m->similarity->distance, &pair, &distance);
    if (distance == 0 && isinf(*weight) && isinf(m->smallest))
        return wf_fail(m->call,
                       "every kept link joins identical areas, such as '%s' and '%s', which this "
                       "kernel cannot weigh; keep more links, or use kernel.constant",
                       id[from], id[to]);
    if (distance == 0 && isinf(*weight)) {
        m->similarity->kernel(m->similarity->args, &pair, weight);
        if (from < to)
            wf_texts_add(m->call, &m->identical, wf_format(m->call, "%s = %s", id[from], id[to]));
    }
    return (*weight >= 0 && isfinite(*weight)) ||
           wf_fail(m->call,
                   "the link between '%s' and '%s', at distance %g, has the weight %g; weights "
                   "must be finite and not negative, so change the kernel or keep fewer links",
                   id[from], id[to], distance, *weight);
}

const WfGraph *graph_of(WfCall *call, const WfSimilarity *similarity, const Kept *kept,
                        bool directed)
{
    Mending mending = {call, similarity, INFINITY};
    for (size_t e = 0; e < kept->count; e++)
        if (kept->distance[e] > 0 && kept->distance[e] < mending.smallest)
            mending.smallest = kept->distance[e];
    WfGraph *graph =
        wf_graph_from_links(call, similarity->keys, kept->links, kept->count, directed);
    size_t e = 0, at = 0;
    for (uint32_t i = 0; i < graph->rows; i++) {
        for (; e < graph->start[i + 1]; e++) {
            double weight = graph->weight[e];
            if (!(weight >= 0 && isfinite(weight)) && !mend(&mending, i, graph->to[e], &weight))
                return NULL;
            graph->to[at] = graph->to[e];
            graph->weight[at] = weight;
            at += weight > 0;
        }
        graph->start[i + 1] = at;
    }
    if (mending.identical.count)
        wf_note(call, "identical areas were given the smallest positive distance, %g: %s",
                mending.smallest, wf_list(call, mending.identical, PAIRS_NAMED));
    if (at < e)
        wf_note(call, "left out %s of weight 0",
                wf_counted(call, (e - at) / (directed ? 1 : 2), "link"));
    return graph;
}
