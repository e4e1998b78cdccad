#pragma once

#include <wardflow/plugin.h>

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
