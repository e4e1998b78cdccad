/* GeoJSON (RFC 7946), with one feature a line. */
#include <wardflow/module.h>

#include "../json_text.h"
#include "joined.h"
#include "transform/transform.h"

typedef struct {
    Features features;
    const Buffer *keys;
    const WfPoint *points;
} Format;

static void end_list(Buffer *buffer)
{
    buffer->length -= buffer->bytes[buffer->length - 1] == ',';
    put_string(buffer, "],");
}

/* Each of these ends with a comma. */
static void put_points(Buffer *buffer, const Format *format, Span rings)
{
    const size_t *first = format->features.shapes->first_point;
    for (size_t i = first[rings.begin]; i < first[rings.end]; i++) {
        put_byte(buffer, '[');
        put_number(buffer, format->points[i].x);
        put_byte(buffer, ',');
        put_number(buffer, format->points[i].y);
        put_string(buffer, "],");
    }
}

static void put_polygons(Buffer *buffer, const Format *format, Span rings)
{
    while (rings.begin < rings.end) {
        put_byte(buffer, '[');
        for (Span polygon = polygon_at(format->features.shapes, rings); rings.begin < polygon.end;
             rings.begin++) {
            put_byte(buffer, '[');
            put_points(buffer, format, (Span){rings.begin, rings.begin + 1});
            end_list(buffer);
        }
        end_list(buffer);
    }
}

static void put_geometry(Buffer *buffer, const Format *format, Span rings)
{
    Geometry geometry = format->features.geometry;
    put_string(buffer, geometry == POINT ? "{\"type\": \"Point\", \"coordinates\": "
                       : geometry == MULTIPOINT
                           ? "{\"type\": \"MultiPoint\", \"coordinates\": ["
                           : "{\"type\": \"MultiPolygon\", \"coordinates\": [");
    (geometry == MULTIPOLYGON ? put_polygons : put_points)(buffer, format, rings);
    if (geometry != POINT)
        end_list(buffer);
    buffer->bytes[buffer->length - 1] = '}';
}

static void put_feature(void *context, const WfTable *table, size_t position, Buffer *buffer)
{
    const Format *format = context;
    size_t row = table->keys->order[position];
    put_string(buffer, position ? ",\n" : "\n");
    put_string(buffer, "{\"type\": \"Feature\", \"properties\": ");
    put_json_object(buffer, format->keys, table, row);
    put_string(buffer, ", \"geometry\": ");
    Span rings = rings_of(&format->features, row);
    if (rings.begin < rings.end)
        put_geometry(buffer, format, rings);
    else
        put_string(buffer, "null");
    put_byte(buffer, '}');
}

static bool run(WfCall *call, const void *args, void *)
{
    Format format;
    const Features *features = &format.features;
    if (!join_features(call, args, &format.features))
        return false;
    const WfShapes *shapes = features->shapes;
    size_t count = shapes->first_point[shapes->first_ring[shapes->rows]];
    format.keys = json_keys(call, features->fields);
    format.points = shapes->points;
    if (features->crs && epsg_code(features->crs) != WF_WGS84) {
        WfPoint *points = WF_NEW(call, WfPoint, count);
        format.points = memcpy(points, shapes->points, count * sizeof *points);
        const Transform *transform = wf_module(call, "transform", "GDAL");
        if (!transform || !transform->to_wgs84(call, features->crs, points, count))
            return false;
        wf_note(call, "converted %s to longitude and latitude, as GeoJSON requires",
                crs_name(call, features->crs));
    }
    Buffer head = {call};
    put_string(&head, "{\"type\": \"FeatureCollection\", \"name\": ");
    put_json_text(&head, features->name);
    put_string(&head, ", \"features\": [");
    return write_rows(
        (Rows){head, features->fields, put_feature, &format, "\n]}\n", 2 * count / shapes->rows});
}

const WfOp write_geojson = {
    .name = "write.geojson",
    .revision = 2,
    .summary = "Writes a table joined to shapes as GeoJSON, in longitude and latitude.",
    .example = "vectors.geojson: {from: spectrum.vectors, shapes: boundaries}",
    MAP_ARGS,
    .run = run,
};
