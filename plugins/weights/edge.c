#include "weights.h"

typedef struct {
    const WfShapes *shapes;
    const WfTable *study;
    double above, snap;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfKeys *keys = a->study ? a->study->keys : a->shapes->keys;
    const uint32_t *row = wf_keys_require(call, keys, a->shapes->keys, "the boundaries");
    const uint32_t *inside = wf_keys_match(call, a->shapes->keys, keys);
    double *perimeter = WF_NEW(call, double, a->shapes->rows);
    const WfGraph *borders =
        row ? find_contacts(call, a->shapes, a->snap, WHOLE_LENGTH, perimeter) : NULL;
    if (!borders)
        return false;
    WfTable *table = wf_table_new(call, keys);
    const char **edge = wf_table_add_text(table, "edge", WF_CLASS);
    double *exposed = wf_table_add_numbers(table, "exposed", WF_STATISTIC);
    size_t count = 0;
    for (size_t i = 0; i < keys->count; i++) {
        double shared = 0;
        for (size_t e = borders->start[row[i]]; e < borders->start[row[i] + 1]; e++)
            shared += inside[borders->to[e]] == WF_NO_ROW ? 0 : borders->weight[e];
        exposed[i] = fmax(0, 1 - shared / perimeter[row[i]]);
        edge[i] = exposed[i] > a->above ? "edge" : "interior";
        count += exposed[i] > a->above;
    }
    wf_finding(call, "On the edge of the study region: %s of %s.", wf_count(call, count),
               wf_counted(call, keys->count, "area"));
    ((Results *)results)->data = table;
    return true;
}

const WfOp weights_edge = {
    .name = "weights.edge",
    .revision = 1,
    .summary = "Flags the areas on the edge of the study region, which may lack neighbours.",
    .formula = "exposed = 1 - boundary shared with other areas of the study / perimeter",
    .example = "edge: {use: weights.edge, shapes: boundaries}",
    WF_ARGS(Args, WF_PORT(Args, shapes, "The polygons."),
            WF_PORT(Args, study, "The areas of the study region. By default, all.", WF_OPTIONAL),
            WF_PARAM(Args, above, "An area is on the edge if more than this share is exposed.",
                     WF_DEFAULT("0.01"), WF_AT_LEAST(0), WF_AT_MOST(1)),
            SNAP_PARAM(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The columns edge and exposed.")),
    .run = run,
};
