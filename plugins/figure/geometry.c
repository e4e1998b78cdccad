/* Polygons are rasterised once, each in a colour that is its row number. Every panel is then a
 * look-up, and neighbours meet without the pale seams that antialiasing them one by one leaves. */
#include "geometry.h"

#include <glib.h>

enum { SAMPLES = 2, BAND = 128, MOST_VECTOR_POLYGONS = 10000 };
enum { COAST = 0x777777, BORDER = 0x808080 };
#define LEAST_BORDERED 5.0 /* in points; borders would swamp the colour of smaller polygons */
#define FARTHEST 4e6       /* Cairo's coordinates are 24-bit */

static const WfColour MARKS[] = {0xffd92f, 0x1b9e77, 0x7570b3};

View view_of(WfBox extent, Box box)
{
    WfPoint size = {extent.high.x - extent.low.x, extent.high.y - extent.low.y};
    double scale = 0.96 * fmin(box.width / size.x, box.height / size.y);
    return (View){
        box, {extent.low.x + size.x / 2, extent.low.y + size.y / 2}, isfinite(scale) ? scale : 1};
}

static WfPoint place(const View *view, WfPoint p)
{
    double x = view->box.x + view->box.width / 2 + (p.x - view->middle.x) * view->scale;
    double y = view->box.y + view->box.height / 2 - (p.y - view->middle.y) * view->scale;
    return (WfPoint){CLAMP(x, -FARTHEST, FARTHEST), CLAMP(y, -FARTHEST, FARTHEST)};
}

/* A row's rings, without the points that lie within `detail` of the one before. */
static void trace(cairo_t *cr, const View *view, const WfShapes *shapes, size_t row, double detail)
{
    for (size_t r = shapes->first_ring[row]; r < shapes->first_ring[row + 1]; r++) {
        WfPoint last = {INFINITY, INFINITY};
        cairo_new_sub_path(cr);
        for (size_t i = shapes->first_point[r]; i < shapes->first_point[r + 1]; i++) {
            WfPoint p = place(view, shapes->points[i]);
            if (fabs(p.x - last.x) + fabs(p.y - last.y) >= detail) {
                cairo_line_to(cr, p.x, p.y);
                last = p;
            }
        }
        cairo_close_path(cr);
    }
}

typedef struct {
    uint32_t row;
    float top, bottom;
} Visible;

static Visible *find_visible(WfCall *call, const View *view, const WfShapes *shapes, size_t *count)
{
    Visible *visible = WF_NEW(call, Visible, shapes->rows);
    Box box = view->box;
    *count = 0;
    for (uint32_t row = 0; row < shapes->rows; row++) {
        WfBox extent = EMPTY_EXTENT;
        extent_include(&extent, shapes, row);
        WfPoint low = place(view, extent.low), high = place(view, extent.high);
        if (high.x >= box.x && low.x <= box.x + box.width && low.y >= box.y &&
            high.y <= box.y + box.height)
            visible[(*count)++] = (Visible){row, (float)high.y, (float)low.y};
    }
    return visible;
}

typedef struct {
    const WfShapes *shapes;
    View view; /* in samples */
    size_t width, height, count;
    const Visible *visible;
    uint32_t *rows; /* of each sample, from 1; 0 outside */
    bool *bordered; /* by the same numbers */
    Raster raster;
    const WfColour *colours;
} Index;

static void index_band(void *context, WfRange band)
{
    const Index *index = context;
    uint32_t *rows = index->rows + band.begin * index->width;
    cairo_surface_t *image =
        cairo_image_surface_create_for_data((uint8_t *)rows, CAIRO_FORMAT_RGB24, (int)index->width,
                                            (int)(band.end - band.begin), 4 * (int)index->width);
    cairo_t *cr = cairo_create(image);
    cairo_translate(cr, 0, -(double)band.begin);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    for (const Visible *v = index->visible; v < index->visible + index->count; v++)
        if (v->bottom >= (float)band.begin && v->top <= (float)band.end) {
            trace(cr, &index->view, index->shapes, v->row, 0);
            set_colour(cr, v->row + 1);
            cairo_fill(cr);
        }
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    for (size_t i = 0; i < (band.end - band.begin) * index->width; i++)
        rows[i] &= WHITE;
}

static Index *index_new(WfCall *call, const View *view, const WfShapes *shapes, Raster raster)
{
    Index *index = WF_NEW(call, Index, 1);
    *index = (Index){shapes, *view, raster.width * SAMPLES, raster.height * SAMPLES};
    index->view.box = (Box){0, 0, (double)index->width, (double)index->height};
    index->view.scale *= raster.per_point * SAMPLES;
    index->visible = find_visible(call, &index->view, shapes, &index->count);
    index->rows = WF_NEW(call, uint32_t, index->width * index->height);
    index->bordered = WF_NEW(call, bool, shapes->rows + 1);
    for (const Visible *v = index->visible; v < index->visible + index->count; v++)
        index->bordered[v->row + 1] =
            v->bottom - v->top > LEAST_BORDERED * raster.per_point * SAMPLES;
    wf_parallel(call, index->height, BAND, index_band, index);
    return index;
}

