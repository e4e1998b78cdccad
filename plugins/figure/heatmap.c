#include "layer/chart.h"

enum { MOST_CELLS = 250000, MOST_LINES = 150, MOST_BOXES = 5000 };

typedef struct {
    const WfTable *data;
    WfTexts columns;
    const char *label, *x_label, *y_label;
    int palette;
    double centre;
    bool transpose;
    PAGE_KEYS;
} Args;

typedef struct {
    Axis x, y;
    const double *cells; /* by row */
    const WfColour *colour;
} Heatmap;

/* Each pixel takes the cell under its middle. */
static void paint_cells(const Canvas *canvas, const Heatmap *h, Box box)
{
    Raster r = raster_new(canvas, box);
    size_t across = h->x.names.count, down = h->y.names.count;
    size_t *column = WF_NEW(canvas->call, size_t, r.width);
    for (size_t x = 0; x < r.width; x++)
        column[x] = (2 * x + 1) * across / (2 * r.width);
    for (size_t y = 0; y < r.height; y++) {
        const WfColour *row = h->colour + (2 * y + 1) * down / (2 * r.height) * across;
        for (size_t x = 0; x < r.width; x++)
            r.pixels[y * r.width + x] = 0xff000000 | row[column[x]];
    }
}

static void draw(Canvas *canvas, const void *state, size_t, Box box)
{
    const Heatmap *h = state;
    Plot plot = draw_axes(canvas, box, h->x, h->y);
    size_t across = h->x.names.count, down = h->y.names.count;
    if (across * down > MOST_BOXES) {
        paint_cells(canvas, h, plot.box);
        return;
    }
    double width = plot.box.width / (double)across, height = plot.box.height / (double)down;
    double gap = fmin(width, height) > 6 ? 0.6 : -0.2;
    for (size_t i = 0; i < down; i++)
        for (size_t j = 0; j < across; j++) {
            WfPoint at = plot_at(&plot, (double)j, (double)i);
            WfColour colour = h->colour[i * across + j];
            double value = h->cells[i * across + j];
            fill_box(canvas, (Box){at.x - width / 2, at.y - height / 2, width - gap, height - gap},
                     colour);
            if (width < 32 || height < TEXT_SIZE + 2 || !isfinite(value))
                continue;
            value = fabs(value) < 1 ? round(value * 100) / 100 : value;
            draw_text(canvas, at.x, at.y,
                      number_label(canvas->call, value, fabs(value) < 1000 ? 3 : 6),
                      (Pen){CENTRE, .most_width = width, .colour = readable_on(colour)});
        }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    const WfTable *table = figure_columns(call, figure, a->data, a->columns, true);
    const char *const *labels = row_labels(call, a->data, a->label);
    if (!table || !labels)
        return false;
    size_t count = table->rows * table->width;
    if (count == 0 || count > MOST_CELLS)
        return wf_fail(call,
                       "a heat map takes from 1 to %s cells, not %s; choose rows and columns first",
                       wf_count(call, MOST_CELLS), wf_count(call, count));
    WfTable *flat = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    double *cells = wf_table_add_numbers(flat, "value", WF_PLAIN);
    wf_keep(figure, flat);
    WfTexts rows = {0}, columns = column_titles(figure, table);
    for (size_t i = 0; i < table->rows; i++) {
        uint32_t row = table->keys->order[i];
        wf_texts_add(figure, &rows, wf_text(figure, labels[row]));
        for (size_t j = 0; j < table->width; j++)
            cells[a->transpose ? j * table->rows + i : i * table->width + j] =
                table->columns[j].numbers[row];
    }
    WfShading shading = shade_column(call, figure, flat, flat->columns,
                                     &(Palette){a->palette, CONTINUOUS, .centre = a->centre});
    Heatmap *h = WF_NEW(figure, Heatmap, 1);
    *h = (Heatmap){named_axis(a->transpose ? rows : columns, wf_text(figure, a->x_label)),
                   named_axis(a->transpose ? columns : rows, wf_text(figure, a->y_label)), cells,
                   shading.colour};
    double lines = (double)wf_min(h->y.names.count, MOST_LINES);
    return figure_finish(
        call, figure,
        (Page){.panel_height = fmax(LINE_HEIGHT * (lines + 6), fmin(26 * (lines + 2), 260)),
               .legend = shading.legend,
               .draw = draw,
               .state = h});
}

const WfOp figure_heatmap = {
    .name = "figure.heatmap",
    .revision = 1,
    .summary = "Draws a table of numbers as coloured cells.",
    .example = "grid: {use: figure.heatmap, data: spectrum.values, columns: eigenvalue}",
    WF_ARGS(Args, COLUMNS_PARAMS(Args), LABEL_PARAM(Args),
            WF_PARAM(Args, palette, "auto is diverging if values lie either side of the centre.",
                     WF_CHOICES("auto", "diverging", "sequential")),
            WF_PARAM(Args, centre, "The white of the diverging palette.", WF_DEFAULT("0")),
            WF_PARAM(Args, transpose, "Put the table's columns down the side."),
            WF_PARAM(Args, x_label, "What runs across.", WF_OPTIONAL),
            WF_PARAM(Args, y_label, "What runs down.", WF_OPTIONAL), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
