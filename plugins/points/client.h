/* For operations of any family that take values at points. */
#pragma once

#include "earth.h"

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

/* The points that distance.geodesic sets in a plane or in space. NULL if the call has failed. */
static inline const WfDistance *ground_distance(WfCall *call, const WfShapes *points)
{
    return wf_result(wf_invoke(call, "distance.geodesic", WF_SETTINGS({"shapes", .value = points})),
                     "distance");
}

/* Names the points that lie exactly on another, and says what is done with them. */
static inline void note_coincident(WfCall *call, const WfDistance *distance, const WfKdTree *tree,
                                   const char *treatment)
{
    WfTexts ids = {0};
    for (uint32_t i = 0; i < tree->count; i++) {
        uint32_t first;
        double squared;
        wf_kdtree_nearest(tree, wf_row(distance->points, i), WF_NO_ROW, 1, &first, &squared);
        if (first != i)
            wf_texts_add(
                call, &ids,
                wf_format(call, "%s = %s", distance->keys->id[i], distance->keys->id[first]));
    }
    if (ids.count)
        wf_note(call, "%s at the same place as another (%s): %s",
                wf_counted(call, ids.count, "point"), wf_list(call, ids, 10), treatment);
}

#define POINTS_PORT(Struct)                                                                        \
    WF_PORT(Struct, points, "Points or polygons with the data as attributes, from points.locate.")
