/* Drawing projected shapes. */
#pragma once

#include "projection.h"

typedef struct {
    Box box;
    WfPoint middle; /* the place at the middle of the box */
    double scale;   /* points for each of its units */
} View;

/* The extent, as large as fits in the box. */
View view_of(WfBox extent, Box box);

/* Polygons or points, each row in its colour. Uses the canvas's memo, so the panels of a figure
 * must have the same shapes, and views of the same size. */
void fill_shapes(Canvas *canvas, const View *view, const WfShapes *shapes, const WfColour *colours);

/* The outlines of polygons, or points as markers. */
void mark_shapes(const Canvas *canvas, const View *view, const WfShapes *shapes, size_t layer);
