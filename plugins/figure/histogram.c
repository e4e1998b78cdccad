#include "layer/chart.h"

typedef struct {
    const WfTable *data;
    WfTexts columns;
    int bins;
    WfNumbers x_lines;
    const char *x_label, *y_label;
    PAGE_KEYS;
} Args;

typedef struct {
    Axis x, y;
    double first, step;
    size_t bins;
    double *count;
    WfNumbers lines;
} Histogram;

/* A value on an edge belongs above it, though 0.3 / 0.1 comes to just under 3. */
static double steps_in(double length, double step)
{
    return floor(length / step + 1e-9);
}

static Histogram count_bins(const WfFigure *figure, const Args *a, const WfColumn *column)
{
    Scale range = EMPTY_SCALE;
    scale_include(&range, column->numbers, a->data->rows);
    range = scale_padded(range, 0);
    double span = range.high - range.low, rice = fmin(2 * cbrt((double)a->data->rows) + 1, 60);
    Histogram h = {.step = a->bins ? span / a->bins : round_step(span / rice / 1.5)};
    h.first = a->bins ? range.low : steps_in(range.low, h.step) * h.step;
    h.bins =
        a->bins ? (size_t)a->bins : (size_t)fmin(steps_in(range.high - h.first, h.step), 200) + 1;
    h.count = WF_NEW(figure, double, h.bins);
    for (size_t i = 0; i < a->data->rows; i++)
        if (isfinite(column->numbers[i]))
            h.count[(size_t)fmin(fmax(steps_in(column->numbers[i] - h.first, h.step), 0),
                                 (double)h.bins - 1)]++;
    h.lines = figure_numbers(figure, a->x_lines);
    h.x.scale = (Scale){h.first, h.first + h.step * (double)h.bins};
    scale_include(&h.x.scale, h.lines.item, h.lines.count);
    h.x.scale = scale_padded(h.x.scale, 0.01);
    h.x.title = a->x_label ? wf_text(figure, a->x_label) : column_title(figure, column);
    h.y = (Axis){{0, 1, .whole = true}, wf_text(figure, a->y_label)};
    scale_include(&h.y.scale, h.count, h.bins);
    h.y.scale.high *= 1.04;
    return h;
}

static void draw(Canvas *canvas, const void *state, size_t panel, Box box)
{
    const Histogram *h = (const Histogram *)state + panel;
    Plot plot = draw_axes(canvas, box, h->x, h->y);
    for (size_t b = 0; b < h->bins; b++) {
        WfPoint top = plot_at(&plot, h->first + h->step * (double)b, h->count[b]);
        WfPoint foot = plot_at(&plot, h->first + h->step * (double)(b + 1), 0);
        double height = fmax(foot.y - top.y, 0.8); /* a lone outlier must still show */
        if (h->count[b] > 0)
            fill_box(canvas, (Box){top.x, foot.y - height, 0.92 * (foot.x - top.x), height},
                     category_colour(0));
    }
    for (const double *x = h->lines.item; x < h->lines.item + h->lines.count; x++)
        draw_rule(canvas, &plot, (WfPoint){*x, 0}, (WfPoint){*x, plot.y.high});
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    const WfTable *table = figure_columns(call, figure, a->data, a->columns, true);
    if (!table)
        return false;
    Histogram *panels = WF_NEW(figure, Histogram, table->width);
    for (size_t j = 0; j < table->width; j++)
        panels[j] = count_bins(figure, a, &table->columns[j]);
    size_t across = table->width > 4 ? 3 : wf_min(table->width, 2);
    return figure_finish(call, figure,
                         (Page){table->width, across, fmax(0.5 * panel_width(figure, across), 120),
                                .draw = draw, .state = panels});
}

const WfOp figure_histogram = {
    .name = "figure.histogram",
    .revision = 1,
    .summary = "Draws a histogram of each column.",
    .example = "spread: {use: figure.histogram, data: spectrum.vectors, columns: [ev1, ev2]}",
    WF_ARGS(Args, COLUMNS_PARAMS(Args),
            WF_PARAM(Args, bins, "How many. By default, bins of a round width.", WF_OPTIONAL,
                     WF_AT_LEAST(1), WF_AT_MOST(1000)),
            WF_PARAM(Args, x_lines, "Values to mark with dashed lines.", WF_OPTIONAL),
            WF_PARAM(Args, x_label, "By default, the column's name.", WF_OPTIONAL),
            WF_PARAM(Args, y_label, "What is counted.", WF_DEFAULT("Areas")), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
