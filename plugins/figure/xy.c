/* figure.scatter and figure.line: the same chart, with the points apart or joined. */
#include <glib.h>

#include "layer/chart.h"

enum { MOST_MARKERS = 40, MOST_SERIES = 48 };

typedef struct {
    const WfTable *data, *curve;
    const char *x, *colour, *curve_x;
    WfTexts y, colours, curve_y;
    bool log_x, log_y, trend, diagonal, from_zero;
    WfNumbers x_lines, y_lines;
    const char *x_label, *y_label;
    PAGE_KEYS;
} Args;

typedef struct {
    size_t count;
    WfPoint *points;
    WfColour colour;
    const WfColour *colours;
    bool joined, marked;
} Series;

typedef struct {
    WfCall *call; /* while it is built */
    WfFigure *figure;
    Axis x, y;
    size_t count, left_out;
    Series *series;
    WfLegend legend;
    WfNumbers x_lines, y_lines;
    bool diagonal;
} Chart;

static void draw_series(const Canvas *canvas, const Plot *plot, const Series *series)
{
    WfPoint *at = WF_NEW(canvas->call, WfPoint, series->count);
    for (size_t i = 0; i < series->count; i++)
        at[i] = plot_at(plot, series->points[i].x, series->points[i].y);
    if (series->joined) {
        WfPoint last = {INFINITY, INFINITY};
        for (size_t i = 0; i < series->count; i++)
            if (isnan(at[i].x))
                cairo_new_sub_path(canvas->cr);
            else if (hypot(at[i].x - last.x, at[i].y - last.y) > 0.2 || i + 1 == series->count) {
                last = at[i];
                cairo_line_to(canvas->cr, last.x, last.y);
            }
        set_colour(canvas->cr, series->colour);
        cairo_set_line_width(canvas->cr, 1.3);
        cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
        cairo_stroke(canvas->cr);
    }
    if (series->marked)
        draw_dots(canvas, plot->box, at, series->count, series->colours, series->colour);
    wf_release(canvas->call, at);
}

static void draw(Canvas *canvas, const void *state, size_t panel, Box box)
{
    (void)panel;
    const Chart *chart = state;
    cairo_t *cr = canvas->cr;
    Plot plot = draw_axes(canvas, box, chart->x, chart->y);
    clip_to(cr, plot.box);
    for (size_t s = 0; s < chart->count; s++)
        draw_series(canvas, &plot, &chart->series[s]);
    for (const double *x = chart->x_lines.item; x < chart->x_lines.item + chart->x_lines.count; x++)
        draw_rule(cr, &plot, (WfPoint){*x, plot.y.low}, (WfPoint){*x, plot.y.high});
    for (const double *y = chart->y_lines.item; y < chart->y_lines.item + chart->y_lines.count; y++)
        draw_rule(cr, &plot, (WfPoint){plot.x.low, *y}, (WfPoint){plot.x.high, *y});
    double low = fmax(plot.x.low, plot.y.low), high = fmin(plot.x.high, plot.y.high);
    if (chart->diagonal && low < high)
        draw_rule(cr, &plot, (WfPoint){low, low}, (WfPoint){high, high});
}

static Series *add_series(Chart *chart, size_t room, WfColour colour)
{
    chart->series = wf_grow(chart->figure, chart->series, chart->count + 1, sizeof(Series));
    chart->series[chart->count] = (Series){0, WF_NEW(chart->figure, WfPoint, room), colour};
    return &chart->series[chart->count++];
}

static void add_point(Chart *chart, Series *series, double x, double y)
{
    bool shown = scale_shows(&chart->x.scale, x) && scale_shows(&chart->y.scale, y);
    series->points[series->count++] = shown ? (WfPoint){x, y} : (WfPoint){NAN, NAN};
    chart->left_out += !shown;
    scale_include(&chart->x.scale, &x, shown);
    scale_include(&chart->y.scale, &y, shown);
}

/* One line through the rows, from left to right; with `groups`, only through that group's. */
static Series *add_line(Chart *chart, const double *x, const double *y, size_t rows,
                        const char *const *groups, const char *group, WfColour colour)
{
    double *place = WF_NEW(chart->call, double, rows);
    size_t members = 0;
    for (size_t i = 0; i < rows; i++) {
        place[i] = isnan(x[i]) ? INFINITY : x[i];
        members += !groups || g_strcmp0(groups[i], group) == 0;
    }
    const uint32_t *order = wf_order(chart->call, place, rows);
    Series *series = add_series(chart, members, colour);
    for (const uint32_t *i = order; i < order + rows; i++)
        if (!groups || g_strcmp0(groups[*i], group) == 0)
            add_point(chart, series, x[*i], y[*i]);
    series->joined = true;
    series->marked = members <= MOST_MARKERS;
    wf_release(chart->call, place);
    wf_release(chart->call, order);
    return series;
}

