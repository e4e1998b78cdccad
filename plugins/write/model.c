/* The saved form of a model. docs/writing.md describes it. */
#include "model.h"

#include "json_text.h"

static const char *const ROLES[] = {"plain", "embedding", "class", "statistic"};

/* Every item ends with a comma, and this takes the last one back. */
static void end_with(Buffer *buffer, char bracket)
{
    buffer->length -= buffer->bytes[buffer->length - 1] == ',';
    put_byte(buffer, bracket);
    put_byte(buffer, ',');
}

static void put_key(Buffer *buffer, const char *before, const char *key)
{
    put_string(buffer, before);
    put_json_text(buffer, key);
    put_string(buffer, ": ");
}

static void put_text(Buffer *buffer, const char *text)
{
    if (text)
        put_json_text(buffer, text);
    put_string(buffer, text ? "," : "null,");
}

/* Nothing, if there is no text. */
static void put_member(Buffer *buffer, const char *before, const char *key, const char *text)
{
    if (!text)
        return;
    put_key(buffer, before, key);
    put_text(buffer, text);
}

static void put_texts(Buffer *buffer, const char *const *texts, size_t count)
{
    put_byte(buffer, '[');
    for (size_t i = 0; i < count; i++)
        put_text(buffer, texts[i]);
    end_with(buffer, ']');
}

static void put_numbers(Buffer *buffer, const WfColumn *column, size_t count)
{
    put_byte(buffer, '[');
    for (const double *x = column->numbers, *end = x + count; x < end;) {
        size_t run = 0;
        while (x + run < end && run < WF_NUMBERS_AT_ONCE && isfinite(x[run]))
            run++;
        if (run)
            put_run(buffer, x, run, ',');
        else if (isnan(*x))
            put_string(buffer, "null,");
        else
            wf_fail(buffer->call, "the model's '%s' is infinite, which cannot be saved",
                    column->name);
        x += wf_max(run, 1);
    }
    end_with(buffer, ']');
}

static void put_column(Buffer *buffer, const WfColumn *column, size_t rows)
{
    put_member(buffer, "\n    {", "name", column->name);
    put_member(buffer, " ", "label", column->label);
    put_member(buffer, " ", "role", column->role ? ROLES[column->role] : NULL);
    put_key(buffer, " ", column->numbers ? "numbers" : "text");
    if (column->numbers)
        put_numbers(buffer, column, rows);
    else
        put_texts(buffer, column->text, rows);
    end_with(buffer, '}');
}

/* Nothing, if the rows are written as they are held. */
static void put_order(Buffer *buffer, const WfKeys *keys)
{
    size_t same = 0;
    while (same < keys->count && keys->order[same] == same)
        same++;
    if (same == keys->count)
        return;
    put_string(buffer, "\n   \"order\": [");
    for (size_t p = 0; p < keys->count; p++) {
        put_number(buffer, keys->order[p]);
        put_byte(buffer, ',');
    }
    end_with(buffer, ']');
}

static void put_table(Buffer *buffer, const WfTable *table)
{
    put_string(buffer, "\n  {");
    put_member(buffer, "", "id", table->keys->name);
    put_key(buffer, table->keys->name ? " " : "", "ids");
    put_texts(buffer, table->keys->id, table->rows);
    put_order(buffer, table->keys);
    put_string(buffer, "\n   \"columns\": [");
    for (size_t j = 0; j < table->width; j++)
        put_column(buffer, &table->columns[j], table->rows);
    end_with(buffer, ']');
    end_with(buffer, '}');
}

/* A port's tables are listed together, at the first of them. */
static void put_port(Buffer *buffer, const WfSetting *settings, const WfSetting *port)
{
    for (const WfSetting *s = settings; s < port; s++)
        if (s->value && strcmp(s->key, port->key) == 0)
            return;
    put_key(buffer, "", port->key);
    put_byte(buffer, '[');
    for (const WfSetting *s = port; s->key; s++) {
        bool listed = s->value && strcmp(s->key, port->key) == 0;
        const WfTable *table = listed ? wf_convert(buffer->call, s->value, WF_TABLE) : NULL;
        if (table)
            put_table(buffer, table);
    }
    end_with(buffer, ']');
}

static void put_stage(Buffer *buffer, const WfStage *stage)
{
    put_member(buffer, "\n {", "use", stage->use);
    put_string(buffer, " \"params\": {");
    for (const WfSetting *s = stage->settings; s->key; s++) {
        put_member(buffer, "", s->key, s->text);
        if (!s->text && s->items.count) {
            put_key(buffer, "", s->key);
            put_texts(buffer, s->items.item, s->items.count);
        }
    }
    end_with(buffer, '}');
    put_string(buffer, " \"tables\": {");
    for (const WfSetting *s = stage->settings; s->key; s++)
        if (s->value)
            put_port(buffer, stage->settings, s);
    end_with(buffer, '}');
    end_with(buffer, '}');
}

void put_model(Buffer *buffer, const WfModel *model)
{
    put_string(buffer, "{\"wardflow_model\": 1, \"stages\": [");
    for (size_t s = 0; s < model->count; s++)
        put_stage(buffer, &model->stages[s]);
    end_with(buffer, ']');
    buffer->bytes[buffer->length - 1] = '}';
}
