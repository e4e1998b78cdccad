/* GeoJSON (RFC 7946), in one pass. Nearly all of a boundary file is coordinates, which go straight
 * into rings; GDAL builds a tree for each feature, twice, and follows links in the file. */
#include <glib.h>
#include <jansson.h>

#include "records.h"
#include "source.h"

enum { DEEPEST = 64, WGS84 = 4326, MOST_CELLS_A_BYTE = 8 };

#define WGS84_WKT                                                                                  \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]],"            \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433],AUTHORITY[\"EPSG\",\"4326\"]]"

typedef struct {
    size_t row, column;
    Cell text;
} Property;

typedef struct {
    WfCall *call;
    const char *at, *end;
    const char *problem;
    int depth;
    bool wants_outlines, beyond_globe;
    Layer *layer;
    Cell crs;
    WfTexts names;
    GHashTable *columns; /* by name, counting from 1 */
    bool *is_text;
    size_t rows, count, next_column;
    Property *properties;
} Parser;

/* The first problem is kept, and what is left to read is nothing. */
static bool stop(Parser *p, const char *problem)
{
    if (!p->problem) {
        p->problem = problem;
        p->end = p->at;
    }
    return false;
}

static char peek(Parser *p)
{
    while (p->at < p->end && (unsigned char)*p->at <= ' ')
        p->at++;
    return (char)(p->at < p->end ? *p->at : '\0');
}

static bool take(Parser *p, char wanted)
{
    bool found = peek(p) == wanted;
    p->at += found;
    return found;
}

static bool expect(Parser *p, char wanted)
{
    return take(p, wanted) ||
           stop(p, p->at == p->end ? "the GeoJSON is cut short" : "the GeoJSON is not well formed");
}

/* For loops: for (bool more = enter(p, "[]"); more; more = next(p, "[]")). */
static bool enter(Parser *p, const char brackets[2])
{
    if (!expect(p, brackets[0]) || take(p, brackets[1]))
        return false;
    return ++p->depth <= DEEPEST || stop(p, "the JSON is nested more than 64 deep");
}

static bool next(Parser *p, const char brackets[2])
{
    if (take(p, ','))
        return true;
    p->depth -= expect(p, brackets[1]);
    return false;
}

static Cell take_string(Parser *p)
{
    Cell text = cell_of((Row){0}, 0);
    if (!expect(p, '"'))
        return text;
    const char *first = p->at;
    bool escaped = false;
    for (; p->at < p->end && *p->at != '"'; p->at++) {
        escaped |= *p->at == '\\';
        p->at += *p->at == '\\' && p->end - p->at > 1;
    }
    if (!expect(p, '"'))
        return text;
    if (!escaped)
        return (Cell){first, p->at - 1};
    json_t *string = json_loadb(first - 1, (size_t)(p->at - first) + 1, JSON_DECODE_ANY, NULL);
    const char *plain = string ? wf_text(p->call, json_string_value(string)) : NULL;
    json_decref(string);
    if (!plain)
        stop(p, "a string in the GeoJSON is not well formed");
    return plain ? (Cell){plain, plain + strlen(plain)} : text;
}

static Cell take_key(Parser *p)
{
    Cell key = take_string(p);
    expect(p, ':');
    return key;
}

/* A string's text, or any other value as it is written. */
static Cell take_value(Parser *p)
{
    char first = peek(p);
    const char *start = p->at, *brackets = first == '{' ? "{}" : "[]";
    if (first == '"')
        return take_string(p);
    if (first == *brackets) {
        for (bool more = enter(p, brackets); more; more = next(p, brackets)) {
            if (first == '{')
                take_key(p);
            take_value(p);
        }
        return (Cell){start, p->at};
    }
    while (p->at < p->end &&
           (g_ascii_isalnum(*p->at) || *p->at == '-' || *p->at == '+' || *p->at == '.'))
        p->at++;
    if (p->at == start)
        expect(p, '"');
    Cell word = {start, p->at};
    return cell_is(word, "null") ? (Cell){start, start} : word;
}

static double take_coordinate(Parser *p)
{
    double number = 0;
    peek(p);
    const char *after = wf_number_scan(p->at, p->end, &number);
    if (after)
        p->at = after;
    else
        stop(p, p->at == p->end ? "the GeoJSON is cut short" : "a coordinate is not a number");
    return number;
}

/* Returns 1 for a position, 2 for a list of them, and so on; 0 for an empty list. */
static int take_coordinates(Parser *p)
{
    Outlines *outlines = &p->layer->outlines;
    if (!enter(p, "[]"))
        return 0;
    if (peek(p) != '[') {
        WfPoint point = {take_coordinate(p), 0};
        expect(p, ',');
        point.y = take_coordinate(p);
        while (next(p, "[]"))
            take_value(p);
        p->beyond_globe |= fabs(point.x) > 360 || fabs(point.y) > 90;
        outlines_add_point(outlines, point);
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
    } while (next(p, "[]"));
    return level ? level + 1 : 0;
}

