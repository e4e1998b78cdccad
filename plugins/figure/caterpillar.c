#include <string.h>

#include "layer/chart.h"

enum { TAIL = 10, MIDDLE = 30, MOST_SHOWN = 2 * TAIL + MIDDLE, MOST_LEVELS = 48 };

typedef struct {
    const WfTable *intervals, *levels;
    PAGE_KEYS;
} Args;

typedef struct {
    double residual, lower, upper;
    const char *name;
    bool apart; /* its interval overlaps no other at its level */
} Place;

typedef struct {
    Axis x, y;
    Place *places;
} Panel;

/* From the highest residual to the lowest. */
static Place *rank_places(WfCall *call, const Place *places, size_t count)
{
    double *negated = WF_NEW(call, double, count), lowest = INFINITY, highest = -INFINITY;
    for (size_t j = 0; j < count; j++)
        negated[j] = -places[j].residual;
    const uint32_t *order = wf_order(call, negated, count);
    Place *ranked = WF_NEW(call, Place, count);
    for (size_t r = 0; r < count; r++) {
        ranked[r] = places[order[r]];
        ranked[r].apart = ranked[r].upper < lowest;
        lowest = fmin(lowest, ranked[r].lower);
    }
    for (size_t r = count; r-- > 0;) {
        ranked[r].apart &= ranked[r].lower > highest;
        highest = fmax(highest, ranked[r].upper);
    }
    return ranked;
}

/* Both tails, and those between that differ most from the one before. */
static const bool *thin(WfCall *call, const Place *ranked, size_t count)
{
    bool *shown = WF_NEW(call, bool, count);
    double *change = WF_NEW(call, double, count);
    for (size_t r = 0; r < count; r++)
        change[r] =
            r < TAIL || r + TAIL >= count ? -INFINITY : ranked[r].residual - ranked[r - 1].residual;
    const uint32_t *order = wf_order(call, change, count);
    for (size_t k = 0; k < wf_min(count, MOST_SHOWN); k++)
        shown[order[k]] = true;
    return shown;
}

static Panel panel_of(WfCall *call, const WfFigure *figure, const Place *places, size_t count)
{
    const Place *ranked = rank_places(call, places, count);
    const bool *shown = thin(call, ranked, count);
    Panel panel = {.y = {{0, 0}, "Scaled residual"}, .places = WF_NEW(figure, Place, MOST_SHOWN)};
    WfTexts ranks = {0};
    for (size_t r = 0; r < count; r++) {
        if (!shown[r])
            continue;
        panel.places[ranks.count] = ranked[r];
        panel.places[ranks.count].name = wf_text(figure, ranked[r].name);
        scale_include(&panel.y.scale, (double[]){ranked[r].lower, ranked[r].upper}, 2);
        wf_texts_add(figure, &ranks, wf_count(figure, r + 1));
    }
    panel.x = named_axis(ranks, "Rank");
    panel.y.scale = scale_padded(panel.y.scale, 0.06);
    return panel;
}

static void draw(Canvas *canvas, const void *state, size_t index, Box box)
{
    const Panel *panel = (const Panel *)state + index;
    size_t count = panel->x.names.count;
    Plot plot = draw_axes(canvas, box, panel->x, panel->y);
    draw_rule(canvas, &plot, (WfPoint){plot.x.low, 0}, (WfPoint){plot.x.high, 0});
    for (size_t k = 0; k < count; k++) {
        const Place *place = &panel->places[k];
        WfPoint at = plot_at(&plot, (double)k, place->residual);
        double top = scale_at(&plot.y, place->upper), foot = scale_at(&plot.y, place->lower);
        draw_line(canvas, (WfPoint){at.x, top}, (WfPoint){at.x, foot}, 0.6, MUTED);
        draw_line(canvas, (WfPoint){at.x - 2.5, top}, (WfPoint){at.x + 2.5, top}, 0.6, MUTED);
        draw_line(canvas, (WfPoint){at.x - 2.5, foot}, (WfPoint){at.x + 2.5, foot}, 0.6, MUTED);
        fill_box(canvas, (Box){at.x - 1.2, at.y - 1.2, 2.4, 2.4}, category_colour(0));
        double side = 2 * k < count ? 1 : -1;
        if (place->apart)
            draw_text(canvas, at.x + 5 * side, at.y - 3 * side, place->name,
                      (Pen){side > 0 ? LEFT : RIGHT, .most_width = plot.box.width / 2});
    }
}

static const char *heading(WfCall *call, const WfFigure *figure, const WfTable *levels,
                           const char *level)
{
    const WfColumn *share = levels ? number_column(call, levels, "pvariance") : NULL;
    for (size_t l = 0; share && l < levels->rows; l++)
        if (strcmp(levels->keys->id[l], level) == 0 && !isnan(share->numbers[l]))
            return wf_format(figure, "%s: %.2f%% of the variance", level, share->numbers[l]);
    return wf_text(figure, level);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *table = a->intervals;
    const char *const *level = wf_table_text(call, table, "level"), *const *name = wf_table_text(
                                                                        call, table, "place");
    const double *residual = wf_table_numbers(call, table, "residual"),
                 *lower = wf_table_numbers(call, table, "lower"),
                 *upper = wf_table_numbers(call, table, "upper");
    if (!level || !name || !residual || !lower || !upper)
        return false;
    WfTexts levels = {0};
    for (size_t i = 0; i < table->rows; i++) {
        if (!level[i] || !name[i])
            return wf_fail(call, "row '%s' has no level or no place", table->keys->id[i]);
        if (wf_texts_find(levels, level[i]) < 0)
            wf_texts_add(call, &levels, level[i]);
        if (levels.count > MOST_LEVELS)
            return wf_fail(call, "there are more than %d levels to draw", MOST_LEVELS);
    }
    if (levels.count == 0)
        return wf_fail(call, "there are no intervals to draw");

    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    Panel *panels = WF_NEW(figure, Panel, levels.count);
    const char **headings = WF_NEW(figure, const char *, levels.count);
    Place *places = WF_NEW(call, Place, table->rows);
    for (size_t l = 0; l < levels.count; l++) {
        size_t count = 0;
        for (size_t i = 0; i < table->rows; i++)
            if (strcmp(level[i], levels.item[l]) == 0)
                places[count++] = (Place){residual[i], lower[i], upper[i], name[i]};
        panels[l] = panel_of(call, figure, places, count);
        headings[l] = heading(call, figure, a->levels, levels.item[l]);
    }
    return figure_finish(call, figure,
                         (Page){levels.count, 1, fmax(0.36 * figure->width, 130), headings,
                                .draw = draw, .state = panels});
}

const WfOp figure_caterpillar = {
    .name = "figure.caterpillar",
    .revision = 1,
    .summary = "Draws each level's residuals in rank order, with their intervals.",
    .details = "A panel shows at most 50 places: the 10 highest, the 10 lowest, and the 30 others "
               "that differ most from the one before. A place is named if its interval overlaps "
               "no other.",
    .citation = "Harris (2017), Fitting a multilevel index of segregation in R",
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "fit: {use: segregation.multilevel, data: census, y: born_abroad, x: born_here, "
               "hierarchy: nested}\n"
               "ranked: {use: figure.caterpillar, intervals: fit.intervals, levels: fit.levels}",
    WF_ARGS(Args, WF_PORT(Args, intervals, "Columns level, place, residual, lower and upper."),
            WF_PORT(Args, levels, "Each level's pvariance, for the headings.", WF_OPTIONAL),
            PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
