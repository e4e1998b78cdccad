#include "map/map.h"

enum { MOST_MAPS = 60, BARS_EACH_WAY = 6 };

typedef struct {
    const WfShapes *shapes;
    const WfTable *data, *lookup, *beside;
    WfValues overlays;
    WfTexts columns, coordinates, colours, zoom;
    const char *by, *missing, *beside_label;
    int palette, breaks, steps, across;
    double centre;
    PAGE_KEYS;
} Args;

static void add_overlays(WfCall *call, Map *map, const Args *a, const WfShapes *base,
                         WfPoint middle)
{
    map->overlay_count = a->overlays.count;
    map->overlays = WF_NEW(map->figure, const WfShapes *, a->overlays.count);
    for (size_t o = 0; o < a->overlays.count; o++) {
        const WfShapes *overlay = a->overlays.item[o];
        if (overlay->geographic != base->geographic)
            wf_fail(call,
                    "overlay %zu is in %s, but the map is not; read both in one coordinate system",
                    o + 1, overlay->geographic ? "degrees" : "projected coordinates");
        wf_keep(map->figure, map->overlays[o] = project(call, overlay, middle));
        WfBox all = wf_shapes_box(map->overlays[o]), shown = map->extent;
        if (all.high.x < shown.low.x || all.low.x > shown.high.x || all.high.y < shown.low.y ||
            all.low.y > shown.high.y)
            wf_note(call, "overlay %zu lies outside the mapped areas; check its coordinate system",
                    o + 1);
    }
}

static void add_bars(WfCall *call, Map *map, const Args *a)
{
    const WfTable *shown = map->figure->data;
    const char *const *labels = row_labels(call, a->beside, NULL);
    map->bars = WF_NEW(map->figure, Bars, shown->width);
    for (size_t j = 0; j < shown->width; j++) {
        const WfColumn *column = number_column(call, a->beside, shown->columns[j].name);
        if (column)
            map->bars[j] = bars_of(call, map->figure, a->beside, column, labels, BARS_EACH_WAY);
        map->bars[j].x.title = wf_text(map->figure, a->beside_label);
    }
    bars_align(map->bars, shown->width);
}

/* Sets the figure's data and shadings. Other columns of the data give classes their names and hues.
 */
static bool shade(WfCall *call, WfFigure *figure, const Args *a, const uint32_t *rows)
{
    const WfTable *chosen = figure_columns(call, figure, a->data, a->columns, false);
    if (!chosen)
        return false;
    WfTable *shown = wf_table_new(call, figure->shapes->keys),
            *context = wf_table_new(call, a->data->keys);
    for (const WfColumn *c = chosen->columns; c < chosen->columns + chosen->width; c++)
        if (a->columns.count ||
            !(g_str_has_suffix(c->name, "_name") || wf_texts_find(a->coordinates, c->name) >= 0))
            wf_table_add_from(shown, chosen, c, rows);
    if (shown->width == 0 || shown->width > MOST_MAPS)
        return wf_fail(call,
                       "a figure takes from 1 to %d maps, not %zu; choose some with `columns`",
                       MOST_MAPS, shown->width);
    for (const WfColumn *c = a->data->columns; c < a->data->columns + a->data->width; c++)
        if (c->text || wf_table_find(shown, c->name))
            wf_table_add_from(context, a->data, c, NULL);
    const WfTable *all = wf_table_gather(call, context, shown->keys, rows);
    WfShading *shadings = WF_NEW(figure, WfShading, shown->width);
    Palette palette = {a->palette, a->breaks, a->steps, a->centre, a->colours, a->missing};
    for (size_t j = 0; j < shown->width; j++)
        shadings[j] =
            shade_column(call, figure, all, wf_table_find(all, shown->columns[j].name), &palette);
    wf_keep(figure, figure->data = shown);
    if (is_lone(figure))
        shadings->legend.title = column_title(figure, shown->columns);
    figure->shadings = shadings;
    return !wf_failed(call);
}

