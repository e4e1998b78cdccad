/* Reads what write.json saves. The file may come from anyone, so nothing in it is trusted;
 * model.apply decides which operations a stage may name. */
#include "json.h"
#include "sheet.h"
#include "source.h"

enum { VERSION = 1, MOST_STAGES = 1000 };

typedef struct {
    WfFile path;
} Args;

typedef struct {
    const WfModel *model;
} Results;

/* The position of an object's next key among the names, or -1. `seen` has a bit for each. */
static int take_member(Json *p, const char *const *names, unsigned *seen)
{
    Cell key = take_key(p);
    for (int n = 0; names[n]; n++) {
        if (cell_is(key, names[n]) && !(*seen >> n & 1)) {
            *seen |= 1U << n;
            return n;
        }
    }
    stop(p, wf_format(p->call, "the key '%s' is unknown or repeated", excerpt(p->call, key)));
    return -1;
}

static bool take_null(Json *p)
{
    bool found = peek(p) == 'n' && begins_with((Bytes){p->at, p->end}, "null");
    p->at += found ? strlen("null") : 0;
    return found;
}

static const char *take_text(Json *p, const void *owner)
{
    if (peek(p) && peek(p) != '"')
        stop(p, "expected text");
    Cell text = take_string(p);
    return wf_text_n(owner, text.begin, cell_length(text));
}

/* With `gaps`, null is missing. */
static WfTexts take_texts(Json *p, const void *owner, bool gaps)
{
    WfTexts texts = {0, WF_NEW(owner, const char *, 0)};
    for (bool more = enter(p, "[]"); more; more = next(p, "[]"))
        wf_texts_add(owner, &texts, gaps && take_null(p) ? NULL : take_text(p, owner));
    return texts;
}

/* Null is missing. */
static WfNumbers take_numbers(Json *p, const void *owner)
{
    size_t count = 0, room = 0;
    double *x = WF_NEW(owner, double, 0);
    for (bool more = enter(p, "[]"); more; more = next(p, "[]")) {
        if (count == room)
            x = wf_grow(owner, x, room = 2 * room + 8, sizeof *x);
        x[count++] = take_null(p) ? NAN : take_number(p, "a cell is not a number");
    }
    return (WfNumbers){count, x};
}

/* A table whose keys may be yet to come. */
typedef struct {
    const char *id;
    WfTexts ids;
    WfNumbers order;
    size_t width;
    WfColumn *columns;
    size_t *cells; /* in each column */
} Draft;

static WfRole take_role(Json *p)
{
    const char *roles[] = {"plain", "embedding", "class", "statistic"};
    ptrdiff_t role = wf_texts_find((WfTexts){G_N_ELEMENTS(roles), roles}, take_text(p, p->call));
    if (role < 0)
        stop(p, "a column's role is not known");
    return role < 0 ? WF_PLAIN : (WfRole)role;
}

static void take_column(Json *p, Draft *draft)
{
    enum { NAME, LABEL, ROLE, NUMBERS, TEXT };
    WfColumn column = {0};
    WfNumbers numbers = {0};
    WfTexts text = {0};
    unsigned seen = 0;
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        int key = take_member(p, WF_NAMES("name", "label", "role", "numbers", "text"), &seen);
        if (key == NAME || key == LABEL)
            *(key == NAME ? &column.name : &column.label) = take_text(p, draft);
        else if (key == ROLE)
            column.role = take_role(p);
        else if (key == NUMBERS)
            numbers = take_numbers(p, draft);
        else if (key == TEXT)
            text = take_texts(p, draft, true);
    }
    column.numbers = numbers.item;
    column.text = text.item;
    if (!column.name || !column.numbers == !column.text)
        stop(p, "a column needs a name, and numbers or text");
    draft->columns = wf_grow(draft, draft->columns, draft->width + 1, sizeof column);
    draft->cells = wf_grow(draft, draft->cells, draft->width + 1, sizeof *draft->cells);
    draft->cells[draft->width] = numbers.count + text.count;
    draft->columns[draft->width++] = column;
}

static const WfKeys *keys_of(Json *p, const Draft *draft)
{
    size_t count = draft->ids.count, repeated[2];
    if (!wf_keys_sorted(p->call, draft->id, count, draft->ids.item, repeated))
        stop(p, "an id is repeated");
    const WfKeys *keys = wf_keys_new(p->call, draft->id, count, draft->ids.item);
    bool *placed = WF_NEW(draft, bool, count);
    for (size_t i = 0; draft->order.item && i < count && !p->problem; i++) {
        double row = draft->order.count == count ? draft->order.item[i] : -1;
        if (!(row >= 0 && row < (double)count) || placed[(size_t)row])
            stop(p, "'order' must name each row once");
        else
            placed[((uint32_t *)keys->order)[i] = (uint32_t)row] = true;
    }
    return keys;
}

