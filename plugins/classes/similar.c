#include <wardflow/plugin.h>

typedef struct {
    const WfMatrix *data;
    int count;
} Args;

typedef struct {
    const WfTable *similar;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfKeys *keys = a->data->keys;
    const WfNeighbours *near =
        wf_neighbours(call, wf_distance_new(call, a->data), (size_t)a->count);
    if (!near)
        return false;
    WfTable *table = wf_table_new(call, keys);
    for (size_t r = 0; r < (size_t)a->count; r++) {
        const char **id = wf_table_add_text(table, wf_format(call, "similar%zu", r + 1), WF_PLAIN);
        double *distance =
            wf_table_add_numbers(table, wf_format(call, "distance%zu", r + 1), WF_STATISTIC);
        for (size_t i = 0; i < table->rows; i++) {
            id[i] = keys->id[near->index[i * near->k + r]];
            distance[i] = near->distance[i * near->k + r];
        }
    }
    ((Results *)results)->similar = table;
    return true;
}

const WfOp classes_similar = {
    .name = "classes.similar",
    .revision = 1,
    .summary = "Each area's most similar areas, whatever their class.",
    .example = "peers: {use: classes.similar, data: scaled, count: 3}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PARAM(Args, count, "How many for each area.", WF_DEFAULT("5"), WF_AT_LEAST(1))),
    WF_RESULTS(Results,
               WF_RESULT(Results, similar, "Their ids and Euclidean distances, nearest first.")),
    .run = run,
};
