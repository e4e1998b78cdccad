/* Reads what write.json saves. The file may come from anyone, so nothing in it is trusted;
 * model.apply decides which operations a stage may name. */
#include <errno.h>
#include <glib.h>
#include <jansson.h>
#include <string.h>
#include <wardflow/plugin.h>

enum { VERSION = 1, MOST_STAGES = 1000 };

typedef struct {
    WfFile path;
} Args;

typedef struct {
    const WfModel *model;
} Results;

typedef struct {
    WfCall *call;
    const char *path;
    FILE *file;
    size_t bytes, stage;
} Reader;

static void *damaged(const Reader *r, const char *why)
{
    wf_fail(r->call, "%s: stage %zu of the model is damaged: %s", r->path, r->stage + 1, why);
    return NULL;
}

/* Borrowed from the document. With `gaps`, null is missing. */
static const char **read_texts(const Reader *r, const json_t *array, bool gaps)
{
    const char **texts = WF_NEW(r->call, const char *, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        texts[i] = json_string_value(json_array_get(array, i));
        if (!texts[i] && !(gaps && json_is_null(json_array_get(array, i))))
            return damaged(r, "a list of text holds something else");
    }
    return json_is_array(array) ? texts : damaged(r, "expected a list of text");
}

static const WfKeys *read_keys(const Reader *r, const char *name, const json_t *list,
                               const json_t *order)
{
    size_t count = json_array_size(list), repeated[2];
    const char **ids = read_texts(r, list, false);
    if (!ids || !wf_keys_sorted(r->call, name, count, ids, repeated))
        return damaged(r, "an id is repeated");
    const WfKeys *keys = wf_keys_new(r->call, name, count, ids);
    bool *placed = WF_NEW(r->call, bool, count);
    for (size_t p = 0; order && p < count; p++) {
        const json_t *item = json_array_get(order, p);
        double row = json_is_number(item) ? json_number_value(item) : -1;
        if (json_array_size(order) != count || row < 0 || row >= (double)count ||
            placed[(size_t)row])
            return damaged(r, "'order' must name each row once");
        placed[(size_t)row] = true;
        ((uint32_t *)keys->order)[p] = (uint32_t)row;
    }
    return keys;
}

static const WfColumn *read_column(const Reader *r, json_t *json, WfTable *table)
{
    WfColumn column = {0};
    const char *role = "plain";
    json_t *numbers = NULL, *text = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss s?s s?s s?o s?o}", "name", &column.name,
                       "label", &column.label, "role", &role, "numbers", &numbers, "text",
                       &text) != 0)
        return damaged(r, error.text);
    ptrdiff_t known = wf_texts_find(
        (WfTexts){4, (const char *[]){"plain", "embedding", "class", "statistic"}}, role);
    const json_t *cells = numbers ? numbers : text;
    if (known < 0 || (numbers && text) || !json_is_array(cells) ||
        json_array_size(cells) != table->rows)
        return damaged(r,
                       wf_format(r->call, "column '%s' needs a known role and one cell for each id",
                                 column.name));
    column.role = (WfRole)known;
    double *x = numbers ? WF_NEW(table, double, table->rows) : NULL;
    const char **words = numbers ? NULL : read_texts(r, text, true);
    if (!x && !words)
        return NULL;
    for (size_t i = 0; i < table->rows; i++) {
        const json_t *cell = json_array_get(cells, i);
        if (!x)
            words[i] = wf_text(table, words[i]);
        else if (json_is_number(cell) || json_is_null(cell))
            x[i] = json_is_null(cell) ? NAN : json_number_value(cell);
        else
            return damaged(r, wf_format(r->call, "column '%s' holds something that is not a number",
                                        column.name));
    }
    wf_keep(table, words);
    column.numbers = x;
    column.text = words;
    wf_table_add(table, column);
    return &table->columns[table->width - 1];
}