/* The least-squares line of the first series, straight on the page. */
static void add_trend(Chart *chart)
{
    Series first = chart->series[0];
    Scale across = scale_padded(chart->x.scale, 0), up = scale_padded(chart->y.scale, 0);
    across.to = up.to = 1;
    double n = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (const WfPoint *p = first.points; p < first.points + first.count; p++)
        if (!isnan(p->x)) {
            double x = scale_at(&across, p->x), y = scale_at(&up, p->y), dx = x - mean_x;
            mean_x += dx / ++n;
            mean_y += (y - mean_y) / n;
            xx += dx * (x - mean_x);
            xy += dx * (y - mean_y);
        }
    Series *line = add_series(chart, 2, diverging_colour(0));
    line->joined = true;
    for (int end = 0; end < 2 && xx > 0; end++) {
        double share = mean_y + xy / xx * (end - mean_x);
        line->points[line->count++] =
            (WfPoint){end ? across.high : across.low, up.log ? up.low * pow(up.high / up.low, share)
                                                             : up.low + share * (up.high - up.low)};
    }
}

/* The named column; else the ids, as numbers if they all are, or as names along the axis. */
static const double *x_values(Chart *chart, const WfTable *table, const char *name)
{
    if (name && g_strcmp0(name, table->keys->name) != 0) {
        const WfColumn *column = number_column(chart->call, table, name);
        if (column && !chart->x.title)
            chart->x.title = column_title(chart->figure, column);
        return column ? column->numbers : NULL;
    }
    double *x = WF_NEW(chart->call, double, table->rows);
    bool numbers = true;
    for (size_t i = 0; i < table->rows && numbers; i++)
        numbers = wf_number_parse(table->keys->id[i], &x[i]);
    for (size_t p = 0; p < table->rows && !numbers; p++) {
        x[table->keys->order[p]] = (double)p;
        wf_texts_add(chart->figure, &chart->x.names,
                     wf_text(chart->figure, table->keys->id[table->keys->order[p]]));
        chart->x.scale.log = false;
    }
    chart->x.title = chart->x.title ? chart->x.title : wf_text(chart->figure, table->keys->name);
    return x;
}

static void add_groups(Chart *chart, const double *x, const double *y, const WfTable *table,
                       const WfColumn *by, const WfColour *colours)
{
    const char *const *groups = wf_table_text(chart->call, table, by->name);
    WfTexts seen = {0};
    for (size_t i = 0; i < table->rows && seen.count <= MOST_SERIES; i++)
        if (wf_texts_find(seen, groups[i] ? groups[i] : "") < 0) {
            wf_texts_add(chart->call, &seen, groups[i] ? groups[i] : "");
            add_line(chart, x, y, table->rows, groups, groups[i], colours[i]);
        }
    if (seen.count > MOST_SERIES)
        wf_fail(chart->call, "column '%s' makes more than %d lines; choose some rows first",
                by->name, MOST_SERIES);
}

static void add_data(Chart *chart, const Args *a, const double *x, const WfTable *ys, bool joined)
{
    WfShading shading = {0};
    const WfColumn *by = a->colour ? wf_table_column(chart->call, a->data, a->colour) : NULL;
    if (by) {
        Palette palette = {joined ? CATEGORICAL : AUTOMATIC, CONTINUOUS, .colours = a->colours};
        shading = shade_column(chart->call, chart->figure, a->data, by, &palette);
        chart->legend = shading.legend;
        chart->legend.title = column_title(chart->figure, by);
    }
    if (by && ys->width > 1)
        wf_fail(chart->call,
                "`colour` needs one column in `y`, since colours would tell them apart");

    for (size_t j = 0; j < ys->width && !wf_failed(chart->call); j++) {
        const double *y = ys->columns[j].numbers;
        if (!by && (ys->width > 1 || a->curve_y.count))
            legend_add(chart->figure, &chart->legend, column_title(chart->call, &ys->columns[j]),
                       category_colour(j));
        if (joined && by)
            add_groups(chart, x, y, a->data, by, shading.colour);
        else if (joined)
            add_line(chart, x, y, ys->rows, NULL, NULL, category_colour(j));
        if (joined)
            continue;
        Series *series = add_series(chart, ys->rows, category_colour(j));
        series->marked = true;
        series->colours = shading.colour;
        for (size_t i = 0; i < ys->rows; i++)
            add_point(chart, series, x[i], y[i]);
    }
}

static void add_curves(Chart *chart, const Args *a, size_t colours_used)
{
    const WfTable *table = a->curve ? a->curve : a->data;
    const double *x = x_values(chart, table, a->curve_x ? a->curve_x : a->x);
    const WfTable *ys = figure_columns(chart->call, chart->figure, table,
                                       a->curve_y.count ? a->curve_y : a->y, true);
    for (size_t j = 0; x && ys && j < ys->width; j++) {
        WfColour colour = category_colour(colours_used + j);
        add_line(chart, x, ys->columns[j].numbers, ys->rows, NULL, NULL, colour)->marked = false;
        if (a->curve_y.count)
            legend_add(chart->figure, &chart->legend, column_title(chart->call, &ys->columns[j]),
                       colour);
    }
}

