#include "layer/chart.h"

enum { MOST_SHOWN = 60, STEPS = 200 };

typedef struct {
    const WfTable *branches, *areas;
    PAGE_KEYS;
} Args;

typedef struct {
    size_t parent; /* among those shown; the root is first, and its own */
    double size, appears, ends;
    double left, slot, filled; /* across the page, in points of the data */
    double gone[STEPS + 1];    /* the points that have left by each step down the axis */
    const char *cluster;
    bool chosen; /* it is a cluster, or lies within one */
} Icicle;

typedef struct {
    size_t count;
    Icicle *icicles;
    Scale y;
} Chart;

/* A distance's place down the axis, from 0 to STEPS. */
static double depth_of(const Chart *chart, double distance)
{
    double share = log(chart->y.high / distance) / log(chart->y.high / chart->y.low);
    return STEPS * fmin(fmax(share, 0), 1);
}

static double centre_of(const Icicle *icicle)
{
    return icicle->left + icicle->slot / 2;
}

static void draw(Canvas *canvas, const void *state, size_t panel, Box box)
{
    const Chart *chart = (const Chart *)state + panel;
    Axis x = named_axis((WfTexts){1, (const char *[]){""}}, "Width shows the number of points");
    Plot plot = draw_axes(canvas, box, x, (Axis){chart->y, "Distance"});
    double across = plot.box.width / chart->icicles->slot, down = plot.box.height / STEPS;
    for (const Icicle *i = chart->icicles; i < chart->icicles + chart->count; i++) {
        double middle = plot.box.x + across * centre_of(i);
        double top = depth_of(chart, i->appears), foot = depth_of(chart, i->ends);
        double from = plot.box.x + across * centre_of(&chart->icicles[i->parent]);
        draw_line(canvas, (WfPoint){from, plot.box.y + down * top},
                  (WfPoint){middle, plot.box.y + down * top}, 0.5, INK);
        size_t first = (size_t)top, count = (size_t)foot - first + 1;
        WfPoint *outline = WF_NEW(canvas->call, WfPoint, 4 * count);
        for (size_t k = 0; k < 2 * count; k++) {
            size_t step = first + (k < count ? k : 2 * count - 1 - k);
            double half = (k < count ? 1 : -1) * fmax(across * (i->size - i->gone[step]) / 2, 0.3);
            double upper = fmax((double)step, top), lower = fmin((double)step + 1, foot);
            outline[2 * k] =
                (WfPoint){middle + half, plot.box.y + down * (k < count ? upper : lower)};
            outline[2 * k + 1] =
                (WfPoint){middle + half, plot.box.y + down * (k < count ? lower : upper)};
        }
        add_mark(canvas, (WfMark){WF_PATH, i->chosen ? category_colour(0) : NO_DATA,
                                  .points = outline, .count = 4 * count});
    }
    for (const Icicle *i = chart->icicles; i < chart->icicles + chart->count; i++)
        if (i->cluster && text_width(i->cluster) < across * i->slot)
            draw_text(canvas, plot.box.x + across * centre_of(i),
                      plot.box.y + down * depth_of(chart, i->appears) - 5, i->cluster,
                      (Pen){CENTRE, .bold = true});
}

/* Each icicle gets a slot within its parent's, in proportion to its size and a margin. */
static void lay_out(Chart *chart)
{
    Icicle *all = chart->icicles;
    for (Icicle *i = all + chart->count; i-- > all;) {
        i->slot = fmax(i->filled, i->size + all->size / MOST_SHOWN);
        all[i->parent].filled += i > all ? i->slot : 0;
    }
    for (Icicle *i = all; i < all + chart->count; i++) {
        i->left = i > all ? all[i->parent].filled : 0;
        all[i->parent].filled += i > all ? i->slot : 0;
        i->filled = i->left + (i->slot - i->filled) / 2; /* now, where its next child begins */
        for (size_t step = 1; step <= STEPS; step++)
            i->gone[step] += i->gone[step - 1];
    }
}

