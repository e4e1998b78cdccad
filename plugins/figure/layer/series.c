#include "series.h"

#include <glib.h>

enum { MOST_MARKERS = 40, POINTS_AT_ONCE = 1 << 14 };
static constexpr double STRIP = 0.5; /* in points; under half the width of a line */

typedef struct {
    const Plot *plot;
    const Series *series;
    WfPoint *at;
} Job;

static void place_points(void *context, WfRange range)
{
    const Job *job = context;
    const Scale *across = &job->plot->x, *up = &job->plot->y;
    for (size_t i = range.begin; i < range.end; i++) {
        double x = job->series->x[i], y = job->series->y[i];
        job->at[i] = scale_shows(across, x) && scale_shows(up, y) ? plot_at(job->plot, x, y)
                                                                  : (WfPoint){NAN, NAN};
    }
}

/* Within a narrow strip, a line looks the same with only its first, highest, lowest and last
 * points (Jugel and others 2014). */
static WfMark thinned_line(WfCall *call, const WfPoint *at, size_t count, WfColour colour)
{
    WfPoint *kept = WF_NEW(call, WfPoint, count);
    size_t size = 0;
    for (size_t first = 0, end; first < count; first = end) {
        size_t top = first, bottom = first;
        for (end = first + 1; end < count && at[end].x - at[first].x < STRIP; end++) {
            top = at[end].y < at[top].y ? end : top;
            bottom = at[end].y > at[bottom].y ? end : bottom;
        }
        size_t corners[] = {first, wf_min(top, bottom), wf_max(top, bottom), end - 1};
        for (size_t c = 0; c < G_N_ELEMENTS(corners); c++)
            if (c == 0 || corners[c] > corners[c - 1])
                kept[size++] = at[corners[c]];
    }
    return path_mark(kept, size, 1.3, colour);
}

static void draw_series(const Canvas *canvas, const Plot *plot, const Series *series)
{
    WfPoint *at = WF_NEW(canvas->call, WfPoint, series->count);
    wf_parallel(canvas->call, series->count, POINTS_AT_ONCE, place_points,
                &(Job){plot, series, at});
    if (series->joined)
        add_mark(canvas, thinned_line(canvas->call, at, series->count, series->colour));
    if (series->marked)
        draw_dots(canvas, plot->box, (Dots){at, series->count, series->colours, series->colour});
    wf_release(canvas->call, at);
}

void draw_chart(Canvas *canvas, const void *state, size_t, Box box)
{
    const Chart *chart = state;
    Plot plot = draw_axes(canvas, box, chart->x, chart->y);
    clip_to(canvas, plot.box);
    for (size_t s = 0; s < chart->count; s++)
        draw_series(canvas, &plot, &chart->series[s]);
    for (const double *x = chart->x_lines.item; x < chart->x_lines.item + chart->x_lines.count; x++)
        draw_rule(canvas, &plot, (WfPoint){*x, plot.y.low}, (WfPoint){*x, plot.y.high});
    for (const double *y = chart->y_lines.item; y < chart->y_lines.item + chart->y_lines.count; y++)
        draw_rule(canvas, &plot, (WfPoint){plot.x.low, *y}, (WfPoint){plot.x.high, *y});
    double low = fmax(plot.x.low, plot.y.low), high = fmin(plot.x.high, plot.y.high);
    if (chart->diagonal && low < high)
        draw_rule(canvas, &plot, (WfPoint){low, low}, (WfPoint){high, high});
}

static Series *append(Chart *chart, Series series)
{
    chart->series = wf_grow(chart->figure, chart->series, chart->count + 1, sizeof series);
    chart->series[chart->count] = series;
    return &chart->series[chart->count++];
}

Series *add_series(Chart *chart, Series series)
{
    Scale across = chart->x.scale, up = chart->y.scale;
    size_t left_out = 0;
    for (size_t i = 0; i < series.count; i++) {
        double x = series.x[i], y = series.y[i];
        if (!scale_shows(&across, x) || !scale_shows(&up, y)) {
            left_out++;
            continue;
        }
        across.low = MIN(across.low, x);
        across.high = MAX(across.high, x);
        up.low = MIN(up.low, y);
        up.high = MAX(up.high, y);
    }
    chart->x.scale = across;
    chart->y.scale = up;
    chart->left_out += left_out;
    return append(chart, series);
}

Series *add_line(Chart *chart, const double *x, const double *y, size_t rows,
                 const char *const *groups, const char *group, WfColour colour)
{
    double *place = WF_NEW(chart->call, double, 2 * rows), *height = place + rows;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        if (!groups || g_strcmp0(groups[i], group) == 0) {
            place[count] = isnan(x[i]) ? INFINITY : x[i];
            height[count++] = y[i];
        }
    const uint32_t *order = wf_order(chart->call, place, count);
    double *xs = WF_NEW(chart->figure, double, 2 * count), *ys = xs + count;
    for (size_t i = 0; i < count; i++) {
        xs[i] = place[order[i]];
        ys[i] = height[order[i]];
    }
    wf_release(chart->call, order);
    wf_release(chart->call, place);
    return add_series(
        chart, (Series){count, xs, ys, colour, .joined = true, .marked = count <= MOST_MARKERS});
}

void add_trend(Chart *chart)
{
    Series first = chart->series[0];
    Scale across = scale_padded(chart->x.scale, 0), up = scale_padded(chart->y.scale, 0);
    across.to = up.to = 1;
    double n = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < first.count; i++)
        if (scale_shows(&across, first.x[i]) && scale_shows(&up, first.y[i])) {
            double x = scale_at(&across, first.x[i]), y = scale_at(&up, first.y[i]),
                   dx = x - mean_x;
            mean_x += dx / ++n;
            mean_y += (y - mean_y) / n;
            xx += dx * (x - mean_x);
            xy += dx * (y - mean_y);
        }
    double *x = WF_NEW(chart->figure, double, 4), *y = x + 2;
    for (int end = 0; end < 2; end++) {
        double share = mean_y + xy / xx * (end - mean_x);
        x[end] = end ? across.high : across.low;
        y[end] =
            up.log ? up.low * pow(up.high / up.low, share) : up.low + share * (up.high - up.low);
    }
    append(chart, (Series){2, x, y, diverging_colour(0), .joined = true});
}
