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
