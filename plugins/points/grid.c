#include "points.h"

enum { MOST_POINTS = 10000000 };
static constexpr double METRES_IN_A_DEGREE = 111195;

typedef struct {
    const WfShapes *shapes;
    int cells;
    double spacing;
} Args;

typedef struct {
    const WfShapes *points, *cells;
    const WfTable *coordinates;
} Results;

static const WfShapes *squares_around(WfCall *call, const WfShapes *points, WfPoint step)
{
    static const WfPoint CORNERS[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    WfShapes *cells = wf_shapes_new(call, points->attributes, points->rows, 5 * points->rows);
    cells->polygons = true;
    cells->geographic = points->geographic;
    cells->crs = wf_text(cells, points->crs);
    for (size_t i = 0; i <= points->rows; i++) {
        cells->first_ring[i] = i;
        cells->first_point[i] = 5 * i;
    }
    for (size_t p = 0; p < 5 * points->rows; p++)
        cells->points[p] = (WfPoint){points->points[p / 5].x + CORNERS[p % 5].x * step.x / 2,
                                     points->points[p / 5].y + CORNERS[p % 5].y * step.y / 2};
    return cells;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfBox box = wf_shapes_box(a->shapes);
    WfPoint middle = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2}, unit = {1, 1};
    if (a->shapes->geographic)
        unit = (WfPoint){METRES_IN_A_DEGREE * cos(middle.y * M_PI / 180), METRES_IN_A_DEGREE};
    double width = (box.high.x - box.low.x) * unit.x, height = (box.high.y - box.low.y) * unit.y;
    double spacing = isnan(a->spacing) ? fmax(width, height) / a->cells : a->spacing;
    if (!(spacing > 0))
        return wf_fail(call, "the shapes are all at one place, so no grid covers them");
    double across = fmax(1, ceil(width / spacing - 1e-9)),
           up = fmax(1, ceil(height / spacing - 1e-9));
    if (across * up > MOST_POINTS)
        return wf_fail(call, "a grid of %g x %g is above the limit of %s; widen the spacing",
                       across, up, wf_counted(call, MOST_POINTS, "point"));
    const WfKeys *keys = wf_keys_numbered(call, "cell", (size_t)(across * up));
    WfShapes *points = wf_points_new(call, wf_table_new(call, keys), a->shapes);
    WfPoint step = {spacing / unit.x, spacing / unit.y};
    WfPoint *point = points->points;
    for (int row = 0; row < (int)up; row++)
        for (int column = 0; column < (int)across; column++)
            *point++ = (WfPoint){middle.x + (column - (across - 1) / 2) * step.x,
                                 middle.y + (row - (up - 1) / 2) * step.y};
    *(Results *)results =
        (Results){points, squares_around(call, points, step), points_table(call, points)};
    return true;
}

const WfOp points_grid = {
    .name = "points.grid",
    .revision = 1,
    .summary = "A square grid of points over the bounding box of some shapes.",
    .example = "grid: {use: points.grid, shapes: centres, spacing: 500}",
    WF_ARGS(
        Args, WF_PORT(Args, shapes, "What to cover."),
        WF_PARAM(Args, cells, "Cells along the longer side.", WF_DEFAULT("100"), WF_AT_LEAST(1)),
        WF_PARAM(Args, spacing, "Or a cell's side; in metres if the shapes are in degrees.",
                 WF_OPTIONAL, WF_ABOVE(0))),
    WF_RESULTS(Results, WF_RESULT(Results, points, "The centres, by rows from the south-west."),
               WF_RESULT(Results, cells, "The squares, for maps."),
               WF_RESULT(Results, coordinates, "The columns x and y, or lon and lat.")),
    .run = run,
};
