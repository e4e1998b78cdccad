#include "weights.h"

typedef struct {
    const WfGraph *graph;
} Args;

typedef struct {
    const WfTable *summary, *areas;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const WfGraph *graph = ((const Args *)args)->graph;
    size_t n = graph->rows, links = wf_graph_links(graph), one_way = 0;
    if (n == 0)
        return wf_fail(call, "the weights have no areas");
    uint32_t *of = WF_NEW(call, uint32_t, n);
    size_t components = wf_graph_components(call, graph, of);
    WfTexts islands = {0};
    wf_graph_islands(call, graph, &islands);

    WfTable *areas = wf_table_new(call, graph->keys);
    double *neighbours = wf_table_add_numbers(areas, "neighbours", WF_PLAIN);
    double *component = wf_table_add_numbers(areas, "component", WF_CLASS);
    for (uint32_t i = 0; i < n; i++) {
        neighbours[i] = (double)(graph->start[i + 1] - graph->start[i]);
        component[i] = of[i] + 1;
        for (size_t e = graph->start[i]; graph->directed && e < graph->start[i + 1]; e++)
            one_way += wf_graph_weight(graph, graph->to[e], i) == 0;
    }
    links = graph->directed ? (links + one_way) / 2 : links;
    WfMoments degree = wf_moments(neighbours, n);
    const WfMeasured rows[] = {{"areas", (double)n},
                               {"links", (double)links},
                               {"one_way_links", (double)one_way},
                               {"islands", (double)islands.count},
                               {"components", (double)components},
                               {"fewest_neighbours", degree.min},
                               {"mean_neighbours", degree.mean},
                               {"most_neighbours", degree.max},
                               {0}};
    wf_finding(call, "The weights join %s by %s, in %s with %s.", wf_counted(call, n, "area"),
               wf_counted(call, links, "link"), wf_counted(call, components, "component"),
               wf_counted(call, islands.count, "island"));
    *(Results *)results = (Results){wf_table_of_measures(call, rows), areas};
    return true;
}

const WfOp weights_summary = {
    .name = "weights.summary",
    .revision = 1,
    .summary = "Counts the links, islands and components of spatial weights.",
    .example = "described: {use: weights.summary, graph: touching}",
    WF_ARGS(Args, WF_PORT(Args, graph, "The weights.")),
    WF_RESULTS(Results, WF_RESULT(Results, summary, "The counts. A linked pair counts once."),
               WF_RESULT(Results, areas, "Each area's number of neighbours, and its component.")),
    .run = run,
};
