/* Polygons' boundaries, each under a tree of boxes that leads to the few segments worth comparing.
 * Only segments are compared, so a polygon need not be valid. */
#pragma once

#include "plane.h"
#include "weights.h"

typedef struct {
    const WfShapes *shapes;
    WfBox *shape_boxes; /* for each shape */
    bool *ends_ring;    /* for each point */
    size_t *first_box;  /* for each shape */
    WfBox *boxes;       /* of stretches of boundary */
    double *perimeter;
} Outlines;

/* perimeter, if given, is filled for each row. */
Outlines outlines_of(WfCall *call, const WfShapes *shapes, double *perimeter);

/* What turns differences of coordinates into lengths, around a box. */
WfPoint unit_at(const WfShapes *shapes, WfBox box);

/* How two polygons are compared. `margin` is the snap, in coordinates. */
typedef struct {
    const Outlines *outlines;
    Measure measure;
    double snap;
    WfPoint unit, margin;
} Gauge;

/* Whether two shapes touch. Short of WHOLE_LENGTH, `length` is 1 if they share any, or else 0. */
bool outlines_touch(const Gauge *gauge, size_t a, size_t b, double *length);
