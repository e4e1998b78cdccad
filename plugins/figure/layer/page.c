#include "chart.h"

static constexpr double MARGIN = 10.0;
static constexpr double GUTTER = 14.0;
static constexpr double TITLE_SIZE = 10.0;
static constexpr double TITLE_HEIGHT = 20.0;
static constexpr double HEADING_HEIGHT = 14.0;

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

WfNumbers figure_numbers(const WfFigure *figure, WfNumbers numbers)
{
    double *copy = WF_NEW(figure, double, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        copy[i] = numbers.item[i];
    return (WfNumbers){numbers.count, copy};
}
