/* figure.scatter and figure.line: the same chart, with the points apart or joined. */
#include <glib.h>

#include "layer/series.h"

enum { MOST_SERIES = 48 };

typedef struct {
    const WfTable *data, *curve;
    const char *x, *colour, *curve_x;
    WfTexts y, colours, curve_y;
    bool log_x, log_y, trend, diagonal, from_zero;
    WfNumbers x_lines, y_lines;
    const char *x_label, *y_label;
    PAGE_KEYS;
} Args;

/* The named column; else the ids, as numbers if they all are, or as names along the axis. */
static const double *x_values(Chart *chart, const WfTable *table, const char *name)
{
    if (name && g_strcmp0(name, table->keys->name) != 0) {
        const WfColumn *column = number_column(chart->call, table, name);
        if (column && !chart->x.title)
            chart->x.title = column_title(chart->figure, column);
        wf_keep(chart->figure, table);
        return column ? column->numbers : NULL;
    }
    double *x = WF_NEW(chart->figure, double, table->rows);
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
        Palette palette = {joined ? CATEGORICAL : AUTOMATIC, CONTINUOUS, .colours = a->colours,
                           .uncounted = joined};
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
        else
            add_series(chart, (Series){ys->rows, x, y, category_colour(j), shading.colour,
                                       .marked = true});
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
    for (size_t i = 0; i < ys->rows && chart->x.scale.whole; i++)
        chart->x.scale.whole = !(x[i] > floor(x[i]));
    if (!chart->y.title && ys->width == 1)
        chart->y.title = column_title(figure, ys->columns);
    add_data(chart, a, x, ys, joined);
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
                                .draw = draw_chart,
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
