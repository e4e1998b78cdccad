#include "layer/bars.h"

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
                                .draw = draw_bar_panel, .state = panels});
}

const WfOp figure_bar = {
    .name = "figure.bar",
    .revision = 1,
    .summary = "Draws a bar for each row, and a panel for each column.",
    .example = "sizes: {use: figure.bar, data: spectrum.values, columns: eigenvalue}",
    WF_ARGS(Args, COLUMNS_PARAMS(Args), LABEL_PARAM(Args),
            WF_PARAM(Args, extremes, "Show only this many of the highest and of the lowest.",
                     WF_OPTIONAL, WF_AT_LEAST(1), WF_AT_MOST(40)),
            WF_PARAM(Args, sort, "Put the highest first."),
            WF_PARAM(Args, free_scales, "Give each panel its own scale."),
            WF_PARAM(Args, x_lines, "Values to mark with dashed lines.", WF_OPTIONAL),
            WF_PARAM(Args, x_label, "What the bars measure.", WF_OPTIONAL), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