static void leave(const Chart *chart, Icicle *icicle, double distance)
{
    size_t step = (size_t)depth_of(chart, distance) + 1;
    if (icicle && step <= STEPS)
        icicle->gone[step]++;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->branches->rows;
    const WfColumn *parent = number_column(call, a->branches, "parent");
    const WfColumn *appears = number_column(call, a->branches, "appears");
    const double *size = wf_table_numbers(call, a->branches, "size");
    const double *ends = wf_table_numbers(call, a->branches, "ends");
    const char *const *cluster = wf_table_text(call, a->branches, "cluster");
    const double *branch = wf_table_numbers(call, a->areas, "branch");
    const double *leaves = wf_table_numbers(call, a->areas, "leaves");
    if (!parent || !appears || !size || !ends || !cluster || !branch || !leaves)
        return false;
    bool sound = n > 0 && size[0] > 0;
    for (size_t b = 1; b < n; b++)
        sound &= parent->numbers[b] >= 1 && parent->numbers[b] <= (double)b &&
                 size[b] < size[(size_t)parent->numbers[b] - 1] && appears->numbers[b] >= ends[b] &&
                 ends[b] >= 0;
    for (size_t i = 0; i < a->areas->rows; i++)
        sound &= branch[i] >= 1 && branch[i] <= (double)n;
    if (!sound)
        return wf_fail(call, "these are not the branches and areas of one density.hdbscan step");

    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    Chart *chart = WF_NEW(figure, Chart, 1);
    *chart = (Chart){0, WF_NEW(figure, Icicle, MOST_SHOWN), {INFINITY, -INFINITY, .log = true}};
    Icicle **shown = WF_NEW(call, Icicle *, n);
    double too_small = n > MOST_SHOWN ? wf_sorted(call, size, n)[n - MOST_SHOWN - 1] : -INFINITY;
    for (size_t b = 0; b < n; b++) {
        if (size[b] <= too_small)
            continue;
        const Icicle *above = b ? shown[(size_t)parent->numbers[b] - 1] : chart->icicles;
        *(shown[b] = &chart->icicles[chart->count++]) =
            (Icicle){(size_t)(above - chart->icicles),       size[b],
                     b ? appears->numbers[b] : INFINITY,     ends[b],
                     .cluster = wf_text(figure, cluster[b]), .chosen = cluster[b] || above->chosen};
        scale_include(&chart->y, &ends[b], 1);
    }
    for (size_t i = 0; i < a->areas->rows; i++)
        scale_include(&chart->y, &leaves[i], shown[(size_t)branch[i] - 1] != NULL);
    chart->y = scale_padded(chart->y, 0.05);
    for (size_t i = 0; i < a->areas->rows; i++)
        leave(chart, shown[(size_t)branch[i] - 1], leaves[i]);
    lay_out(chart);
    if (chart->count < n)
        wf_note(call, "drew only the %zu largest of %s branches", chart->count, wf_count(call, n));
    WfLegend legend = {0};
    legend_add(figure, &legend, "Chosen as a cluster", category_colour(0));
    legend_add(figure, &legend, "Not chosen", NO_DATA);
    return figure_finish(call, figure,
                         (Page){.panel_height = fmax(0.6 * figure->width, 130),
                                .legend = legend,
                                .draw = draw,
                                .state = chart});
}

const WfOp figure_condensed_tree = {
    .name = "figure.condensed_tree",
    .revision = 1,
    .summary = "Draws HDBSCAN's condensed tree: branches narrow and part as the distance falls.",
    .details = "At most the 60 largest branches are drawn.",
    .example =
        "apart: {use: distance.geodesic, shapes: centres}\n"
        "clumps: {use: density.hdbscan, distance: apart}\n"
        "icicles: {use: figure.condensed_tree, branches: clumps.branches, areas: clumps.areas}",
    WF_ARGS(Args, WF_PORT(Args, branches, "From density.hdbscan."),
            WF_PORT(Args, areas, "From the same step."), PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
