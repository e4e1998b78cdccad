#include "json_text.h"
#include "model.h"

typedef struct {
    const WfValue *value;
    int headings;
} Args;

static void put_record(void *keys, const WfTable *table, size_t position, Buffer *buffer)
{
    put_string(buffer, position ? ",\n" : "\n");
    put_json_object(buffer, keys, table, table->keys->order[position]);
}

static bool run(WfCall *call, const void *args, void *)
{
    const Args *a = args;
    Buffer head = {call};
    if (wf_type(a->value) == WF_MODEL) {
        put_model(&head, (const WfModel *)a->value);
        return write_rows((Rows){head, NULL, NULL, NULL, "\n"});
    }
    const WfTable *table = table_to_write(call, a->value, a->headings);
    if (!table)
        return false;
    put_byte(&head, '[');
    return write_rows((Rows){head, table, put_record, (void *)json_keys(call, table), "\n]\n"});
}

const WfOp write_json = {
    .name = "write.json",
    .revision = 2,
    .summary = "Writes a table as a JSON list with one object a row, or saves a model.",
    .example = "model.json: scaled.model",
    WF_ARGS(Args, WF_PORT(Args, value, "What to write.", WF_ACCEPTS(WRITABLE | WF_MODEL)),
            HEADINGS(Args)),
    .run = run,
};