static const WfTable *read_stage_table(const Reader *r, json_t *json)
{
    const char *name = NULL;
    json_t *ids = NULL, *order = NULL, *columns = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{s?s so s?o so}", "id", &name, "ids", &ids,
                       "order", &order, "columns", &columns) != 0)
        return damaged(r, error.text);
    const WfKeys *keys = read_keys(r, name, ids, order);
    if (!keys || !json_is_array(columns))
        return damaged(r, "'columns' must be a list");
    WfTable *table = wf_table_new(r->call, keys);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < json_array_size(columns); j++) {
        const WfColumn *column = read_column(r, json_array_get(columns, j), table);
        if (!column || !g_hash_table_add(names, (void *)column->name))
            return damaged(r, "a column is repeated");
    }
    return table;
}

static const WfSetting *read_settings(const Reader *r, json_t *params, json_t *tables)
{
    if (!json_is_object(params) || !json_is_object(tables))
        return damaged(r, "'params' and 'tables' must be objects");
    WfSetting *settings = WF_NEW(r->call, WfSetting, json_object_size(params) + 1);
    size_t count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (params, key, value) {
        WfSetting setting = {key, json_string_value(value)};
        if (!setting.text)
            setting.items = (WfTexts){json_array_size(value), read_texts(r, value, false)};
        settings[count++] = setting;
    }
    json_object_foreach (tables, key, value) {
        if (!json_is_array(value))
            return damaged(r, "each of 'tables' must be a list");
        settings = wf_grow(r->call, settings, count + json_array_size(value) + 1, sizeof *settings);
        for (size_t t = 0; t < json_array_size(value) && !wf_failed(r->call); t++)
            settings[count++] =
                (WfSetting){key, .value = read_stage_table(r, json_array_get(value, t))};
    }
    settings[count] = (WfSetting){0};
    return wf_failed(r->call) ? NULL : settings;
}

static bool read_stages(Reader *r, const json_t *root, WfModel *model)
{
    const json_t *stages = json_object_get(root, "stages");
    double version = json_number_value(json_object_get(root, "wardflow_model"));
    if (version > VERSION)
        return wf_fail(r->call,
                       "%s is a model of version %g, but this wardflow reads up to %d; upgrade it",
                       r->path, version, VERSION);
    if (version != VERSION || !json_is_array(stages))
        return wf_fail(r->call, "%s is not a model that wardflow saved", r->path);
    if (json_array_size(stages) > MOST_STAGES)
        return wf_fail(r->call, "%s: a model may have at most 1,000 stages", r->path);
    for (; r->stage < json_array_size(stages) && !wf_failed(r->call); r->stage++) {
        WfStage stage = {0};
        json_t *params = NULL, *tables = NULL;
        json_error_t error;
        if (json_unpack_ex(json_array_get(stages, r->stage), &error, JSON_STRICT, "{ss so so}",
                           "use", &stage.use, "params", &params, "tables", &tables) != 0)
            return damaged(r, error.text) != NULL;
        stage.settings = read_settings(r, params, tables);
        wf_model_add(model, stage);
    }
    return !wf_failed(r->call);
}

static size_t next_bytes(void *buffer, size_t most, void *reader)
{
    Reader *r = reader;
    size_t count = fread(buffer, 1, most, r->file);
    r->bytes += count;
    return r->bytes > WF_LARGEST_MODEL ? 0 : count;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const char *path = ((const Args *)args)->path.path;
    Reader r = {call, path, fopen(path, "rb")};
    if (!r.file)
        return wf_fail(call, "cannot read %s: %s", path, strerror(errno));
    json_error_t error;
    json_t *root = json_load_callback(next_bytes, &r,
                                      JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    fclose(r.file);
    WfModel *model = wf_model_new(call);
    if (r.bytes > WF_LARGEST_MODEL)
        wf_fail(call, "%s is larger than the limit of 256 MB for a model", path);
    else if (!root)
        wf_fail(call, "%s:%d: not a saved model: %s", path, error.line, error.text);
    else
        read_stages(&r, root, model);
    json_decref(root);
    ((Results *)results)->model = model;
    return !wf_failed(call);
}

const WfOp read_model = {
    .name = "read.model",
    .revision = 1,
    .summary = "Reads a model that was saved as JSON.",
    .example = "saved: {use: read.model, path: city/model.json}\n"
               "replayed: {use: model.apply, model: saved, data: census}",
    WF_ARGS(Args, WF_PARAM(Args, path, "The file.")),
    WF_RESULTS(Results, WF_RESULT(Results, model, "The model.")),
    .run = run,
};
