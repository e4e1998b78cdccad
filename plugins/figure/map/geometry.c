#include "cover.h"

static constexpr double DETAIL = 0.1; /* in points */

enum { MOST_OUTLINE_POINTS = 50000 };

static const WfColour MARKS[] = {0xffd92f, 0x1b9e77, 0x7570b3};

View view_of(WfBox extent, Box box)
{
    WfPoint size = {extent.high.x - extent.low.x, extent.high.y - extent.low.y};
    double scale = 0.96 * fmin(box.width / size.x, box.height / size.y);
    return (View){
        box, {extent.low.x + size.x / 2, extent.low.y + size.y / 2}, isfinite(scale) ? scale : 1};
}

WfColour border_of(WfColour fill)
{
    return mix_colours(fill, 0x808080, 0.35);
}

static size_t points_of(const WfShapes *shapes, size_t row)
{
    return shapes->first_point[shapes->first_ring[row + 1]] -
           shapes->first_point[shapes->first_ring[row]];
}

/* A row's rings, without the points that lie within DETAIL of the one before. */
static WfMark trace(WfCall *call, const View *view, const WfShapes *shapes, size_t row)
{
    size_t first = shapes->first_ring[row], end = shapes->first_ring[row + 1], count = 0;
    WfPoint *points = WF_NEW(call, WfPoint, points_of(shapes, row) + end - first);
    for (size_t r = first; r < end; r++) {
        WfPoint last = {INFINITY, INFINITY};
        for (size_t i = shapes->first_point[r]; i + 1 < shapes->first_point[r + 1]; i++) {
            WfPoint p = view_place(view, shapes->points[i]);
            if (fabs(p.x - last.x) + fabs(p.y - last.y) >= DETAIL)
                last = points[count++] = p;
        }
        points[count++] = (WfPoint){NAN, NAN};
    }
    return (WfMark){WF_PATH, WF_CLEAR, .closed = true, .points = points, .count = count};
}

Visible *find_visible(WfCall *call, const View *view, const WfShapes *shapes, size_t *count)
{
    Visible *visible = WF_NEW(call, Visible, shapes->rows);
    Box box = view->box;
    *count = 0;
    for (uint32_t row = 0; row < shapes->rows; row++) {
        WfBox extent = EMPTY_EXTENT;
        extent_include(&extent, shapes, row);
        WfPoint low = view_place(view, extent.low), high = view_place(view, extent.high);
        if (high.x >= box.x && low.x <= box.x + box.width && low.y >= box.y &&
            high.y <= box.y + box.height)
            visible[(*count)++] = (Visible){row, (float)high.y, (float)low.y};
    }
    return visible;
}

static void stroke_all(const Canvas *canvas, const View *view, const WfShapes *shapes,
                       const Visible *visible, size_t count, double width, WfColour colour)
{
    for (size_t v = 0; v < count; v++) {
        WfMark outline = trace(canvas->call, view, shapes, visible[v].row);
        outline.stroke = colour;
        outline.stroke_width = width;
        add_mark(canvas, outline);
    }
}

/* As paths, which can be edited; false if they are too many for a usable file. */
static bool fill_paths(const Canvas *canvas, const View *view, const WfShapes *shapes,
                       const WfColour *colours)
{
    size_t count, first = canvas->drawing->count;
    const Visible *visible = find_visible(canvas->call, view, shapes, &count);
    if (count > MOST_PATHS)
        return false;
    stroke_all(canvas, view, shapes, visible, count, 0.6, COAST);
    for (size_t v = 0; v < count; v++) {
        WfMark area = canvas->drawing->marks[first + v];
        area.fill = colours[visible[v].row];
        area.stroke =
            visible[v].bottom - visible[v].top > LEAST_BORDERED ? border_of(area.fill) : area.fill;
        area.stroke_width = 0.15;
        add_mark(canvas, area);
    }
    return true;
}

static void dot_shapes(const Canvas *canvas, const View *view, const WfShapes *shapes,
                       const WfColour *colours, WfColour colour)
{
    size_t most = shapes->first_ring[shapes->rows], count = 0;
    WfPoint *at = WF_NEW(canvas->call, WfPoint, most);
    WfColour *each = WF_NEW(canvas->call, WfColour, most);
    Box box = view->box;
    for (size_t row = 0; row < shapes->rows; row++)
        for (size_t r = shapes->first_ring[row]; r < shapes->first_ring[row + 1]; r++) {
            WfPoint p = at[count] = view_place(view, shapes->points[shapes->first_point[r]]);
            each[count] = colours ? colours[row] : colour;
            count += p.x >= box.x && p.x <= box.x + box.width && p.y >= box.y &&
                     p.y <= box.y + box.height;
        }
    draw_dots(canvas, box, (Dots){at, count, each});
    wf_release(canvas->call, each);
    wf_release(canvas->call, at);
}

void fill_shapes(Canvas *canvas, const View *view, const WfShapes *shapes, const WfColour *colours)
{
    if (!shapes->polygons) {
        dot_shapes(canvas, view, shapes, colours, 0);
        return;
    }
    if (!canvas->memo && canvas->drawing->editable && fill_paths(canvas, view, shapes, colours))
        return;
    Raster raster = raster_new(canvas, view->box);
    if (!canvas->memo)
        canvas->memo = cover_new(canvas->call, view, shapes, raster);
    cover_fill(canvas->call, canvas->memo, raster, colours);
}

void mark_shapes(const Canvas *canvas, const View *view, const WfShapes *shapes, size_t layer)
{
    if (!shapes->polygons) {
        dot_shapes(canvas, view, shapes, NULL, MARKS[layer % G_N_ELEMENTS(MARKS)]);
        return;
    }
    size_t count, points = 0;
    const Visible *visible = find_visible(canvas->call, view, shapes, &count);
    for (size_t v = 0; v < count; v++)
        points += points_of(shapes, visible[v].row);
    WfColour colour = layer ? MARKS[(layer - 1) % G_N_ELEMENTS(MARKS)] : INK;
    if (canvas->drawing->editable ? count <= MOST_PATHS : points <= MOST_OUTLINE_POINTS) {
        stroke_all(canvas, view, shapes, visible, count, layer ? 1 : 0.6, colour);
        return;
    }
    Raster raster = raster_new(canvas, view->box);
    const Cover *cover = cover_new(canvas->call, view, shapes, raster);
    cover_outline(canvas->call, cover, raster, colour);
    wf_release(canvas->call, cover);
}
