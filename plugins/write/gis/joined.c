#include "joined.h"

#include <glib.h>

enum { IDS_NAMED = 10 };

/* As on a drawn map, areas that do not match are only noted. */
static const uint32_t *match_shapes(WfCall *call, const WfKeys *areas, const WfKeys *shapes)
{
    const uint32_t *rows = wf_keys_match(call, areas, shapes);
    WfTexts bare = wf_keys_unmatched(call, areas, rows);
    WfTexts unused = wf_keys_unmatched(call, shapes, wf_keys_match(call, shapes, areas));
    if (bare.count == areas->count) {
        wf_fail(call, "no id of the data (%s) is an id of the shapes (%s); check both id columns",
                wf_list(call, bare, 2), wf_list(call, unused, 2));
        return NULL;
    }
    if (bare.count)
        wf_note(call, "wrote %s with no shape: %s", wf_counted(call, bare.count, "area"),
                wf_list(call, bare, IDS_NAMED));
    if (unused.count)
        wf_note(call, "left out %s with no data: %s", wf_counted(call, unused.count, "shape"),
                wf_list(call, unused, IDS_NAMED));
    return rows;
}

static Geometry geometry_of(const WfShapes *shapes)
{
    if (shapes->polygons)
        return MULTIPOLYGON;
    for (size_t i = 0; i < shapes->rows; i++)
        if (shapes->first_ring[i + 1] - shapes->first_ring[i] > 1)
            return MULTIPOINT;
    return POINT;
}

/* SQLite takes names that differ only in case to be the same, so later ones are numbered. */
static const char *unused_name(WfCall *call, GHashTable *taken, const char *wanted)
{
    const char *name = wanted;
    for (int n = 2; !g_hash_table_add(taken, g_ascii_strdown(name, -1)); n++)
        name = wf_format(call, "%s_%d", wanted, n);
    return name;
}

static void name_fields(WfCall *call, const WfTable *table, Features *features)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const WfKeys *keys = table->keys;
    WfTable *fields = wf_table_new(call, keys);
    for (size_t j = 0; j <= table->width; j++) {
        WfColumn column = j ? table->columns[j - 1]
                            : (WfColumn){keys->name ? keys->name : "id", .text = keys->id};
        const char *wanted = column.name;
        column.name = unused_name(call, taken, wanted);
        if (column.name != wanted)
            wf_note(call, "wrote the column '%s' as '%s'", wanted, column.name);
        wf_table_add(fields, column);
    }
    features->fields = fields;
    features->number_field = unused_name(call, taken, "fid");
    features->shape_field = unused_name(call, taken, "geom");
}

bool join_features(WfCall *call, const Args *a, Features *features)
{
    const WfShapes *own = wf_type(a->value) == WF_SHAPES ? (const WfShapes *)a->value : NULL;
    const WfShapes *shapes = a->shapes ? a->shapes : own;
    if (!shapes)
        return wf_fail(call, "there are no shapes to join to; write {from: STEP, shapes: STEP}");
    const WfTable *table = wf_convert(call, a->value, WF_TABLE);
    const uint32_t *rows = table ? match_shapes(call, table->keys, shapes->keys) : NULL;
    if (!rows)
        return false;
    g_autofree char *file = g_path_get_basename(wf_output_name(call));
    const char *dot = strrchr(file, '.');
    *features = (Features){wf_text_n(call, file, dot ? (size_t)(dot - file) : strlen(file)),
                           .shapes = shapes, .shape_of = rows, .geometry = geometry_of(shapes),
                           .crs = shapes->crs || !shapes->geographic ? shapes->crs : WF_WGS84_WKT};
    name_fields(call, table, features);
    if (!features->crs)
        wf_note(call, "the shapes have no coordinate system, so their coordinates are unchanged");
    return true;
}

Span rings_of(const Features *features, size_t row)
{
    const size_t *first_ring = features->shapes->first_ring;
    uint32_t shape = features->shape_of[row];
    return shape == WF_NO_ROW ? (Span){0} : (Span){first_ring[shape], first_ring[shape + 1]};
}

Span polygon_at(const WfShapes *shapes, Span rings)
{
    size_t end = rings.begin + 1;
    while (end < rings.end && shapes->hole[end])
        end++;
    return (Span){rings.begin, end};
}

/* In every version of WKT, a system's own code is the last thing in it. */
int epsg_code(const char *wkt)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\[\"EPSG\", *\"?([0-9]{1,8})\"?\\]\\]$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *code =
        g_regex_match(pattern, wkt, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return code ? (int)g_ascii_strtoll(code, NULL, 10) : 0;
}

const char *crs_name(const void *owner, const char *wkt)
{
    const char *quote = strchr(wkt, '"');
    return quote ? wf_text_n(owner, quote + 1, strcspn(quote + 1, "\"")) : "";
}
