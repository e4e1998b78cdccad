#include <glib.h>
#include <wardflow/wgs84.h>

#include "sheet.h"
#include "source.h"

typedef struct {
    WfFile path;
    const char *id, *layer;
    int crs;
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

static bool check_outlines(WfCall *call, const char *path, const Outlines *outlines)
{
    if (outlines->has_points == outlines->has_polygons)
        return wf_fail(call, "%s: %s", path,
                       outlines->has_points ? "there are both polygons and points; keep one kind"
                                            : "there are no polygons or points");
    for (size_t i = 0; i < outlines->points; i++)
        if (!isfinite(outlines->point[i].x) || !isfinite(outlines->point[i].y))
            return wf_fail(call, "%s: a coordinate is not a number", path);
    return true;
}

static bool use_crs(WfCall *call, const char *path, const char *authority, int code, Layer *layer)
{
    const Gdal *gdal = gdal_module(call);
    return gdal && (gdal->name_crs(call, authority, code, layer) ||
                    wf_fail(call, "%s: no coordinate system is %s:%d; set crs to its EPSG code",
                            path, authority, code));
}

/* As in EPSG:27700, urn:ogc:def:crs:EPSG:6.6:27700 or http://www.opengis.net/def/crs/EPSG/0/27700.
 * Where a system for heights follows, the first is the one. */
static bool use_named_crs(WfCall *call, const char *path, Layer *layer)
{
    const char *name = layer->crs_name;
    const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    if (g_regex_match_simple("(^|[:/])(CRS|WGS)[: ]?84h?$", name, flags, 0))
        return true;
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?:[^ \\[]*?[:/])?(EPSG|ESRI)(?:[:/][0-9.]*[:/]|[:/]|\\.xml#)([0-9]{1,9})(?:$|[,/+])",
        flags, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
        return wf_fail(call,
                       "%s: the coordinate system '%s' is not known; set crs to its EPSG code",
                       path, excerpt(call, whole_text(name)));
    g_autofree char *authority = g_match_info_fetch(match, 1),
                    *digits = g_match_info_fetch(match, 2);
    int code = (int)g_ascii_strtoll(digits, NULL, 10);
    bool epsg = g_ascii_strcasecmp(authority, "EPSG") == 0;
    return (epsg && code == WF_WGS84) || use_crs(call, path, epsg ? "EPSG" : "ESRI", code, layer);
}

/* The user's code overrules the file, whatever that says. */
static bool settle_crs(WfCall *call, const char *path, int code, Layer *layer)
{
    if (code)
        return use_crs(call, path, "EPSG", code, layer);
    return !layer->crs_name || use_named_crs(call, path, layer);
}

static void note_gaps(WfCall *call, const char *path, const WfShapes *shapes)
{
    WfTexts empty = {0};
    for (size_t row = 0; row < shapes->rows; row++)
        if (shapes->first_ring[row] == shapes->first_ring[row + 1])
            wf_texts_add(call, &empty, shapes->keys->id[row]);
    if (empty.count)
        wf_note(call, "%s: there is no shape for %s", path, wf_list(call, empty, NAMED));
    if (!shapes->crs)
        wf_note(call,
                "%s has no coordinate system, so is taken as flat; crs=EPSG_CODE gives it one",
                path);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Source source;
    if (!source_load(call, a->path.path, &source) || !source_open(call, &source, a->layer))
        return false;
    const char *path = source.path;
    if (source.format == DELIMITED || source.format == NUMPY || is_workbook(&source))
        return wf_fail(call, "%s is not a GeoJSON, GeoPackage, Shapefile or FlatGeobuf file", path);
    Layer *layer = (Layer *)source_layer(call, &source, true);
    if (!layer || !check_outlines(call, path, &layer->outlines) ||
        !settle_crs(call, path, a->crs, layer))
        return false;
    wf_release(call, source.owner);
    const Options options = {.id = a->id};
    const WfTable *attributes = read_layer(&(Sheet){call, path, &options}, layer, false);
    if (!attributes)
        return false;
    const WfShapes *shapes = ((Results *)results)->shapes = in_id_order(call, layer, attributes);
    note_gaps(call, path, shapes);
    return true;
}

const WfOp read_shapes = {
    .name = "read.shapes",
    .revision = 4,
    .summary = "Reads polygons or points, with their attributes and coordinate system.",
    .example = "outlines: {use: read.shapes, path: city/boundaries.geojson, id: area}",
    WF_ARGS(
        Args,
        WF_PARAM(Args, path,
                 "A GeoJSON, GeoPackage, Shapefile, FlatGeobuf or GeoParquet file, or a zip "
                 "archive of one."),
        WF_PARAM(Args, id, "The id column, where the choice is not plain; none numbers the rows.",
                 WF_OPTIONAL),
        WF_PARAM(Args, layer, "The layer, or the file in an archive.", WF_OPTIONAL),
        WF_PARAM(Args, crs, "The EPSG code of the coordinates, if the file lacks it or is wrong.",
                 WF_OPTIONAL, WF_ABOVE(0))),
    WF_RESULTS(Results, WF_RESULT(Results, shapes, "The shapes.")),
    .run = run,
};
