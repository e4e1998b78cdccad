#include <wardflow/plugin.h>

typedef struct {
    const WfTable *data;
    int size, seed;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->data->rows, size = wf_min((size_t)a->size, n), taken = 0;
    if (size < (size_t)a->size)
        wf_note(call, "the sample is all %s", wf_counted(call, n, "area"));
    uint32_t *rows = WF_NEW(call, uint32_t, size);
    WfRandom random = wf_random(call, a->seed, 0);
    for (uint32_t i = 0; taken < size; i++)
        if (wf_random_below(&random, n - i) < size - taken)
            rows[taken++] = i;
    ((Results *)results)->data = wf_table_subset(call, a->data, size, rows);
    return true;
}

const WfOp table_sample = {
    .name = "table.sample",
    .revision = 1,
    .summary = "A simple random sample of the areas.",
    .example = "some: {use: table.sample, data: census, size: 100}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, size, "How many areas.", WF_AT_LEAST(1)),
            WF_PARAM(Args, seed, "Fixes the sample.", WF_DEFAULT("1"))),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The areas drawn.")),
    .run = run,
};
