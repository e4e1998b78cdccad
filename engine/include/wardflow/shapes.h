/* Polygons or points, with their coordinate system. */
#pragma once

#include <wardflow/table.h>

typedef struct {
    double x, y; /* longitude and latitude, in that order, when geographic */
} WfPoint;

/* Row i has rings first_ring[i] to first_ring[i + 1] - 1, and ring r has points first_point[r] to
 * first_point[r + 1] - 1. A polygon's ring ends where it began, and its holes follow it. In a set
 * of points each ring is one point. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows;
    bool polygons;
    bool geographic;
    const char *crs; /* WKT, or NULL if not known */
    size_t *first_ring, *first_point;
    bool *hole; /* for each ring */
    WfPoint *points;
    const WfTable *attributes; /* same keys; may have no columns */
} WfShapes;

WfShapes *wf_shapes_new(WfCall *call, const WfTable *attributes, size_t rings, size_t points);

/* One point for each row, to fill in, in the coordinate system of `like` if that is given. */
WfShapes *wf_points_new(WfCall *call, const WfTable *attributes, const WfShapes *like);

typedef struct {
    WfPoint low, high;
} WfBox;

/* The bounds of all their points. */
WfBox wf_shapes_box(const WfShapes *shapes);
