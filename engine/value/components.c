/* The connected pieces of a graph. */
#include <wardflow/graph.h>
#include <wardflow/maths.h>

enum { COMPONENTS_NAMED = 8, IDS_NAMED = 3 };

uint32_t *wf_sets_new(const void *owner, size_t count)
{
    uint32_t *sets = WF_NEW(owner, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        sets[i] = (uint32_t)i;
    return sets;
}

uint32_t wf_sets_find(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

bool wf_sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = wf_sets_find(sets, a);
    b = wf_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

size_t wf_graph_components(WfCall *call, const WfGraph *graph, uint32_t *component)
{
    uint32_t *sets = wf_sets_new(call, graph->rows), count = 0;
    /* Each row's first few links nearly always connect a graph of neighbours. */
    size_t apart = graph->rows;
    for (int all = 0; all < 2; all++)
        for (uint32_t i = 0; i < graph->rows && apart > 1; i++) {
            size_t first = graph->start[i], end = graph->start[i + 1];
            for (size_t e = first; e < (all ? end : wf_min(end, first + 2)); e++)
                if (!all || graph->directed || graph->to[e] < i)
                    apart -= wf_sets_join(sets, i, graph->to[e]);
        }
    for (uint32_t i = 0; i < graph->rows; i++) {
        uint32_t first = wf_sets_find(sets, i);
        component[i] = first == i ? count++ : component[first];
    }
    wf_release(call, sets);
    return count;
}

const char *wf_graph_describe_split(WfCall *call, const WfGraph *graph)
{
    uint32_t *component = WF_NEW(call, uint32_t, graph->rows);
    size_t count = wf_graph_components(call, graph, component);
    if (count <= 1)
        return NULL;
    double *negated_size = WF_NEW(call, double, count);
    for (size_t i = 0; i < graph->rows; i++)
        negated_size[component[i]]--;
    const uint32_t *largest_first = wf_order(call, negated_size, count);
    const char *text = wf_format(call, "%s:", wf_counted(call, count, "component"));
    for (size_t rank = 0; rank < wf_min(count, COMPONENTS_NAMED); rank++) {
        WfTexts ids = {0};
        for (size_t i = 0; i < graph->rows; i++)
            if (component[i] == largest_first[rank])
                wf_texts_add(call, &ids, graph->keys->id[i]);
        text = wf_format(call, "%s%s %s (%s)", text, rank ? ";" : "",
                         wf_counted(call, ids.count, "area"), wf_list(call, ids, IDS_NAMED));
    }
    return count > COMPONENTS_NAMED ? wf_format(call, "%s; and smaller ones", text) : text;
}