static Scale finish_scale(Scale scale, WfNumbers lines, bool from_zero)
{
    scale_include(&scale, lines.item, lines.count);
    scale_include(&scale, &(double){0}, from_zero);
    return scale_padded(scale, 0.04);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    bool joined = g_str_equal(wf_op(call)->name, "figure.line");
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    Chart *chart = WF_NEW(figure, Chart, 1);
    *chart = (Chart){call,
                     figure,
                     {{INFINITY, -INFINITY, a->log_x, true}, wf_text(figure, a->x_label)},
                     {{INFINITY, -INFINITY, a->log_y}, wf_text(figure, a->y_label)},
                     .x_lines = figure_numbers(figure, a->x_lines),
                     .y_lines = figure_numbers(figure, a->y_lines),
                     .diagonal = a->diagonal};
    const double *x = x_values(chart, a->data, a->x);
    const WfTable *ys = x ? figure_columns(call, figure, a->data, a->y, true) : NULL;
    if (!ys)
        return false;
    for (size_t i = 0; i < ys->rows; i++)
        chart->x.scale.whole &= !(x[i] > floor(x[i]));
    if (!chart->y.title && ys->width == 1)
        chart->y.title = column_title(figure, ys->columns);
    add_data(chart, a, x, ys, joined);
    figure->dense = !joined && ys->rows * ys->width > MOST_SPARSE_MARKS;
    if (chart->left_out)
        wf_note(call, "left out %s with a missing value%s",
                wf_counted(call, chart->left_out, "point"),
                a->log_x || a->log_y ? ", or one that a log axis cannot show" : "");
    if (a->trend && chart->count)
        add_trend(chart);
    if (a->curve || a->curve_y.count)
        add_curves(chart, a, ys->width);
    chart->x.scale =
        finish_scale(chart->x.scale, a->x_lines, a->from_zero && !chart->x.names.count);
    chart->y.scale = finish_scale(chart->y.scale, a->y_lines, a->from_zero);
    return figure_finish(call, figure,
                         (Page){.panel_height = fmax(figure->width * (joined ? 0.45 : 0.66), 130),
                                .legend = chart->legend,
                                .draw = draw,
                                .state = chart});
}

#define XY_ARGS                                                                                    \
    WF_ARGS(                                                                                       \
        Args, WF_PORT(Args, data, "The table."),                                                   \
        WF_PARAM(Args, x, "The column along the bottom. By default, the ids.", WF_OPTIONAL),       \
        WF_PARAM(Args, y, "The columns up the side, one series each."),                            \
        WF_PARAM(Args, colour, "A column that colours points, or splits lines.", WF_OPTIONAL),     \
        WF_PARAM(Args, colours, "Fixed colours of categories, as in HH=#d7191c.", WF_OPTIONAL),    \
        WF_PORT(Args, curve, "A table of fitted lines to lay on top.", WF_OPTIONAL),               \
        WF_PARAM(Args, curve_x, "The fitted lines' x column. By default, x.", WF_OPTIONAL),        \
        WF_PARAM(Args, curve_y, "Their y columns, in curve or else in data.", WF_OPTIONAL),        \
        WF_PARAM(Args, trend, "Add the least-squares line of the first series."),                  \
        WF_PARAM(Args, diagonal, "Add the line y = x."),                                           \
        WF_PARAM(Args, x_lines, "Values of x to mark with dashed lines.", WF_OPTIONAL),            \
        WF_PARAM(Args, y_lines, "Values of y to mark with dashed lines.", WF_OPTIONAL),            \
        WF_PARAM(Args, log_x, "Use a log scale for x."),                                           \
        WF_PARAM(Args, log_y, "Use a log scale for y."),                                           \
        WF_PARAM(Args, from_zero, "Make both axes reach zero."),                                   \
        WF_PARAM(Args, x_label, "By default, the column's name.", WF_OPTIONAL),                    \
        WF_PARAM(Args, y_label, "By default, the column's name.", WF_OPTIONAL), PAGE_PARAMS(Args))

const WfOp figure_scatter = {
    .name = "figure.scatter",
    .revision = 1,
    .summary = "Draws a point for each row. Crowded points darken.",
    .example = "cloud: {use: figure.scatter, data: spectrum.vectors, x: ev1, y: ev2}",
    XY_ARGS,
    FIGURE_RESULTS,
    .run = run,
};

const WfOp figure_line = {
    .name = "figure.line",
    .revision = 1,
    .summary = "Draws lines through the rows, from left to right.",
    .example = "scree: {use: figure.line, data: spectrum.values, y: eigenvalue}",
    XY_ARGS,
    FIGURE_RESULTS,
    .run = run,
};
