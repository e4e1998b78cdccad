#include "chart.h"

#define MARGIN 10.0
#define GUTTER 14.0
#define TITLE_SIZE 10.0
#define TITLE_HEIGHT 20.0
#define HEADING_HEIGHT 14.0

enum { MOST_PANELS = 60 };

typedef struct {
    const WfFigure *figure;
    Page page;
    double legend_height;
    double top[MOST_PANELS + 1]; /* of each row of panels */
} Layout;

WfFigure *figure_begin(WfCall *call, void *results, const char *title, const char *caption,
                       double width)
{
    WfFigure *figure = wf_figure_new(call, title && *title ? title : NULL, width, 0);
    figure->caption = wf_text(figure, caption);
    ((FigureResults *)results)->figure = figure;
    return figure;
}

double panel_width(const WfFigure *figure, size_t across)
{
    return (figure->width - 2 * MARGIN + GUTTER) / (double)across - GUTTER;
}

static void draw_page(WfCall *call, const void *state, WfDrawing *drawing)
{
    const Layout *layout = state;
    const WfFigure *figure = layout->figure;
    const Page *page = &layout->page;
    Canvas canvas = {call, drawing, NULL};
    double inner = figure->width - 2 * MARGIN, width = panel_width(figure, page->across);
    draw_text(&canvas, MARGIN, MARGIN + TITLE_SIZE / 2, figure->title,
              (Pen){.size = TITLE_SIZE, .bold = true, .most_width = inner});
    for (size_t p = 0; p < page->panels; p++) {
        size_t row = p / page->across;
        Box box = {MARGIN + (width + GUTTER) * (double)(p % page->across), layout->top[row], width,
                   layout->top[row + 1] - layout->top[row] - GUTTER};
        if (page->headings) {
            draw_text(&canvas, box.x, box.y + LINE_HEIGHT / 2, page->headings[p],
                      (Pen){.bold = true, .most_width = width});
            box.y += HEADING_HEIGHT;
            box.height -= HEADING_HEIGHT;
        }
        page->draw(&canvas, page->state, p, box);
        clip_to(&canvas, (Box){0});
    }
    draw_legend(&canvas, &page->legend,
                (Box){MARGIN, figure->height - MARGIN - layout->legend_height, inner, 0});
}

bool figure_finish(WfCall *call, WfFigure *figure, Page page)
{
    page.panels = wf_max(page.panels, 1);
    page.across = wf_max(page.across, 1);
    if (page.panels > MOST_PANELS) {
        wf_note(call, "drew only the first %d of %zu panels; choose others with `columns`",
                MOST_PANELS, page.panels);
        page.panels = MOST_PANELS;
    }
    Layout *layout = WF_NEW(figure, Layout, 1);
    *layout = (Layout){figure,
                       page,
                       legend_height(&page.legend, figure->width - 2 * MARGIN),
                       {MARGIN + (figure->title ? TITLE_HEIGHT : 0)}};
    for (size_t p = 0; p < page.panels; p++) {
        double *top = &layout->top[p / page.across];
        double extra =
            (page.headings ? HEADING_HEIGHT : 0) + (page.extra_heights ? page.extra_heights[p] : 0);
        top[1] = fmax(top[1], top[0] + page.panel_height + extra + GUTTER);
    }
    figure->height =
        layout->top[wf_chunks(page.panels, page.across)] - GUTTER + layout->legend_height + MARGIN;
    figure->draw = draw_page;
    figure->state = layout;
    return !wf_failed(call);
}

const WfTable *figure_columns(WfCall *call, const WfFigure *figure, const WfTable *table,
                              WfTexts names, bool numbers)
{
    if (names.count) {
        const WfResults *chosen =
            wf_invoke(call, "table.select",
                      WF_SETTINGS({"data", .value = table}, {"columns", .items = names}));
        if (!chosen)
            return NULL;
        table = wf_result(chosen, "data");
    }
    WfTable *view = wf_table_new(call, table->keys);
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++)
        if (!numbers || c->numbers ||
            (wf_texts_find(names, c->name) >= 0 && number_column(call, table, c->name)))
            wf_table_add_from(view, table, c, NULL);
    if (view->width == 0)
        wf_fail(call, "the table has no columns%s to draw", numbers ? " of numbers" : "");
    wf_keep(figure, view);
    return wf_failed(call) ? NULL : view;
}

const WfColumn *number_column(WfCall *call, const WfTable *table, const char *name)
{
    const WfColumn *column = wf_table_column(call, table, name);
    if (column && !column->numbers)
        wf_fail(call, "column '%s' holds text, but this figure needs numbers", name);
    return column && column->numbers ? column : NULL;
}

WfTexts column_titles(const void *owner, const WfTable *table)
{
    WfTexts titles = {0};
    for (size_t j = 0; j < table->width; j++)
        wf_texts_add(owner, &titles, column_title(owner, &table->columns[j]));
    return titles;
}

WfNumbers figure_numbers(const WfFigure *figure, WfNumbers numbers)
{
    double *copy = WF_NEW(figure, double, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        copy[i] = numbers.item[i];
    return (WfNumbers){numbers.count, copy};
}
