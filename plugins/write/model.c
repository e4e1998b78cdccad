/* The saved form of a model. docs/writing.md describes it. */
#include "model.h"

static const char *const ROLES[] = {"plain", "embedding", "class", "statistic"};

static void append(WfCall *call, json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0)
        wf_fail(call, "the model holds a name that is not UTF-8, which cannot be saved");
}

static json_t *texts_as_json(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, texts[i] ? json_string_nocheck(texts[i]) : json_null());
    return array;
}

static json_t *numbers_as_json(WfCall *call, const WfColumn *column, size_t count)
{
    json_t *array = json_array();
    for (const double *x = column->numbers; x < column->numbers + count; x++) {
        if (isinf(*x))
            wf_fail(call, "the model's '%s' is infinite, which cannot be saved", column->name);
        json_array_append_new(array, isfinite(*x) ? json_real(*x) : json_null());
    }
    return array;
}

static json_t *table_as_json(WfCall *call, const WfTable *table)
{
    json_t *columns = json_array(), *order = json_array();
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++)
        append(call, columns,
               json_pack("{ss ss* ss* so}", "name", c->name, "label", c->label, "role",
                         c->role ? ROLES[c->role] : NULL, c->numbers ? "numbers" : "text",
                         c->numbers ? numbers_as_json(call, c, table->rows)
                                    : texts_as_json(c->text, table->rows)));
    bool reordered = false;
    for (size_t p = 0; p < table->rows; p++) {
        reordered |= table->keys->order[p] != p;
        json_array_append_new(order, json_integer(table->keys->order[p]));
    }
    json_t *json = json_pack("{ss* so sO* so}", "id", table->keys->name, "ids",
                             texts_as_json(table->keys->id, table->rows), "order",
                             reordered ? order : NULL, "columns", columns);
    json_decref(order);
    return json;
}

static json_t *stage_as_json(WfCall *call, const WfStage *stage)
{
    json_t *params = json_object(), *tables = json_object();
    for (const WfSetting *s = stage->settings; s->key; s++) {
        const WfTable *table = s->value ? wf_convert(call, s->value, WF_TABLE) : NULL;
        if (table && !json_object_get(tables, s->key))
            json_object_set_new(tables, s->key, json_array());
        if (table)
            append(call, json_object_get(tables, s->key), table_as_json(call, table));
        else if (s->text || s->items.count)
            json_object_set_new(params, s->key,
                                s->text ? json_string_nocheck(s->text)
                                        : texts_as_json(s->items.item, s->items.count));
    }
    return json_pack("{ss so so}", "use", stage->use, "params", params, "tables", tables);
}

json_t *model_as_json(WfCall *call, const WfModel *model)
{
    json_t *stages = json_array();
    for (size_t s = 0; s < model->count; s++)
        append(call, stages, stage_as_json(call, &model->stages[s]));
    return json_pack("{si so}", "wardflow_model", 1, "stages", stages);
}
