#include "bar.h"

#include <string.h>

enum { MOST_BARS = 80, LONG_LABEL = 36 };

typedef struct {
    const WfTable *data;
    WfTexts columns;
    const char *label, *x_label;
    int extremes;
    bool sort, free_scales;
    WfNumbers x_lines;
    PAGE_KEYS;
} Args;

const char *const *row_labels(WfCall *call, const WfTable *table, const char *name)
{
    if (!name && !wf_table_find(table, "label"))
        return table->keys->id;
    const char *const *text = wf_table_text(call, table, name ? name : "label");
    const char **labels = text ? WF_NEW(call, const char *, table->rows) : NULL;
    for (size_t i = 0; text && i < table->rows; i++)
        labels[i] = text[i] ? text[i] : table->keys->id[i];
    return labels;
}

Bars bars_of(WfCall *call, const WfFigure *figure, const WfTable *table, const WfColumn *column,
             const char *const *labels, size_t extremes)
{
    uint32_t *rows = WF_NEW(call, uint32_t, table->rows);
    double *falling = WF_NEW(call, double, table->rows);
    size_t count = 0;
    for (const uint32_t *row = table->keys->order; row < table->keys->order + table->rows; row++)
        if (!extremes || isfinite(column->numbers[*row])) {
            falling[count] = -column->numbers[*row];
            rows[count++] = *row;
        }
    const uint32_t *order = extremes ? wf_order(call, falling, count) : NULL;
    WfTexts names = {0};
    Bars bars = {.value = WF_NEW(figure, double, extremes ? wf_min(2 * extremes, count) : count)};
    for (size_t i = 0; i < count; i++)
        if (!extremes || i < extremes || i + extremes >= count) {
            uint32_t row = rows[order ? order[i] : i];
            bars.value[names.count] = column->numbers[row];
            wf_texts_add(figure, &names, wf_text(figure, labels[row]));
        }
    if (names.count == 0)
        bars.y = (Axis){{0, 1, .whole = true}};
    else
        bars.y = named_axis(names, NULL);
    scale_include(&bars.x.scale, bars.value, names.count);
    bars.two_sided = bars.x.scale.low < 0;
    return bars;
}

void bars_align(Bars *panels, size_t count)
{
    Scale scale = {0};
    for (size_t p = 0; p < count; p++)
        scale_include(&scale, (double[]){panels[p].x.scale.low, panels[p].x.scale.high}, 2);
    for (size_t p = 0; p < count; p++) {
        panels[p].x.scale = scale;
        panels[p].two_sided = scale.low < 0;
    }
}

double bars_height(const Bars *bars)
{
    return LINE_HEIGHT * ((double)bars->y.names.count + (bars->x.title ? 3 : 2));
}

void draw_bars(const Canvas *canvas, const Bars *bars, Box box)
{
    Axis x = bars->x;
    x.scale = scale_padded(x.scale, 0.03);
    x.scale.low = bars->two_sided ? x.scale.low : 0;
    Plot plot = draw_axes(canvas, box, x, bars->y);
    for (size_t i = 0; i < bars->y.names.count; i++) {
        double value = bars->value[i];
        WfPoint from = plot_at(&plot, 0, (double)i - 0.36),
                to = plot_at(&plot, value, (double)i + 0.36);
        if (scale_shows(&plot.x, value))
            fill_box(canvas, (Box){from.x, from.y, to.x - from.x, to.y - from.y},
                     bars->two_sided ? diverging_colour(value < 0 ? 0.08 : 0.92)
                                     : category_colour(0));
    }
    draw_line(canvas, plot_at(&plot, 0, plot.y.low), plot_at(&plot, 0, plot.y.high), 0.6, MUTED);
    for (const double *line = bars->lines.item; line < bars->lines.item + bars->lines.count; line++)
        draw_rule(canvas, &plot, (WfPoint){*line, plot.y.low}, (WfPoint){*line, plot.y.high});
}

static void draw(Canvas *canvas, const void *state, size_t panel, Box box)
{
    draw_bars(canvas, (const Bars *)state + panel, box);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    const WfTable *table = figure_columns(call, figure, a->data, a->columns, true);
    const char *const *labels = row_labels(call, a->data, a->label);
    if (!table || !labels)
        return false;
    size_t extremes = a->extremes ? (size_t)a->extremes : a->sort ? MOST_BARS / 2 : 0;
    if (!a->extremes && table->rows > MOST_BARS) {
        extremes = MOST_BARS / 4;
        wf_note(call, "drew only the %zu highest and lowest of %s", extremes,
                wf_counted(call, table->rows, "row"));
    }
    Bars *panels = WF_NEW(figure, Bars, table->width);
    double height = 0;
    size_t across = wf_min(table->width, 2);
    for (size_t j = 0; j < table->width; j++) {
        panels[j] = bars_of(call, figure, table, &table->columns[j], labels, extremes);
        panels[j].lines = figure_numbers(figure, a->x_lines);
        scale_include(&panels[j].x.scale, a->x_lines.item, a->x_lines.count);
        panels[j].x.title = a->x_label || table->width > 1 ? wf_text(figure, a->x_label)
                                                           : column_title(figure, table->columns);
        height = fmax(height, bars_height(&panels[j]));
        for (size_t i = 0; i < panels[j].y.names.count; i++)
            across = strlen(panels[j].y.names.item[i]) > LONG_LABEL ? 1 : across;
    }
    for (size_t j = 0; across == 1 && table->width > 1 && j < table->width; j++)
        panels[j].y.room = LABEL_SHARE * panel_width(figure, 1);
    if (!a->free_scales)
        bars_align(panels, table->width);
    return figure_finish(call, figure,
                         (Page){table->width, across, height,
                                table->width > 1 ? column_titles(figure, table).item : NULL,
                                .draw = draw, .state = panels});
}

const WfOp figure_bar = {
    .name = "figure.bar",
    .revision = 1,
    .summary = "Draws a bar for each row, and a panel for each column.",
    .example = "sizes: {use: figure.bar, data: spectrum.values, columns: eigenvalue}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, columns, "Names or patterns. By default, all numbers.", WF_OPTIONAL),
            WF_PARAM(Args, label, "The column that names rows. By default `label`, or else ids.",
                     WF_OPTIONAL),
            WF_PARAM(Args, extremes, "Show only this many of the highest and of the lowest.",
                     WF_OPTIONAL, WF_AT_LEAST(1), WF_AT_MOST(40)),
            WF_PARAM(Args, sort, "Put the highest first."),
            WF_PARAM(Args, free_scales, "Give each panel its own scale."),
            WF_PARAM(Args, x_lines, "Values to mark with dashed lines.", WF_OPTIONAL),
            WF_PARAM(Args, x_label, "What the bars measure.", WF_OPTIONAL), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
