/* Drawing projected shapes. */
#pragma once

#include <glib.h>

#include "projection.h"

typedef struct {
    Box box;
    WfPoint middle; /* the place at the middle of the box */
    double scale;   /* points for each of its units */
} View;

/* The extent, as large as fits in the box. */
View view_of(WfBox extent, Box box);

/* Held within the range of Cairo's 24-bit coordinates. */
static inline WfPoint view_place(const View *view, WfPoint p)
{
    double x = view->box.x + view->box.width / 2 + (p.x - view->middle.x) * view->scale;
    double y = view->box.y + view->box.height / 2 - (p.y - view->middle.y) * view->scale;
    return (WfPoint){CLAMP(x, -4e6, 4e6), CLAMP(y, -4e6, 4e6)};
}

typedef struct {
    uint32_t row;
    float top, bottom;
} Visible;

/* The rows whose bounds meet the view. Owned by the call. */
Visible *find_visible(WfCall *call, const View *view, const WfShapes *shapes, size_t *count);

enum { MOST_PATHS = 10000, COAST = 0x777777 };
/* In points; borders would swamp the colour of smaller polygons. */
static constexpr double LEAST_BORDERED = 5.0;

WfColour border_of(WfColour fill);

/* Polygons or points, each row in its colour. Uses the canvas's memo, so the panels of a figure
 * must have the same shapes, and views of the same size. */
void fill_shapes(Canvas *canvas, const View *view, const WfShapes *shapes, const WfColour *colours);

/* The outlines of polygons, or points as markers. */
void mark_shapes(const Canvas *canvas, const View *view, const WfShapes *shapes, size_t layer);
