#include <string.h>

#include "chart.h"

static constexpr double TICK = 3.0;
static constexpr double GAP = 5.0;

enum { MOST_MEASURED = 400 };

Axis named_axis(WfTexts names, const char *title)
{
    return (Axis){{.low = -0.5, .high = (double)names.count - 0.5}, title, names};
}

WfPoint plot_at(const Plot *plot, double x, double y)
{
    return (WfPoint){scale_at(&plot->x, x), scale_at(&plot->y, y)};
}

static double widest(const char *const *labels, size_t count)
{
    double width = 0;
    for (size_t i = 0; i < count; i += count / MOST_MEASURED + 1)
        width = fmax(width, text_width(labels[i]));
    return width;
}

/* Names that would overlap are shown at intervals. */
static size_t stride(WfTexts names, double length)
{
    return (size_t)ceil((double)names.count * (TEXT_SIZE + 1) / fmax(length, 1));
}

/* Census labels run from the general to the particular, so a long one loses its first parts. */
static const char *shortened(WfCall *call, const char *name, double room)
{
    const char *rest = name;
    for (const char *colon; (colon = strstr(rest, ": ")) && text_width(rest) > room;)
        rest = colon + 2;
    return rest == name || text_width(rest) > room ? name : wf_format(call, "… %s", rest);
}

static void draw_y(const Canvas *canvas, const Plot *plot, WfTexts names, const Ticks *ticks,
                   double room)
{
    Box box = plot->box;
    for (size_t i = 0; i < names.count; i += stride(names, box.height))
        draw_text(canvas, box.x - GAP, scale_at(&plot->y, (double)i),
                  shortened(canvas->call, names.item[i], room), (Pen){RIGHT, .most_width = room});
    for (size_t i = 0; i < ticks->count; i++) {
        double y = scale_at(&plot->y, ticks->value[i]);
        draw_line(canvas, (WfPoint){box.x, y}, (WfPoint){box.x + box.width, y}, 0.5, GRID);
        draw_line(canvas, (WfPoint){box.x - TICK, y}, (WfPoint){box.x, y}, 0.6, MUTED);
        draw_text(canvas, box.x - GAP, y, ticks->label[i], (Pen){RIGHT});
    }
    if (ticks->count)
        draw_line(canvas, (WfPoint){box.x, box.y}, (WfPoint){box.x, box.y + box.height}, 0.6,
                  MUTED);
}

static void draw_x(const Canvas *canvas, const Plot *plot, WfTexts names, double upright_room)
{
    Box box = plot->box;
    double base = box.y + box.height, middle = base + TICK + LINE_HEIGHT / 2;
    for (size_t i = 0; i < names.count; i += stride(names, box.width))
        draw_text(canvas, scale_at(&plot->x, (double)i), upright_room ? base + GAP : middle,
                  names.item[i],
                  upright_room ? (Pen){RIGHT, .most_width = upright_room, .upwards = true}
                               : (Pen){CENTRE});
    if (names.count)
        return;
    Ticks ticks = scale_ticks(canvas->call, &plot->x, box.width / 45);
    double free_from = -INFINITY;
    for (size_t i = 0; i < ticks.count; i++) {
        double x = scale_at(&plot->x, ticks.value[i]), half = text_width(ticks.label[i]) / 2;
        draw_line(canvas, (WfPoint){x, box.y}, (WfPoint){x, base}, 0.5, GRID);
        draw_line(canvas, (WfPoint){x, base}, (WfPoint){x, base + TICK}, 0.6, MUTED);
        if (x - half < free_from)
            continue;
        draw_text(canvas, x, middle, ticks.label[i], (Pen){CENTRE});
        free_from = x + half + GAP;
    }
    draw_line(canvas, (WfPoint){box.x, base}, (WfPoint){box.x + box.width, base}, 0.6, MUTED);
}

Plot draw_axes(const Canvas *canvas, Box box, Axis x, Axis y)
{
    Ticks ticks = y.names.count ? (Ticks){0} : scale_ticks(canvas->call, &y.scale, box.height / 32);
    double beside = y.names.count
                        ? fmin(widest(y.names.item, y.names.count), LABEL_SHARE * box.width)
                        : widest(ticks.label, ticks.count);
    beside = fmax(beside, y.room);
    double left = beside + GAP + (y.title ? LINE_HEIGHT + GAP : 0);
    double width = box.width - left - 2 * GAP, longest = widest(x.names.item, x.names.count);
    double upright =
        (longest + 2) * (double)x.names.count > width ? fmin(longest, 0.4 * box.height) : 0;
    double below = GAP + (upright ? upright : LINE_HEIGHT) + (x.title ? LINE_HEIGHT : 0);
    Plot plot = {{box.x + left, box.y + TICK, width, box.height - below - TICK}, x.scale, y.scale};
    double top = plot.box.y, base = top + plot.box.height;
    plot.x.from = plot.box.x;
    plot.x.to = plot.box.x + width;
    plot.y.from = y.names.count ? top : base;
    plot.y.to = y.names.count ? base : top;
    draw_x(canvas, &plot, x.names, upright);
    draw_y(canvas, &plot, y.names, &ticks, beside);
    draw_text(canvas, plot.box.x + width / 2, box.y + box.height - LINE_HEIGHT / 2, x.title,
              (Pen){CENTRE, .most_width = width});
    draw_text(canvas, box.x + LINE_HEIGHT / 2, (top + base) / 2, y.title,
              (Pen){CENTRE, .most_width = plot.box.height, .upwards = true});
    return plot;
}

void draw_rule(const Canvas *canvas, const Plot *plot, WfPoint from, WfPoint to)
{
    from = plot_at(plot, from.x, from.y);
    to = plot_at(plot, to.x, to.y);
    if (!isfinite(from.x + from.y + to.x + to.y))
        return;
    WfMark rule = line_mark(canvas, from, to, 0.7, MUTED);
    rule.dashed = true;
    add_mark(canvas, rule);
}
