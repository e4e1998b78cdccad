#include "bars.h"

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

void draw_bar_panel(Canvas *canvas, const void *state, size_t panel, Box box)
{
    draw_bars(canvas, (const Bars *)state + panel, box);
}
