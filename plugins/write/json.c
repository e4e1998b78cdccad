#include "model.h"
#include "rows.h"

typedef struct {
    const WfValue *value;
    int headings;
} Args;

static int gather(const char *bytes, size_t count, void *buffer)
{
    put_bytes(buffer, bytes, count);
    return 0;
}

/* Takes the reference. */
static void put_json(Buffer *buffer, json_t *json)
{
    if (!json || json_dump_callback(json, gather, buffer, JSON_ENCODE_ANY | JSON_INDENT(1)) != 0)
        wf_fail(buffer->call, "JSON cannot hold text that is not UTF-8");
    json_decref(json);
}

static void put_record(void *format, const WfTable *table, size_t position, Buffer *buffer)
{
    size_t row = table->keys->order[position];
    const Buffer *keys = format;
    if (position > 0)
        put_byte(buffer, ',');
    for (size_t j = 0; j < table->width; j++) {
        const WfColumn *column = &table->columns[j];
        put_bytes(buffer, keys[j].bytes, keys[j].length);
        if (column->numbers && isfinite(column->numbers[row]))
            put_number(buffer, column->numbers[row]);
        else if (column->text && column->text[row])
            put_json(buffer, json_string(column->text[row]));
        else
            put_string(buffer, "null");
    }
    put_byte(buffer, '}');
}

static bool run(WfCall *call, const void *args, void *results)
{
    (void)results;
    const Args *a = args;
    Buffer head = {call};
    if (wf_type(a->value) == WF_MODEL) {
        put_json(&head, model_as_json(call, (const WfModel *)a->value));
        if (head.length >= WF_LARGEST_MODEL)
            return wf_fail(call, "the model would take more than the limit of 256 MB");
        return write_rows((Rows){head, NULL, NULL, NULL, "\n"});
    }
    const WfTable *table = table_to_write(call, a->value, a->headings);
    if (!table)
        return false;
    Buffer *keys = WF_NEW(call, Buffer, table->width);
    for (size_t j = 0; j < table->width; j++) {
        keys[j].call = call;
        put_string(&keys[j], j ? ", " : "\n{");
        put_json(&keys[j], json_string(table->columns[j].name));
        put_string(&keys[j], ": ");
    }
    put_byte(&head, '[');
    return write_rows((Rows){head, table, put_record, keys, "\n]\n"});
}

const WfOp write_json = {
    .name = "write.json",
    .revision = 1,
    .summary = "Writes a table as a JSON list with one object a row, or saves a model.",
    .example = "model.json: scaled.model",
    WF_ARGS(Args, WF_PORT(Args, value, "What to write.", WF_ACCEPTS(WRITABLE | WF_MODEL)),
            HEADINGS(Args)),
    .run = run,
};
