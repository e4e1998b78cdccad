#include "chart.h"

static constexpr double SWATCH = 8.0;
static constexpr double RAMP_HEIGHT = 24.0;
static constexpr double RAMP_WIDTH = 260.0;
static constexpr double LABEL_INSET = 14.0;

void legend_add(const void *owner, WfLegend *legend, const char *label, WfColour colour)
{
    legend->swatches =
        wf_grow(owner, legend->swatches, legend->swatch_count + 1, sizeof *legend->swatches);
    legend->swatches[legend->swatch_count++] = (WfLegendEntry){wf_text(owner, label), colour};
}

/* Swatches sit in columns as wide as the longest label. */
static size_t swatches_across(const WfLegend *legend, double width, double *column)
{
    *column = 1;
    for (size_t i = 0; i < legend->swatch_count; i++)
        *column = fmin(width, fmax(*column, text_width(legend->swatches[i].label) + 3 * SWATCH));
    return (size_t)fmax(width / *column, 1);
}

double legend_height(const WfLegend *legend, double width)
{
    double column;
    size_t lines = wf_chunks(legend->swatch_count, swatches_across(legend, width, &column));
    double height = (legend->steps ? RAMP_HEIGHT : 0) + (double)lines * LINE_HEIGHT;
    return height > 0 ? height + SWATCH / 2 + (legend->title ? LINE_HEIGHT : 0) : 0;
}

static void draw_ramp(const Canvas *canvas, const WfLegend *legend, Box bar)
{
    for (size_t s = 0; s < legend->steps; s++) { /* each runs to the end, so that no seams show */
        double start = bar.width * (double)s / (double)legend->steps;
        fill_box(canvas, (Box){bar.x + start, bar.y, bar.width - start, bar.height},
                 legend->ramp[s]);
    }
    WfMark frame = box_mark(WF_RECTANGLE, bar, WF_CLEAR);
    frame.stroke = MUTED;
    frame.stroke_width = 0.4;
    add_mark(canvas, frame);
    double free_from = -INFINITY, base = bar.y + bar.height;
    for (const WfLegendEntry *tick = legend->ticks; tick < legend->ticks + legend->tick_count;
         tick++) {
        double x = bar.x + tick->at * bar.width, half = text_width(tick->label) / 2;
        if (x - half < free_from)
            continue;
        draw_line(canvas, (WfPoint){x, base}, (WfPoint){x, base + 2}, 0.4, MUTED);
        draw_text(canvas, x, base + 2 + LINE_HEIGHT / 2, tick->label, (Pen){CENTRE});
        free_from = x + half + 3;
    }
}

void draw_legend(const Canvas *canvas, const WfLegend *legend, Box box)
{
    double top = box.y + SWATCH / 2, column;
    if (legend->title) {
        draw_text(canvas, box.x + box.width / 2, top + TEXT_SIZE / 2, legend->title,
                  (Pen){CENTRE, .most_width = box.width, .bold = true});
        top += LINE_HEIGHT;
    }
    if (legend->steps) {
        double width = fmin(RAMP_WIDTH, box.width - 3 * LABEL_INSET);
        draw_ramp(canvas, legend, (Box){box.x + (box.width - width) / 2, top, width, SWATCH});
        top += RAMP_HEIGHT;
    }
    size_t across = wf_min(swatches_across(legend, box.width, &column), legend->swatch_count);
    size_t lines = across ? wf_chunks(legend->swatch_count, across) : 1;
    double left = box.x + (box.width - column * (double)wf_chunks(legend->swatch_count, lines)) / 2;
    for (size_t i = 0; i < legend->swatch_count; i++) {
        size_t place = i / lines;
        double x = left + column * (double)place,
               y = top + LINE_HEIGHT * ((double)(i % lines) + 0.5);
        fill_box(canvas, (Box){x, y - SWATCH / 2, SWATCH, SWATCH}, legend->swatches[i].colour);
        draw_text(canvas, x + 1.5 * SWATCH, y, legend->swatches[i].label,
                  (Pen){.most_width = column - 2 * SWATCH});
    }
}