static const WfTable *table_of(Json *p, const Draft *draft)
{
    WfTable *table = wf_table_new(p->call, keys_of(p, draft));
    wf_keep(table, draft);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < draft->width; j++) {
        const char *name = draft->columns[j].name;
        if (draft->cells[j] != table->rows)
            stop(p, wf_format(p->call, "column '%s' needs one cell for each id", name));
        if (!g_hash_table_add(names, (void *)name))
            stop(p, wf_format(p->call, "column '%s' is repeated", name));
        wf_table_add(table, draft->columns[j]);
    }
    return table;
}

/* Unsound, or NULL, after a problem. */
static const WfTable *take_table(Json *p)
{
    enum { ID, IDS, ORDER, COLUMNS };
    Draft *draft = WF_NEW(p->call, Draft, 1);
    unsigned seen = 0;
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        int key = take_member(p, WF_NAMES("id", "ids", "order", "columns"), &seen);
        if (key == ID)
            draft->id = take_text(p, draft);
        else if (key == IDS)
            draft->ids = take_texts(p, p->call, false);
        else if (key == ORDER)
            draft->order = take_numbers(p, p->call);
        for (bool item = key == COLUMNS && enter(p, "[]"); item; item = next(p, "[]"))
            take_column(p, draft);
    }
    if (!(seen >> IDS & seen >> COLUMNS & 1))
        stop(p, "a table needs 'ids' and 'columns'");
    return p->problem ? NULL : table_of(p, draft);
}

typedef struct {
    size_t count;
    WfSetting *item; /* ends with {0} */
} Settings;

static void add_setting(WfCall *call, Settings *settings, WfSetting setting)
{
    settings->item = wf_grow(call, settings->item, settings->count + 2, sizeof setting);
    settings->item[settings->count++] = setting;
    settings->item[settings->count] = (WfSetting){0};
}

/* Parameters, or for each port a list of tables. */
static void take_settings(Json *p, bool ports, Settings *settings)
{
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        const char *key = take_text(p, p->call);
        expect(p, ':');
        if (ports)
            for (bool item = enter(p, "[]"); item; item = next(p, "[]"))
                add_setting(p->call, settings, (WfSetting){key, .value = take_table(p)});
        else if (peek(p) == '[')
            add_setting(p->call, settings,
                        (WfSetting){key, .items = take_texts(p, p->call, false)});
        else
            add_setting(p->call, settings, (WfSetting){key, take_text(p, p->call)});
    }
}

static void take_stage(Json *p, WfModel *model)
{
    enum { USE, PARAMS, TABLES, ALL = 7 };
    const char *use = NULL;
    Settings settings = {0};
    unsigned seen = 0;
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        int key = take_member(p, WF_NAMES("use", "params", "tables"), &seen);
        if (key == USE)
            use = take_text(p, p->call);
        else
            take_settings(p, key == TABLES, &settings);
    }
    if (seen != ALL)
        stop(p, "a stage needs 'use', 'params' and 'tables'");
    if (model->count == MOST_STAGES)
        stop(p, "a model may have at most 1,000 stages");
    wf_model_add(model, (WfStage){use, settings.item});
}

static bool take_model(Json *p, const char *path, WfModel *model)
{
    const Records text = {{p->at, p->end}};
    double version = 0;
    bool staged = false, is_object = peek(p) == '{';
    for (bool more = is_object && enter(p, "{}"); more; more = next(p, "{}")) {
        Cell key = take_key(p);
        if (cell_is(key, "wardflow_model")) {
            version = take_number(p, "the version is not a number");
        } else if (cell_is(key, "stages") && version <= VERSION && !staged) {
            for (bool item = enter(p, "[]"); item; item = next(p, "[]"))
                take_stage(p, model);
            staged = true;
        } else {
            take_value(p);
        }
    }
    if (is_object && (peek(p) || p->at < p->end))
        stop(p, "there is more after its end");
    if (version > VERSION)
        return wf_fail(p->call,
                       "%s is a model of version %g, but this wardflow reads up to %d; upgrade it",
                       path, version, VERSION);
    if (p->problem)
        return wf_fail(p->call, "%s:%zu: not a saved model, or a damaged one: %s", path,
                       line_of(&text, p->at), p->problem);
    return (version == VERSION && staged) ||
           wf_fail(p->call, "%s is not a model that wardflow saved", path);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const char *path = ((const Args *)args)->path.path;
    Source source;
    if (!source_load(call, path, &source))
        return false;
    WfModel *model = wf_model_new(call);
    ((Results *)results)->model = model;
    return decode_text(call, call, path, NULL, &source.bytes) &&
           take_model(&(Json){call, source.bytes.begin, source.bytes.end}, path, model);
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
