#include "json_text.h"

#include <jansson.h>

static int gather(const char *bytes, size_t count, void *buffer)
{
    put_bytes(buffer, bytes, count);
    return 0;
}

static void put_escaped(Buffer *buffer, const char *text)
{
    json_t *json = json_string(text);
    if (!json || json_dump_callback(json, gather, buffer, JSON_ENCODE_ANY) != 0)
        wf_fail(buffer->call, "JSON cannot hold text that is not UTF-8");
    json_decref(json);
}

void put_json_text(Buffer *buffer, const char *text)
{
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' && text[plain] != '\\')
        plain++;
    if (text[plain]) {
        put_escaped(buffer, text);
        return;
    }
    put_byte(buffer, '"');
    put_bytes(buffer, text, plain);
    put_byte(buffer, '"');
}

const Buffer *json_keys(WfCall *call, const WfTable *table)
{
    Buffer *keys = WF_NEW(call, Buffer, table->width);
    for (size_t j = 0; j < table->width; j++) {
        keys[j].call = call;
        put_string(&keys[j], j ? ", " : "{");
        put_json_text(&keys[j], table->columns[j].name);
        put_string(&keys[j], ": ");
    }
    return keys;
}

void put_json_object(Buffer *buffer, const Buffer *keys, const WfTable *table, size_t row)
{
    for (size_t j = 0; j < table->width; j++) {
        const WfColumn *column = &table->columns[j];
        put_bytes(buffer, keys[j].bytes, keys[j].length);
        if (column->numbers && isfinite(column->numbers[row]))
            put_number(buffer, column->numbers[row]);
        else if (column->text && column->text[row])
            put_json_text(buffer, column->text[row]);
        else
            put_string(buffer, "null");
    }
    put_byte(buffer, '}');
}
