#include <glib.h>

#include "csv.h"
#include "gdal_module.h"

typedef struct {
    WfFile path;
    const char *id;
} Args;

typedef struct {
    const WfShapes *shapes;
} Results;

static const WfShapes *in_id_order(WfCall *call, const Layer *layer, const WfTable *attributes)
{
    const Outlines *from = &layer->outlines;
    WfShapes *shapes = wf_shapes_new(call, attributes, from->rings, from->points);
    shapes->polygons = from->has_polygons;
    shapes->geographic = layer->geographic;
    shapes->crs = wf_text(shapes, layer->crs);
    size_t *place = WF_NEW(call, size_t, shapes->rows), rings = 0, points = 0;
    for (size_t p = 0; p < shapes->rows; p++)
        place[shapes->keys->order[p]] = p;
    for (size_t row = 0; row < shapes->rows; row++) {
        size_t p = place[row];
        for (size_t ring = outlines_first_ring(from, p); ring < from->ring_end[p]; ring++) {
            for (size_t i = outlines_first_point(from, ring); i < from->point_end[ring]; i++)
                shapes->points[points++] = from->point[i];
            shapes->hole[rings] = from->hole[ring];
            shapes->first_point[++rings] = points;
        }
        shapes->first_ring[row + 1] = rings;
    }
    return shapes;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const char *path = a->path.path;
    bool shp = g_str_has_suffix(path, ".shp"), gpkg = g_str_has_suffix(path, ".gpkg");
    Dataset dataset = {path, shp ? "ESRI Shapefile" : gpkg ? "GPKG" : "GeoJSON", .parts = 1};
    dataset.part[0].extension = shp ? "shp" : gpkg ? "gpkg" : "geojson";
    if (!read_bytes(call, call, path, &dataset.part[0].bytes))
        return false;
    for (const char *const *e = WF_NAMES("shx", "dbf", "prj", "cpg"); shp && *e; e++) {
        const char *beside = wf_format(call, "%.*s%s", (int)strlen(path) - 3, path, *e);
        dataset.part[dataset.parts].extension = *e;
        if (g_file_test(beside, G_FILE_TEST_EXISTS) &&
            !read_bytes(call, call, beside, &dataset.part[dataset.parts++].bytes))
            return false;
    }
    const Gdal *gdal = gdal_module(call);
    Layers layers;
    if (!gdal || !gdal->read(call, &dataset, NULL, true, &layers))
        return false;
    const WfTable *read = parse_csv(call, path, cells_bytes(&layers.item->cells), a->id);
    if (!read)
        return false;
    ((WfTable *)read)->width--;
    ((Results *)results)->shapes = in_id_order(call, layers.item, read);
    return true;
}

const WfOp read_shapes = {
    .name = "read.shapes",
    .revision = 1,
    .summary = "Reads polygons or points, with their attributes and coordinate system.",
    .example = "outlines: {use: read.shapes, path: city/boundaries.geojson, id: area}",
    WF_ARGS(Args, WF_PARAM(Args, path, "A GeoJSON, GeoPackage or Shapefile."),
            WF_PARAM(Args, id, "The id column, where the choice is not plain.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, shapes, "The shapes.")),
    .run = run,
};
