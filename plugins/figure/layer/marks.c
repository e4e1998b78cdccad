#include "chart.h"

void add_mark(const Canvas *canvas, WfMark mark)
{
    WfDrawing *drawing = canvas->drawing;
    drawing->marks = wf_grow(canvas->call, drawing->marks, drawing->count + 1, sizeof mark);
    drawing->marks[drawing->count++] = mark;
}

WfMark box_mark(WfMarkKind kind, Box box, WfColour fill)
{
    return (WfMark){kind, fill, .at = {box.x, box.y}, .size = {box.width, box.height}};
}

void fill_box(const Canvas *canvas, Box box, WfColour colour)
{
    add_mark(canvas, box_mark(WF_RECTANGLE, box, colour));
}

void clip_to(const Canvas *canvas, Box box)
{
    add_mark(canvas, box_mark(WF_CLIP, box, WF_CLEAR));
}

WfMark path_mark(const WfPoint *points, size_t count, double width, WfColour colour)
{
    return (WfMark){WF_PATH,          WF_CLEAR,      colour, .stroke_width = width,
                    .points = points, .count = count};
}

WfMark line_mark(const Canvas *canvas, WfPoint from, WfPoint to, double width, WfColour colour)
{
    WfPoint *ends = WF_NEW(canvas->call, WfPoint, 2);
    ends[0] = from;
    ends[1] = to;
    return path_mark(ends, 2, width, colour);
}

void draw_line(const Canvas *canvas, WfPoint from, WfPoint to, double width, WfColour colour)
{
    add_mark(canvas, line_mark(canvas, from, to, width, colour));
}

Raster raster_new(const Canvas *canvas, Box box)
{
    double per = canvas->drawing->pixels_per_point;
    size_t width = (size_t)fmax(box.width * per, 0) + 2,
           height = (size_t)fmax(box.height * per, 0) + 2;
    box = (Box){floor(box.x * per) / per, floor(box.y * per) / per, (double)width / per,
                (double)height / per};
    Raster raster = {box, per, width, height, WF_NEW(canvas->call, uint32_t, width *height)};
    WfMark mark = box_mark(WF_PIXELS, box, WF_CLEAR);
    mark.pixels = raster.pixels;
    mark.count = width * height;
    mark.across = width;
    add_mark(canvas, mark);
    return raster;
}
