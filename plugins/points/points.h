#pragma once

#include <wardflow/plugin.h>

/* One point for each row, to fill in, in the coordinate system of `like` if that is given. */
static inline WfShapes *points_new(WfCall *call, const WfTable *attributes, const WfShapes *like)
{
    WfShapes *points = wf_shapes_new(call, attributes, attributes->rows, attributes->rows);
    for (size_t i = 0; i <= points->rows; i++)
        points->first_ring[i] = points->first_point[i] = i;
    points->polygons = false;
    points->geographic = like && like->geographic;
    points->crs = like ? wf_text(points, like->crs) : NULL;
    return points;
}

static inline const WfTable *points_table(WfCall *call, const WfShapes *points)
{
    WfTable *table = wf_table_new(call, points->keys);
    double *x = wf_table_add_numbers(table, points->geographic ? "lon" : "x", WF_PLAIN);
    double *y = wf_table_add_numbers(table, points->geographic ? "lat" : "y", WF_PLAIN);
    for (size_t i = 0; i < points->rows; i++) {
        x[i] = points->points[i].x;
        y[i] = points->points[i].y;
    }
    return table;
}
