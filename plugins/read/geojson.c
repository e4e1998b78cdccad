/* GeoJSON (RFC 7946), in one pass. Nearly all of a boundary file is coordinates, which go straight
 * into rings; GDAL builds a tree for each feature, twice, and follows links in the file. */
#include <wardflow/wgs84.h>

#include "json.h"
#include "source.h"

enum { MOST_CELLS_A_BYTE = 8 };

typedef struct {
    size_t row, column;
    Cell text;
} Property;

typedef struct {
    Json json;
    bool wants_outlines, beyond_globe;
    Layer *layer;
    WfTexts names;
    GHashTable *columns; /* by name, counting from 1 */
    bool *is_text;
    size_t rows, count, next_column;
    Property *properties;
} Parser;

static double take_coordinate(Parser *p)
{
    return take_number(&p->json, "a coordinate is not a number");
}

/* Returns 1 for a position, 2 for a list of them, and so on; 0 for an empty list. */
static int take_coordinates(Parser *p)
{
    Outlines *outlines = &p->layer->outlines;
    if (!enter(&p->json, "[]"))
        return 0;
    if (peek(&p->json) != '[') {
        WfPoint point = {take_coordinate(p), 0};
        expect(&p->json, ',');
        point.y = take_coordinate(p);
        while (next(&p->json, "[]"))
            take_value(&p->json);
        p->beyond_globe |= fabs(point.x) > 360 || fabs(point.y) > 90;
        *outlines_add_points(outlines, 1) = point;
        return 1;
    }
    int level = 0;
    RingKind kind = RING_OUTER;
    do {
        int inner = take_coordinates(p);
        level = MAX(level, inner);
        if (inner == 2) {
            outlines_end_ring(outlines, kind);
            kind = RING_HOLE;
        }
    } while (next(&p->json, "[]"));
    return level ? level + 1 : 0;
}

/* As in {"type": "name", "properties": {"name": "EPSG:27700"}}, or the first draft's
 * {"type": "EPSG", "properties": {"code": 27700}}. */
static const char *crs_name_in(WfCall *call, Cell crs)
{
    json_t *json = json_loadb(crs.begin, cell_length(crs), 0, NULL);
    const json_t *properties = json_object_get(json, "properties");
    const json_t *name = json_object_get(properties, "name");
    const json_t *code = json_object_get(properties, "code");
    const char *type = json_string_value(json_object_get(json, "type"));
    const char *text = json_string_value(name ? name : json_object_get(properties, "href"));
    if (type && json_is_integer(code))
        text = wf_format(call, "%s:%" JSON_INTEGER_FORMAT, type, json_integer_value(code));
    g_autofree char *written = g_utf8_make_valid(crs.begin, (gssize)cell_length(crs));
    text = wf_text(call, text ? text : written);
    json_decref(json);
    return text;
}

/* Files from before the RFC may name a system, for the collection or for each of its parts. */
static void take_crs(Parser *p)
{
    Cell crs = take_value(&p->json);
    if (cell_length(crs) == 0 || !p->wants_outlines)
        return;
    const char *name = crs_name_in(p->json.call, crs);
    if (p->layer->crs_name && strcmp(name, p->layer->crs_name) != 0)
        stop(&p->json, "the features are in different coordinate systems; convert them to one");
    p->layer->crs_name = name;
}

static void take_geometry(Parser *p)
{
    Outlines *outlines = &p->layer->outlines;
    if (peek(&p->json) != '{' || !p->wants_outlines) {
        take_value(&p->json);
        return;
    }
    for (bool more = enter(&p->json, "{}"); more; more = next(&p->json, "{}")) {
        Cell key = take_key(&p->json);
        if (cell_is(key, "coordinates") && peek(&p->json) == '[') {
            take_coordinates(p);
            outlines_end_points(outlines);
        } else if (cell_is(key, "geometries")) {
            for (bool part = enter(&p->json, "[]"); part; part = next(&p->json, "[]"))
                take_geometry(p);
        } else if (cell_is(key, "crs")) {
            take_crs(p);
        } else if (cell_has(take_value(&p->json), "LineString") && cell_is(key, "type")) {
            stop(&p->json, "the shapes are lines; wardflow reads polygons and points");
        }
    }
}

/* Features nearly always have the same properties in the same order. */
static size_t column_named(Parser *p, Cell key)
{
    if (p->next_column < p->names.count && cell_is(key, p->names.item[p->next_column]))
        return p->next_column++;
    g_autofree char *name = g_strndup(key.begin, cell_length(key));
    p->next_column = GPOINTER_TO_SIZE(g_hash_table_lookup(p->columns, name));
    if (p->next_column == 0) {
        wf_texts_add(p->json.call, &p->names, wf_text(p->json.call, name));
        p->next_column = p->names.count;
        p->is_text = wf_grow(p->json.call, p->is_text, p->names.count, sizeof *p->is_text);
        g_hash_table_insert(p->columns, g_strdup(name), GSIZE_TO_POINTER(p->next_column));
    }
    return p->next_column - 1;
}