static void take_geometry(Parser *p)
{
    Outlines *outlines = &p->layer->outlines;
    if (peek(p) != '{' || !p->wants_outlines) {
        take_value(p);
        return;
    }
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        Cell key = take_key(p);
        if (cell_is(key, "coordinates") && peek(p) == '[') {
            take_coordinates(p);
            outlines_end_points(outlines);
        } else if (cell_is(key, "geometries")) {
            for (bool part = enter(p, "[]"); part; part = next(p, "[]"))
                take_geometry(p);
        } else if (cell_has(take_value(p), "LineString") && cell_is(key, "type")) {
            stop(p, "the shapes are lines; wardflow reads polygons and points");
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
        wf_texts_add(p->call, &p->names, wf_text(p->call, name));
        p->next_column = p->names.count;
        p->is_text = wf_grow(p->call, p->is_text, p->names.count, sizeof *p->is_text);
        g_hash_table_insert(p->columns, g_strdup(name), GSIZE_TO_POINTER(p->next_column));
    }
    return p->next_column - 1;
}

static void add_property(Parser *p, size_t row, Cell key, Cell text, bool is_text)
{
    size_t column = column_named(p, key);
    p->is_text[column] |= is_text && cell_length(text) > 0;
    p->properties = wf_grow(p->call, p->properties, p->count + 1, sizeof *p->properties);
    p->properties[p->count++] = (Property){row, column, text};
}

/* Returns whether one of them is called "id". */
static bool take_properties(Parser *p)
{
    bool has_id = false;
    p->next_column = 0;
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        Cell key = take_key(p);
        bool is_text = strchr("\"{[tf", peek(p)) != NULL;
        add_property(p, p->rows, key, take_value(p), is_text);
        has_id |= cell_is(key, "id");
    }
    return has_id;
}

/* A collection or a feature. */
static void take_object(Parser *p)
{
    bool feature = false, has_id = false;
    Cell id = {0}, id_key = {0};
    for (bool more = enter(p, "{}"); more; more = next(p, "{}")) {
        Cell key = take_key(p);
        if (cell_is(key, "features")) {
            for (bool item = enter(p, "[]"); item; item = next(p, "[]"))
                take_object(p);
        } else if (cell_is(key, "geometry")) {
            take_geometry(p);
            feature = true;
        } else if (cell_is(key, "properties") && peek(p) == '{') {
            has_id = take_properties(p);
        } else if (cell_is(key, "id")) {
            id = take_value(p);
            id_key = key;
        } else if (cell_is(key, "crs")) {
            p->crs = take_value(p);
        } else {
            Cell value = take_value(p);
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
    Cell *cells = WF_NEW(p->call, Cell, p->names.count + 1);
    for (size_t row = 0, i = 0; row < p->rows; row++) {
        memset(cells, 0, p->names.count * sizeof *cells);
        for (; i < p->count && p->properties[i].row == row; i++)
            cells[p->properties[i].column] = p->properties[i].text;
        for (size_t j = 0; j <= p->names.count; j++)
            cells_add(&layer->cells, cells[j].begin, cell_length(cells[j]),
                      j < p->names.count ? ',' : '\n');
    }
}

/* Files from before the RFC may name another system, as in "urn:ogc:def:crs:EPSG::27700". */
static bool find_crs(const Parser *p, const char *path)
{
    const char *named = p->crs.begin ? cell_text(p->call, p->crs) : "";
    const char *epsg = strcasestr(named, "EPSG");
    const char *digits = epsg ? strpbrk(epsg, "0123456789") : NULL;
    int code = digits ? (int)MIN(g_ascii_strtoull(digits, NULL, 10), INT32_MAX) : WGS84;
    if (code != WGS84)
        return use_epsg(p->call, path, code, p->layer);
    if (!p->beyond_globe) {
        p->layer->crs = WGS84_WKT;
        p->layer->geographic = true;
    }
    return true;
}

const Layer *read_geojson(WfCall *call, const Source *source, bool outlines)
{
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Layer *layer = WF_NEW(call, Layer, 1);
    *layer = (Layer){.cells = {call}, .has_geometry = true, .outlines = {call}};
    Parser p = {call,           source->bytes.begin, source->bytes.end, .wants_outlines = outlines,
                .layer = layer, .columns = columns};
    p.at += begins_with(source->bytes, "\xef\xbb\xbf") ? 3 : 0;
    /* One object, or a feature on each line. */
    while (peek(&p))
        take_object(&p);
    if (p.rows == 0)
        stop(&p, "there are no GeoJSON features; convert TopoJSON and other JSON first");
    if (p.rows * p.names.count > MOST_CELLS_A_BYTE * size_of(source->bytes))
        stop(&p, "the features have too few properties in common to make a table");
    if (p.problem) {
        wf_fail(call, "%s:%zu: %s", source->path, line_of(&(Records){source->bytes}, p.at),
                p.problem);
        return NULL;
    }
    write_cells(&p);
    return !outlines || find_crs(&p, source->path) ? layer : NULL;
}