/* The colour of one sample, which is part of a line if the next lies in another polygon. */
static uint32_t sample_at(const Index *index, size_t x, size_t y)
{
    const uint32_t *row = index->rows + y * index->width + x;
    uint32_t right = row[x + 1 < index->width],
             below = row[y + 1 < index->height ? index->width : 0];
    if (*row == right && *row == below)
        return *row ? 0xff000000 | index->colours[*row - 1] : 0;
    if (!*row || !right || !below)
        return 0xff000000 | COAST;
    WfColour colour = index->colours[*row - 1];
    bool border = index->bordered[*row] && index->bordered[right] && index->bordered[below];
    return 0xff000000 |
           (border && index->count < MOST_VECTOR_POLYGONS ? mix_colours(colour, BORDER, 0.35)
                                                          : colour);
}

static void colour_rows(void *context, WfRange rows)
{
    const Index *index = context;

    for (size_t y = rows.begin; y < rows.end; y++)
        for (size_t x = 0; x < index->raster.width; x++) {
            uint32_t even = 0, odd = 0; /* two channels in each */
            for (size_t s = 0; s < SAMPLES * SAMPLES; s++) {
                uint32_t sample =
                    sample_at(index, x * SAMPLES + s % SAMPLES, y * SAMPLES + s / SAMPLES);
                even += sample & 0xff00ff;
                odd += sample >> 8 & 0xff00ff;
            }
            index->raster.pixels[y * index->raster.width + x] =
                (even / (SAMPLES * SAMPLES) & 0xff00ff) | (odd / (SAMPLES * SAMPLES) & 0xff00ff)
                                                              << 8;
        }
}

static void stroke_all(cairo_t *cr, const View *view, const WfShapes *shapes,
                       const Visible *visible, size_t count, double width, WfColour colour)
{
    set_colour(cr, colour);
    cairo_set_line_width(cr, width);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (size_t v = 0; v < count; v++) {
        trace(cr, view, shapes, visible[v].row, 0.1);
        cairo_stroke(cr);
    }
}

/* As paths, which can be edited; false if they are too many for a usable file. */
static bool fill_paths(const Canvas *canvas, const View *view, const WfShapes *shapes,
                       const WfColour *colours)
{
    cairo_t *cr = canvas->cr;
    size_t count;
    const Visible *visible = find_visible(canvas->call, view, shapes, &count);
    if (count > MOST_VECTOR_POLYGONS)
        return false;
    stroke_all(cr, view, shapes, visible, count, 0.6, COAST);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_line_width(cr, 0.15);
    for (const Visible *v = visible; v < visible + count; v++) {
        trace(cr, view, shapes, v->row, 0.1);
        set_colour(cr, colours[v->row]);
        cairo_fill_preserve(cr);
        set_colour(cr, mix_colours(colours[v->row], BORDER,
                                   v->bottom - v->top > LEAST_BORDERED ? 0.35 : 0));
        cairo_stroke(cr);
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
            WfPoint p = at[count] = place(view, shapes->points[shapes->first_point[r]]);
            each[count] = colours ? colours[row] : colour;
            count += p.x >= box.x && p.x <= box.x + box.width && p.y >= box.y &&
                     p.y <= box.y + box.height;
        }
    draw_dots(canvas, box, at, count, each, 0);
}

void fill_shapes(Canvas *canvas, const View *view, const WfShapes *shapes, const WfColour *colours)
{
    if (!shapes->polygons) {

        dot_shapes(canvas, view, shapes, colours, 0);
        return;
    }
    if (!canvas->memo && is_vector(canvas->cr) && fill_paths(canvas, view, shapes, colours))
        return;
    Raster raster = raster_new(canvas, view->box);
    if (!canvas->memo)
        canvas->memo = index_new(canvas->call, view, shapes, raster);
    Index *index = canvas->memo;
    index->raster = raster;
    index->colours = colours;
    wf_parallel(canvas->call, raster.height, BAND / 4, colour_rows, index);
    raster_paint(canvas, raster);
}

void mark_shapes(const Canvas *canvas, const View *view, const WfShapes *shapes, size_t layer)
{
    if (!shapes->polygons) {
        dot_shapes(canvas, view, shapes, NULL, MARKS[layer % G_N_ELEMENTS(MARKS)]);
        return;
    }
    size_t count;
    const Visible *visible = find_visible(canvas->call, view, shapes, &count);
    stroke_all(canvas->cr, view, shapes, visible, count, layer ? 1 : 0.6,
               layer ? MARKS[(layer - 1) % G_N_ELEMENTS(MARKS)] : INK);
}
