#include <math.h>
#include <wardflow/shapes.h>

WfShapes *wf_shapes_new(WfCall *call, const WfTable *attributes, size_t rings, size_t points)
{
    WfShapes *shapes = WF_NEW(call, WfShapes, 1);
    *shapes = (WfShapes){
        .type = WF_SHAPES,
        .keys = attributes->keys,
        .rows = attributes->rows,
        .first_ring = WF_NEW(shapes, size_t, attributes->rows + 1),
        .first_point = WF_NEW(shapes, size_t, rings + 1),
        .hole = WF_NEW(shapes, bool, rings),
        .points = WF_NEW(shapes, WfPoint, points),
        .attributes = attributes,
    };
    wf_keep(shapes, attributes);
    return shapes;
}

WfShapes *wf_points_new(WfCall *call, const WfTable *attributes, const WfShapes *like)
{
    WfShapes *points = wf_shapes_new(call, attributes, attributes->rows, attributes->rows);
    for (size_t i = 0; i <= points->rows; i++)
        points->first_ring[i] = points->first_point[i] = i;
    points->polygons = false;
    points->geographic = like && like->geographic;
    points->crs = like ? wf_text(points, like->crs) : NULL;
    return points;
}

WfBox wf_shapes_box(const WfShapes *shapes)
{
    WfBox box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    const WfPoint *end = shapes->points + shapes->first_point[shapes->first_ring[shapes->rows]];
    for (const WfPoint *p = shapes->points; p < end; p++)
        box = (WfBox){{fmin(box.low.x, p->x), fmin(box.low.y, p->y)},
                      {fmax(box.high.x, p->x), fmax(box.high.y, p->y)}};
    return box;
}