static const WfShapes *locate(WfCall *call, const Args *a)
{
    const WfResults *located =
        wf_invoke(call, "points.locate",
                  WF_SETTINGS({"data", .value = a->lookup ? a->lookup : a->data},
                              {"coordinates", .items = a->coordinates}));
    return located ? wf_result(located, "points") : NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (!a->shapes && !a->coordinates.count)
        return wf_fail(call, "a map needs `shapes`, or the `coordinates` of points; if the shapes "
                             "are optional, give this step their `when`");
    const WfShapes *base = a->shapes ? a->shapes : locate(call, a);
    if (!base)
        return false;
    const WfTable *places = a->lookup
                                ? wf_table_gather(call, a->lookup, base->keys,
                                                  wf_keys_match(call, base->keys, a->lookup->keys))
                                : base->attributes;
    const uint32_t *rows = match_rows(call, places, a->by, a->data->keys);
    if (!rows)
        return false;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    WfPoint middle = middle_of(base);
    wf_keep(figure, figure->shapes = project(call, base, middle));
    Map *map = WF_NEW(figure, Map, 1);
    WfBox extent = extent_shown(call, figure->shapes, places, rows, a->zoom);
    *map = (Map){figure, extent, metres_per_unit(base, extent)};
    add_overlays(call, map, a, base, middle);
    if (wf_failed(call) || !shade(call, figure, a, rows))
        return false;
    if (a->beside)
        add_bars(call, map, a);
    return figure_finish(call, figure, map_page(map, (size_t)a->across));
}

const WfOp figure_map = {
    .name = "figure.map",
    .revision = 1,
    .summary = "Draws a map of each column. Areas without data are grey.",
    .details = "Longitude and latitude are drawn in an equal-area projection about the middle of "
               "the map. Projected coordinates are drawn as they are.",
    .example = "planted: {use: figure.map, data: areas, coordinates: [x, y], columns: planted_*}",
    WF_ARGS(
        Args, WF_PORT(Args, shapes, "Polygons or points.", WF_OPTIONAL),
        WF_PORT(Args, data, "The values or classes, matched by id."),
        WF_PARAM(Args, columns, "Names or patterns. By default, all.", WF_OPTIONAL),
        WF_PARAM(Args, coordinates,
                 "Without shapes: two columns, east then north, of the lookup or else the data.",
                 WF_OPTIONAL),
        WF_PORT(Args, lookup, "More about each shape, for `by`, `zoom` and `coordinates`.",
                WF_OPTIONAL),
        WF_PARAM(Args, by,
                 "For data on larger areas: the column of the lookup, or else of the shapes, that "
                 "holds their ids.",
                 WF_OPTIONAL),
        WF_PARAM(Args, palette, "auto goes by the column.",
                 WF_CHOICES("auto", "diverging", "sequential", "categorical")),
        WF_PARAM(Args, centre, "The white of the diverging palette.", WF_DEFAULT("0")),
        WF_PARAM(Args, breaks, "Where the sequential palette changes colour.",
                 WF_CHOICES("quantile", "equal", "continuous")),
        WF_PARAM(Args, steps, "Colours of the sequential palette.", WF_DEFAULT("7"), WF_AT_LEAST(2),
                 WF_AT_MOST(12)),
        WF_PARAM(Args, colours,
                 "Fixed colours of categories, in the legend's order, as in HH=#d7191c.",
                 WF_OPTIONAL),
        WF_PARAM(Args, missing, "What the legend calls grey.", WF_DEFAULT("No data")),
        WF_PORT(Args, overlays, "Shapes to lay on top, as outlines or markers.", WF_OPTIONAL,
                WF_ACCEPTS(WF_SHAPES)),
        WF_PARAM(Args, zoom,
                 "Ids, or names in the lookup or else the shapes, to fill the map with.",
                 WF_OPTIONAL),
        WF_PORT(Args, beside,
                "A table with the same columns, whose highest and lowest rows are drawn beside "
                "each map.",
                WF_OPTIONAL),
        WF_PARAM(Args, beside_label, "What those rows measure.", WF_OPTIONAL),
        WF_PARAM(Args, across, "Maps in each row.", WF_OPTIONAL, WF_AT_LEAST(1), WF_AT_MOST(6)),
        PAGE_PARAMS(Args)),
    FIGURE_RESULTS,
    .run = run,
};
