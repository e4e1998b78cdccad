#include "layer/chart.h"

typedef struct {
    const WfTree *tree;
    int branches;
    WfNumbers cuts;
    PAGE_KEYS;
} Args;

typedef struct {
    WfPoint left, right; /* height across, place down */
    double height;
} Fork;

typedef struct {
    Axis x, y;
    Fork *forks;
    size_t count;
    double *cuts;
    size_t cut_count;
} Dendrogram;

typedef struct {
    const WfFigure *figure;
    const WfTree *tree;
    size_t first;    /* the first node that is opened */
    size_t *areas;   /* by node */
    const char **id; /* of an area in each leaf */
    WfTexts labels;
    Dendrogram *chart;
} Layout;

static double height_of(const WfTree *tree, size_t node)
{
    return node < tree->leaves ? 0 : tree->merges[node - tree->leaves].height;
}

static WfPoint place(Layout *l, size_t node)
{
    if (node < l->first) {
        wf_texts_add(l->figure, &l->labels,
                     node < l->tree->leaves && l->areas[node] == 1
                         ? wf_text(l->figure, l->id[node])
                         : wf_counted(l->figure, l->areas[node], "area"));
        return (WfPoint){0, (double)l->labels.count - 1};
    }
    const WfMerge *merge = &l->tree->merges[node - l->tree->leaves];
    Fork fork = {.left = place(l, merge->left), .height = merge->height};
    fork.right = place(l, merge->right);
    l->chart->forks[l->chart->count++] = fork;
    scale_include(&l->chart->x.scale, &fork.height, 1);
    return (WfPoint){fork.height, (fork.left.y + fork.right.y) / 2};
}

static void draw(Canvas *canvas, const void *state, size_t, Box box)
{
    const Dendrogram *d = state;
    Plot plot = draw_axes(canvas, box, d->x, d->y);
    for (const Fork *f = d->forks; f < d->forks + d->count; f++) {
        WfPoint corner[] = {
            plot_at(&plot, f->left.x, f->left.y), plot_at(&plot, f->height, f->left.y),
            plot_at(&plot, f->height, f->right.y), plot_at(&plot, f->right.x, f->right.y)};
        for (size_t c = 0; c < 3; c++)
            draw_line(canvas, corner[c], corner[c + 1], 0.9, INK);
    }
    for (const double *cut = d->cuts; cut < d->cuts + d->cut_count; cut++)
        draw_rule(canvas, &plot, (WfPoint){*cut, plot.y.low}, (WfPoint){*cut, plot.y.high});
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTree *tree = a->tree;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    size_t nodes = tree->leaves + tree->count,
           opened = wf_min(tree->count, (size_t)a->branches - 1);
    Dendrogram *d = WF_NEW(figure, Dendrogram, 1);
    *d = (Dendrogram){.x.title = "Height",
                      .forks = WF_NEW(figure, Fork, opened),
                      .cuts = WF_NEW(figure, double, a->cuts.count)};
    Layout l = {figure,
                tree,
                nodes - opened,
                WF_NEW(call, size_t, nodes),
                WF_NEW(call, const char *, tree->leaves),
                .chart = d};
    for (size_t i = 0; i < tree->rows; i++) {
        l.areas[tree->leaf[i]]++;
        l.id[tree->leaf[i]] = tree->keys->id[i];
    }
    bool *has_parent = WF_NEW(call, bool, nodes);
    for (size_t m = 0; m < tree->count; m++) {
        l.areas[tree->leaves + m] = l.areas[tree->merges[m].left] + l.areas[tree->merges[m].right];
        has_parent[tree->merges[m].left] = has_parent[tree->merges[m].right] = true;
    }
    for (size_t node = nodes; node-- > 0;)
        if (!has_parent[node] && (node >= l.first || l.labels.count < (size_t)a->branches))
            place(&l, node);
    for (const double *k = a->cuts.item; k < a->cuts.item + a->cuts.count; k++)
        if (*k > (double)(tree->leaves - tree->count) && *k <= (double)tree->leaves) {
            size_t next = 2 * tree->leaves - (size_t)ceil(*k);
            d->cuts[d->cut_count++] = (height_of(tree, next - 1) + height_of(tree, next)) / 2;
        }
    d->x.scale = scale_padded(d->x.scale, 0.02);
    d->x.scale.low = 0;
    d->y = named_axis(l.labels, NULL);
    return figure_finish(call, figure,
                         (Page){.panel_height = LINE_HEIGHT * (double)(l.labels.count + 3),
                                .draw = draw,
                                .state = d});
}

const WfOp figure_dendrogram = {
    .name = "figure.dendrogram",
    .revision = 1,
    .summary = "Draws the top of a merge tree.",
    .example = "tree: {use: cluster.ward, data: scaled}\n"
               "top: {use: figure.dendrogram, tree: tree, cuts: [4, 9]}",
    WF_ARGS(Args, WF_PORT(Args, tree, "The merges."),
            WF_PARAM(Args, branches, "How many branches to show.", WF_DEFAULT("30"), WF_AT_LEAST(2),
                     WF_AT_MOST(200)),
            WF_PARAM(Args, cuts, "Numbers of classes, to mark with dashed lines.", WF_OPTIONAL),
            PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
