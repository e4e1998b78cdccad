/* One function for each type both writes and reads it, so the two cannot drift apart. When reading,
 * `in` is a blank value, and each code_ call returns what was read instead of what it was given. */
#include "value/serialise.h"

#include <string.h>
#include <wardflow/op.h>

#include "value/pairs.h"

/* The analyser cannot see that only a reader is given blank values. */
/* NOLINTBEGIN(clang-analyzer-core.NullDereference, clang-analyzer-core.NonNullParamChecker) */

typedef struct {
    WfCall *reading;
    const char *bytes;
    size_t at, size;
    bool broken;
    WfSink *sink;
    void *context;
} Codec;

static void code_bytes(Codec *c, const void *bytes, size_t size)
{
    c->broken |= c->reading && size > c->size - c->at;
    if (c->broken || size == 0)
        return;
    if (c->reading)
        memcpy((void *)bytes, c->bytes + c->at, size);
    else if (c->sink)
        c->sink(c->context, bytes, size);
    c->at += size;
}

#define CODE_ARRAY(c, array, count) code_bytes(c, array, (count) * sizeof *(array))

static size_t code_below(Codec *c, size_t number, size_t bound)
{
    code_bytes(c, &number, sizeof number);
    c->broken |= number >= bound;
    return c->broken ? 0 : number;
}

/* A count of things that take at least `each` bytes, so it cannot ask for more than is there. */
static size_t code_count(Codec *c, size_t count, size_t each)
{
    return code_below(c, count, c->reading ? (c->size - c->at) / wf_max(each, 1) + 1 : SIZE_MAX);
}

static const char *code_text(Codec *c, const void *owner, const char *text, bool optional)
{
    char present = (char)(text != NULL);
    if (optional)
        code_bytes(c, &present, 1);
    if (optional && !present)
        return NULL;
    if (!c->reading) {
        code_bytes(c, text, text ? strlen(text) + 1 : 0);
        return text;
    }
    const char *begin = c->bytes + c->at, *end = memchr(begin, '\0', c->size - c->at);
    c->broken |= !end;
    if (c->broken)
        return "";
    c->at = (size_t)(end + 1 - c->bytes);
    return owner ? wf_text(owner, begin) : begin;
}

static void code_texts(Codec *c, const void *owner, const char *const *texts, size_t count,
                       bool optional)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = code_text(c, owner, texts[i], optional);
        if (c->reading)
            ((const char **)texts)[i] = text;
    }
}

/* Each must be below bound, or UINT32_MAX if `gaps`. */
static void code_indices(Codec *c, const uint32_t *indices, size_t count, size_t bound, bool gaps)
{
    CODE_ARRAY(c, indices, count);
    for (size_t i = 0; c->reading && i < count; i++)
        c->broken |= indices[i] >= bound && !(gaps && indices[i] == UINT32_MAX);
}

static void code_starts(Codec *c, const size_t *start, size_t count, size_t total)
{
    CODE_ARRAY(c, start, count + 1);
    for (size_t i = 0; c->reading && i <= count; i++)
        c->broken |= start[i] > (i < count ? start[i + 1] : total);
}

static const WfKeys *code_keys(Codec *c, const WfKeys *keys)
{
    size_t count = code_count(c, keys ? keys->count : 0, 5);
    const char *name = code_text(c, NULL, keys ? keys->name : NULL, true);
    const char *const *ids = keys ? keys->id : WF_NEW(c->reading, const char *, count);
    code_texts(c, NULL, ids, count, false);
    keys = keys ? keys : wf_keys_new(c->reading, name, count, ids);
    code_indices(c, keys->order, count, count, false);
    return keys;
}

static WfColumn code_heading(Codec *c, const void *owner, const WfColumn *in)
{
    WfColumn column = *in;
    column.name = code_text(c, owner, in->name, false);
    column.label = code_text(c, owner, in->label, true);
    column.role = (WfRole)code_below(c, in->role, WF_STATISTIC + 1);
    return column;
}

