/* Results joined to shapes, for GIS programs. */
#include "gdal_module.h"

enum { IDS_NAMED = 10, MOST_PACKAGE_COLUMNS = 1997 };

typedef struct {
    const WfValue *value;
    const WfShapes *shapes;
} Args;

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

static bool write_map(WfCall *call, const Args *a, const char *driver, size_t most_columns)
{
    const WfShapes *own = wf_type(a->value) == WF_SHAPES ? (const WfShapes *)a->value : NULL;
    const WfShapes *shapes = a->shapes ? a->shapes : own;
    if (!shapes)
        return wf_fail(call, "there are no shapes to join to; write {from: STEP, shapes: STEP}");
    const WfTable *table = wf_convert(call, a->value, WF_TABLE);
    if (table && table->width > most_columns)
        return wf_fail(call, "the format holds at most %s; choose some with table.select",
                       wf_counted(call, most_columns, "column"));
    const uint32_t *rows = table ? match_shapes(call, table->keys, shapes->keys) : NULL;
    const Gdal *gdal = rows ? gdal_module(call) : NULL;
    return gdal && gdal->write(call, driver, table, shapes, rows);
}

static bool run_gpkg(WfCall *call, const void *args, __attribute__((unused)) void *results)
{
    return write_map(call, args, "GPKG", MOST_PACKAGE_COLUMNS);
}

static bool run_geojson(WfCall *call, const void *args, __attribute__((unused)) void *results)
{
    return write_map(call, args, "GeoJSON", SIZE_MAX);
}

#define MAP_ARGS                                                                                   \
    WF_ARGS(                                                                                       \
        Args,                                                                                      \
        WF_PORT(Args, value, "A table of areas, or shapes.", WF_ACCEPTS(WF_TABLE | WF_SHAPES)),    \
        WF_PORT(Args, shapes, "The shapes to join it to, by id.", WF_OPTIONAL))

const WfOp write_gpkg = {
    .name = "write.gpkg",
    .revision = 1,
    .summary = "Writes a table joined to shapes as a GeoPackage, in their coordinate system.",
    .example = "vectors.gpkg: {from: spectrum.vectors, shapes: boundaries}",
    MAP_ARGS,
    .run = run_gpkg,
};

const WfOp write_geojson = {
    .name = "write.geojson",
    .revision = 1,
    .summary = "Writes a table joined to shapes as GeoJSON, in longitude and latitude.",
    .example = "vectors.geojson: {from: spectrum.vectors, shapes: boundaries}",
    MAP_ARGS,
    .run = run_geojson,
};
