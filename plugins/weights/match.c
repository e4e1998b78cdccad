#include "weights.h"

typedef struct {
    const WfGraph *graph;
    const WfTable *data;
    int unmatched;
} Args;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (!a->graph)
        return wf_fail(call,
                       "nothing says which areas adjoin; set boundaries to a file of "
                       "polygons, neighbours to a file of links, or coordinates to two columns");
    *(WfLinked *)results = wf_graph_match(call, a->graph, a->data, a->unmatched);
    return !wf_failed(call);
}

const WfOp weights_match = {
    .name = "weights.match",
    .revision = 1,
    .summary = "Gives weights and data the same areas, matched by id, and lists the rest.",
    .example = "matched: {use: weights.match, graph: touching, data: census}",
    WF_ARGS(Args,
            WF_PORT(Args, graph, "The weights. If no step has made any, it asks for them.",
                    WF_OPTIONAL),
            WF_PORT(Args, data, "The areas."), WF_UNMATCHED_KEY(Args)),
    WF_RESULTS(WfLinked, WF_RESULT(WfLinked, graph, "The links among the matched areas."),
               WF_RESULT(WfLinked, data, "Their rows, which are the graph's.")),
    .run = run,
};
