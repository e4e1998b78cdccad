#include "layer/chart.h"

static constexpr double WIDEST_FLOW = 16;

typedef struct {
    const WfTable *flows;
    PAGE_KEYS;
} Args;

typedef struct {
    Axis x, y;
    size_t count;
    const double *k, *from, *to, *areas;
    double most;
} Clustergram;

static void draw(Canvas *canvas, const void *state, size_t, Box box)
{
    const Clustergram *c = state;
    Plot plot = draw_axes(canvas, box, c->x, c->y);
    for (size_t f = 0; f < c->count; f++)
        draw_line(canvas, plot_at(&plot, c->k[f] - 1, c->from[f]),
                  plot_at(&plot, c->k[f], c->to[f]), WIDEST_FLOW * c->areas[f] / c->most,
                  category_colour(0));
    for (size_t f = 0; f < c->count; f++) {
        WfPoint at = plot_at(&plot, c->k[f], c->to[f]);
        fill_box(canvas, (Box){at.x - 1.5, at.y - 1.5, 3, 3}, INK);
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    wf_keep(figure, a->flows);
    Clustergram *c = WF_NEW(figure, Clustergram, 1);
    *c = (Clustergram){.x = {{1, 2, .whole = true}, "Number of classes"},
                       .y = {.title = "Class mean on the first principal component"},
                       .count = a->flows->rows,
                       .k = wf_table_numbers(call, a->flows, "k"),
                       .from = wf_table_numbers(call, a->flows, "from"),
                       .to = wf_table_numbers(call, a->flows, "to"),
                       .areas = wf_table_numbers(call, a->flows, "areas")};
    if (wf_failed(call))
        return false;
    for (size_t f = 0; f < c->count; f++)
        c->most = fmax(c->most, c->areas[f]);
    scale_include(&c->x.scale, c->k, c->count);
    scale_include(&c->y.scale, c->to, c->count);
    c->x.scale = scale_padded(c->x.scale, 0.03);
    c->y.scale = scale_padded(c->y.scale, 0.06);
    return figure_finish(call, figure,
                         (Page){.panel_height = 0.55 * a->width, .draw = draw, .state = c});
}

const WfOp figure_clustergram = {
    .name = "figure.clustergram",
    .revision = 1,
    .summary = "Draws how areas pass between classes as their number grows.",
    .citation = "Schonlau (2002)",
    .example = "elbow: {use: cluster.elbow, data: scaled, most: 6}\n"
               "flows: {use: figure.clustergram, flows: elbow.flows}",
    WF_ARGS(Args, WF_PORT(Args, flows, "The flows that cluster.elbow gives."), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