static const WfTable *code_table(Codec *c, const WfTable *in)
{
    const WfKeys *keys = code_keys(c, in->keys);
    WfTable *out = c->reading ? wf_table_new(c->reading, keys) : (WfTable *)in;
    size_t rows = keys->count, width = code_count(c, in->width, rows + 16);
    for (size_t j = 0; j < width && !c->broken; j++) {
        WfColumn column = code_heading(c, NULL, c->reading ? &(WfColumn){0} : &in->columns[j]);
        bool numbers = code_below(c, column.numbers != NULL, 2);
        if (c->reading) {
            column.numbers = numbers ? WF_NEW(out, double, rows) : NULL;
            column.text = numbers ? NULL : WF_NEW(out, const char *, rows);
            wf_table_add(out, column);
        }
        if (numbers)
            CODE_ARRAY(c, column.numbers, rows);
        else
            code_texts(c, out, column.text, rows, true);
    }
    return out;
}

static const WfMatrix *code_matrix(Codec *c, const WfMatrix *in)
{
    const WfKeys *keys = code_keys(c, in->keys);
    size_t width = code_count(c, in->width, 8 * keys->count + 8);
    const WfMatrix *out = c->reading ? wf_matrix_new(c->reading, keys, width, NULL) : in;
    for (size_t j = 0; j < width; j++) {
        WfColumn column = code_heading(c, out, &out->columns[j]);
        if (c->reading)
            out->columns[j] = column;
    }
    CODE_ARRAY(c, out->cells, keys->count * width);
    return out;
}

static const WfGraph *code_graph(Codec *c, const WfGraph *in)
{
    const WfKeys *keys = code_keys(c, in->keys);
    size_t entries = code_count(c, in->start ? in->start[in->rows] : 0, 12);
    bool directed = code_below(c, in->directed, 2);
    const WfGraph *out = c->reading ? wf_graph_new(c->reading, keys, entries, directed) : in;
    code_starts(c, out->start, keys->count, entries);
    code_indices(c, out->to, entries, keys->count, false);
    CODE_ARRAY(c, out->weight, entries);
    return out;
}

static const WfTree *code_tree(Codec *c, const WfTree *in)
{
    const WfKeys *keys = code_keys(c, in->keys);
    size_t leaves = code_below(c, in->leaves, UINT32_MAX);
    size_t count = code_count(c, in->count, sizeof(WfMerge));
    const WfTree *out = c->reading ? wf_tree_new(c->reading, keys, leaves, count) : in;
    code_indices(c, out->leaf, keys->count, leaves, true);
    CODE_ARRAY(c, out->merges, count);
    return out;
}

static const WfClasses *code_classes(Codec *c, const WfClasses *in)
{
    const WfKeys *keys = code_keys(c, in->keys);
    WfClasses *out = c->reading ? wf_classes_new(c->reading, keys) : (WfClasses *)in;
    size_t depth = code_count(c, in->depth, 4 * keys->count + 8);
    for (size_t l = 0; l < depth && !c->broken; l++) {
        const WfLevel *level = c->reading ? &(WfLevel){0} : &in->levels[l];
        const char *name = code_text(c, NULL, level->name, false);
        size_t count = code_count(c, level->count, 2);
        level = c->reading ? wf_classes_add_level(out, name, count) : level;
        code_texts(c, out, level->code, count, false);
        code_texts(c, out, level->name_of, count, true);
        code_indices(c, level->of, keys->count, count, true);
    }
    return out;
}

static const WfShapes *code_shapes(Codec *c, const WfShapes *in)
{
    const WfTable *attributes = code_table(c, in->attributes ? in->attributes : &(WfTable){0});
    size_t rings = code_count(c, in->first_ring ? in->first_ring[in->rows] : 0, 9);
    size_t points = code_count(c, in->first_point ? in->first_point[rings] : 0, sizeof(WfPoint));
    WfShapes *out =
        c->reading ? wf_shapes_new(c->reading, attributes, rings, points) : (WfShapes *)in;
    CODE_ARRAY(c, &out->polygons, 1);
    CODE_ARRAY(c, &out->geographic, 1);
    code_texts(c, out, &out->crs, 1, true);
    code_starts(c, out->first_ring, out->rows, rings);
    code_starts(c, out->first_point, rings, points);
    CODE_ARRAY(c, out->hole, rings);
    CODE_ARRAY(c, out->points, points);
    return out;
}

