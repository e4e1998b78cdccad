#include "csv.h"

typedef struct {
    WfFiles path;
    const char *id;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfSetting *tables = WF_NEW(call, WfSetting, a->path.count + 1);
    for (size_t f = 0; f < a->path.count; f++) {
        const void *held = wf_alloc(call, 0, 0);
        Bytes bytes;
        if (!read_bytes(call, held, a->path.path[f], &bytes))
            return false;
        tables[f] = (WfSetting){"tables", .value = parse_csv(call, a->path.path[f], bytes, a->id)};
        if (!tables[f].value)
            return false;
        wf_release(call, held);
    }
    const WfTable *table = a->path.count == 1
                               ? tables[0].value
                               : wf_result(wf_invoke(call, "table.join", tables), "data");
    ((Results *)results)->data = table;
    return table != NULL;
}

const WfOp read_table = {
    .name = "read.table",
    .revision = 1,
    .summary = "Reads a table with one row an area.",
    .example = "again: {use: read.table, path: city/census.csv, id: area}",
    WF_ARGS(Args, WF_PARAM(Args, path, "The file, plain or gzipped. Several are joined by id."),
            WF_PARAM(Args, id, "The id column. By default, the first.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The table.")),
    .run = run,
};