static void add_property(Parser *p, size_t row, Cell key, Cell text, bool is_text)
{
    size_t column = column_named(p, key);
    p->is_text[column] |= is_text && cell_length(text) > 0;
    p->properties = wf_grow(p->json.call, p->properties, p->count + 1, sizeof *p->properties);
    p->properties[p->count++] = (Property){row, column, text};
}

/* Returns whether one of them is called "id". */
static bool take_properties(Parser *p)
{
    bool has_id = false;
    p->next_column = 0;
    for (bool more = enter(&p->json, "{}"); more; more = next(&p->json, "{}")) {
        Cell key = take_key(&p->json);
        bool is_text = strchr("\"{[tf", peek(&p->json)) != NULL;
        add_property(p, p->rows, key, take_value(&p->json), is_text);
        has_id |= cell_is(key, "id");
    }
    return has_id;
}

/* A collection or a feature. */
static void take_object(Parser *p)
{
    bool feature = false, has_id = false;
    Cell id = {0}, id_key = {0};
    for (bool more = enter(&p->json, "{}"); more; more = next(&p->json, "{}")) {
        Cell key = take_key(&p->json);
        if (cell_is(key, "features")) {
            for (bool item = enter(&p->json, "[]"); item; item = next(&p->json, "[]"))
                take_object(p);
        } else if (cell_is(key, "geometry")) {
            take_geometry(p);
            feature = true;
        } else if (cell_is(key, "properties") && peek(&p->json) == '{') {
            has_id = take_properties(p);
        } else if (cell_is(key, "id")) {
            id = take_value(&p->json);
            id_key = key;
        } else if (cell_is(key, "crs")) {
            take_crs(p);
        } else {
            Cell value = take_value(&p->json);
            feature |= cell_is(key, "type") && cell_is(value, "Feature");
        }
    }
    if (feature && id.begin && !has_id)
        add_property(p, p->rows, id_key, id, true);
    /* A collection may have properties of its own, which belong to no feature. */
    while (!feature && p->count > 0 && p->properties[p->count - 1].row == p->rows)
        p->count--;
    if (feature) {
        outlines_end_row(&p->layer->outlines);
        p->rows++;
    }
}

static void write_cells(const Parser *p)
{
    Layer *layer = p->layer;
    layer->is_text = p->is_text;
    for (size_t j = 0; j < p->names.count; j++)
        cells_add(&layer->cells, p->names.item[j], strlen(p->names.item[j]), ',');
    cells_add(&layer->cells, "", 0, '\n');
    Cell *cells = WF_NEW(p->json.call, Cell, p->names.count + 1);
    for (size_t row = 0, i = 0; row < p->rows; row++) {
        memset(cells, 0, p->names.count * sizeof *cells);
        for (; i < p->count && p->properties[i].row == row; i++)
            cells[p->properties[i].column] = p->properties[i].text;
        for (size_t j = 0; j <= p->names.count; j++)
            cells_add(&layer->cells, cells[j].begin, cell_length(cells[j]),
                      j < p->names.count ? ',' : '\n');
    }
}

const Layer *read_geojson(WfCall *call, const Source *source, bool outlines)
{
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Layer *layer = WF_NEW(call, Layer, 1);
    *layer = (Layer){.cells = {call}, .has_geometry = true, .outlines = {call}};
    Parser p = {{call, source->bytes.begin, source->bytes.end},
                .wants_outlines = outlines,
                .layer = layer,
                .columns = columns};
    p.json.at += begins_with(source->bytes, "\xef\xbb\xbf") ? 3 : 0;
    /* One object, or a feature on each line. */
    while (peek(&p.json))
        take_object(&p);
    if (p.rows == 0)
        stop(&p.json, "there are no GeoJSON features; convert TopoJSON and other JSON first");
    if (p.rows * p.names.count > MOST_CELLS_A_BYTE * size_of(source->bytes))
        stop(&p.json, "the features have too few properties in common to make a table");
    if (p.json.problem) {
        wf_fail(call, "%s:%zu: %s", source->path, line_of(&(Records){source->bytes}, p.json.at),
                p.json.problem);
        return NULL;
    }
    write_cells(&p);
    layer->geographic = !p.beyond_globe;
    layer->crs = layer->geographic ? WF_WGS84_WKT : NULL;
    return layer;
}
