#include "weights.h"

enum { QUEEN, ROOK, BISHOP };

typedef struct {
    const WfShapes *shapes;
    int rule;
    double snap;
} Args;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfGraph *graph =
        find_contacts(call, a->shapes, a->snap, a->rule == QUEEN ? ANY_CONTACT : ANY_LENGTH, NULL);
    if (!graph)
        return false;
    for (size_t i = 0, e = 0, kept = 0; i < graph->rows; i++) {
        for (; e < graph->start[i + 1]; e++)
            if (a->rule == QUEEN || (graph->weight[e] > 0) == (a->rule == ROOK)) {
                graph->to[kept] = graph->to[e];
                graph->weight[kept++] = 1;
            }
        graph->start[i + 1] = kept;
    }
    ((GraphResult *)results)->graph = graph;
    return true;
}

const WfOp weights_contiguity = {
    .name = "weights.contiguity",
    .revision = 1,
    .summary = "Links the polygons whose boundaries touch.",
    .details = "Queen takes any contact, rook a shared length or an overlap, and bishop a contact "
               "at points alone. The polygons need share no vertex, and need not be valid.",
    .example = "rook: {use: weights.contiguity, shapes: boundaries, rule: rook}",
    WF_ARGS(Args, WF_PORT(Args, shapes, "The polygons."),
            WF_PARAM(Args, rule, "The contact that counts.", WF_CHOICES("queen", "rook", "bishop")),
            SNAP_PARAM(Args)),
    WF_RESULTS(GraphResult, WF_RESULT(GraphResult, graph, "Links of weight 1.")),
    .run = run,
};
