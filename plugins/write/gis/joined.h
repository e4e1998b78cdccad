/* Results joined to shapes, for GIS programs. */
#pragma once

#include <string.h>
#include <wardflow/plugin.h>
#include <wardflow/wgs84.h>

typedef struct {
    const WfValue *value;
    const WfShapes *shapes;
} Args;

#define MAP_ARGS                                                                                   \
    WF_ARGS(                                                                                       \
        Args,                                                                                      \
        WF_PORT(Args, value, "A table of areas, or shapes.", WF_ACCEPTS(WF_TABLE | WF_SHAPES)),    \
        WF_PORT(Args, shapes, "The shapes to join it to, by id.", WF_OPTIONAL))

/* Numbered as in well-known binary. */
typedef enum { POINT = 1, POLYGON = 3, MULTIPOINT = 4, MULTIPOLYGON = 6 } Geometry;

typedef struct {
    const char *name;
    const WfTable *fields;                  /* the ids first; names differ in more than case */
    const char *number_field, *shape_field; /* two more such names */
    const WfShapes *shapes;
    const uint32_t *shape_of; /* for each row of the fields; may be WF_NO_ROW */
    Geometry geometry;
    const char *crs; /* WKT, or NULL */
} Features;

typedef struct {
    size_t begin, end;
} Span;

bool join_features(WfCall *call, const Args *a, Features *features);

/* None, if the row has no shape. */
Span rings_of(const Features *features, size_t row);

/* The first of these rings, and its holes. */
Span polygon_at(const WfShapes *shapes, Span rings);

/* 0 if the system has none. */
int epsg_code(const char *wkt);
const char *crs_name(const void *owner, const char *wkt);
