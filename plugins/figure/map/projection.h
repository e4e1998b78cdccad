/* Shapes on a flat sheet. */
#pragma once

#include "layer/chart.h"

#define EMPTY_EXTENT ((WfBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline size_t point_count(const WfShapes *shapes)
{
    return shapes->first_point[shapes->first_ring[shapes->rows]];
}

void extent_include(WfBox *extent, const WfShapes *shapes, size_t row);

/* The longitude and latitude of the middle of geographic shapes, even across the date line. */
WfPoint middle_of(const WfShapes *shapes);

/* Geographic shapes in metres, by Lambert's azimuthal equal-area projection about `middle`.
 * Others are returned as they are. */
const WfShapes *project(WfCall *call, const WfShapes *shapes, WfPoint middle);

/* The length of one unit once projected, in the middle of the extent; NaN if it is not known. */
double metres_per_unit(const WfShapes *shapes, WfBox extent);