static const void *code_value(Codec *c, const void *in, unsigned types);

static WfSetting code_setting(Codec *c, const WfSetting *in)
{
    WfSetting out = *in;
    out.key = code_text(c, NULL, in->key, false);
    out.text = code_text(c, NULL, in->text, true);
    out.items.count = code_count(c, in->items.count, 1);
    if (c->reading)
        out.items.item = WF_NEW(c->reading, const char *, out.items.count);
    code_texts(c, NULL, out.items.item, out.items.count, false);
    if (code_below(c, in->value != NULL, 2))
        out.value = code_value(c, in->value, WF_ANY & ~WF_MODEL);
    return out;
}

static const WfModel *code_model(Codec *c, const WfModel *in)
{
    WfModel *out = c->reading ? wf_model_new(c->reading) : (WfModel *)in;
    size_t stages = code_count(c, in->count, 9);
    for (size_t s = 0; s < stages && !c->broken; s++) {
        WfStage stage = c->reading ? (WfStage){0} : in->stages[s];
        size_t count = 0;
        while (stage.settings && stage.settings[count].key)
            count++;
        stage.use = code_text(c, NULL, stage.use, false);
        count = code_count(c, count, 18);
        WfSetting *read = c->reading ? WF_NEW(c->reading, WfSetting, count + 1) : NULL;
        for (size_t i = 0; i < count; i++) {
            WfSetting setting = code_setting(c, read ? &read[i] : &stage.settings[i]);
            if (read)
                read[i] = setting;
        }
        if (read)
            wf_model_add(out, (WfStage){stage.use, read});
    }
    return out;
}

bool wf_serialisable(WfType type)
{
    return type & (WF_TABLE | WF_MATRIX | WF_GRAPH | WF_TREE | WF_CLASSES | WF_SHAPES | WF_MODEL);
}

static const void *code_value(Codec *c, const void *in, unsigned types)
{
    static const WfShapes blank; /* the largest of the structs */
    size_t type = code_below(c, in ? wf_type(in) : 0, WF_ANY);
    in = in ? in : &blank;
    switch (type & types ? type : 0) {
    case WF_TABLE:
        return code_table(c, in);
    case WF_MATRIX:
        return code_matrix(c, in);
    case WF_GRAPH:
        return code_graph(c, in);
    case WF_TREE:
        return code_tree(c, in);
    case WF_CLASSES:
        return code_classes(c, in);
    case WF_SHAPES:
        return code_shapes(c, in);
    case WF_MODEL:
        return code_model(c, in);
    default:
        c->broken = true;
        return NULL;
    }
}

static const WfNeighbours *code_neighbours(Codec *c, const WfNeighbours *in)
{
    size_t rows = code_count(c, in->rows, 12), k = code_count(c, in->k, 12 * rows);
    const WfNeighbours *out = c->reading ? wf_neighbours_new(c->reading, rows, k) : in;
    code_indices(c, out->index, rows * k, rows, false);
    CODE_ARRAY(c, out->distance, rows * k);
    return out;
}

size_t wf_value_write(const void *value, WfSink *sink, void *context)
{
    Codec c = {.sink = sink, .context = context};
    code_value(&c, value, WF_ANY);
    return c.at;
}

size_t wf_neighbours_write(const WfNeighbours *neighbours, WfSink *sink, void *context)
{
    Codec c = {.sink = sink, .context = context};
    code_neighbours(&c, neighbours);
    return c.at;
}

const void *wf_value_read(WfCall *call, const void *bytes, size_t size)
{
    Codec c = {.reading = call, .bytes = bytes, .size = size};
    const void *value = code_value(&c, NULL, WF_ANY);
    return c.broken || c.at != size ? NULL : value;
}

const WfNeighbours *wf_neighbours_read(WfCall *call, const void *bytes, size_t size)
{
    Codec c = {.reading = call, .bytes = bytes, .size = size};
    static const WfNeighbours blank;
    const WfNeighbours *neighbours = code_neighbours(&c, &blank);
    return c.broken || c.at != size ? NULL : neighbours;
}

/* NOLINTEND(clang-analyzer-core.NullDereference, clang-analyzer-core.NonNullParamChecker) */
