#include <glib.h>

#include "bar.h"
#include "geometry.h"

enum { IDS_NAMED = 5, MOST_SHAPES = (1 << 24) - 1, MOST_MAPS = 60, BARS_EACH_WAY = 6 };
#define SCALE_BAR_HEIGHT 14.0
#define MAP_SHARE 0.43 /* of a panel that has bars too */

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

typedef struct {
    const WfFigure *figure;
    WfBox extent;
    double metres, height;
    size_t overlay_count;
    const WfShapes **overlays;
    Bars *bars;
} Map;

static void draw_scale_bar(const Canvas *canvas, const Map *map, const View *view)
{
    bool known = map->metres > 0;
    double per_unit = view->scale / (known ? map->metres : 1);
    double length = round_step(view->box.width / 9 / per_unit);
    WfPoint from = {view->box.x + 2, view->box.y + view->box.height + SCALE_BAR_HEIGHT / 2};
    WfPoint to = {from.x + length * per_unit, from.y};
    bool far = known && length >= 1000;
    draw_line(canvas->cr, from, to, 1.5, INK);
    draw_text(canvas->cr, to.x + 4, to.y,
              wf_format(canvas->call, "%s %s",
                        number_label(canvas->call, far ? length / 1000 : length, 3),
                        far     ? "km"
                        : known ? "m"
                                : "units"),
              (Pen){0});
}

static void draw(Canvas *canvas, const void *state, size_t panel, Box box)
{
    const Map *map = state;
    const WfShading *shading = &map->figure->shadings[panel];
    double width = map->bars ? MAP_SHARE * box.width : box.width;
    View view = view_of(map->extent, (Box){box.x, box.y, width, map->height});
    cairo_save(canvas->cr);
    clip_to(canvas->cr, view.box);
    fill_shapes(canvas, &view, map->figure->shapes, shading->colour);
    size_t layers[2] = {0}; /* of points and of polygons */
    for (const WfShapes **overlay = map->overlays; overlay < map->overlays + map->overlay_count;
         overlay++)
        mark_shapes(canvas, &view, *overlay, layers[(*overlay)->polygons]++);
    cairo_restore(canvas->cr);
    draw_scale_bar(canvas, map, &view);
    draw_legend(canvas->cr, &shading->legend,
                (Box){box.x, box.y + map->height + SCALE_BAR_HEIGHT, width, 0});
    if (map->bars && map->bars[panel].y.names.count) {
        double height = fmin(box.height, 1.25 * bars_height(&map->bars[panel]));
        draw_bars(canvas, &map->bars[panel],
                  (Box){box.x + width + 8, box.y + (box.height - height) / 2, box.width - width - 8,
                        height});
    }
}

/* The table's columns on the shapes' rows. */
static const WfTable *on_rows(WfCall *call, const WfKeys *keys, const WfTable *table,
                              const uint32_t *rows)
{
    WfTable *moved = wf_table_new(call, keys);
    for (size_t j = 0; j < table->width; j++)
        wf_table_add_from(moved, table, &table->columns[j], rows);
    return moved;
}

/* For each shape, the data's row: by id, or by the id of the larger area that it lies in. */
static const uint32_t *match_rows(WfCall *call, const Args *a, const WfTable *places)
{
    if (!a->by)
        return wf_keys_match(call, places->keys, a->data->keys);
    const char *const *within = wf_table_text(call, places, a->by);
    if (!within)
        return NULL;
    uint32_t *rows = WF_NEW(call, uint32_t, places->rows);
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < a->data->rows; i++)
        g_hash_table_insert(index, (void *)a->data->keys->id[i], GSIZE_TO_POINTER(i + 1));
    for (size_t i = 0; i < places->rows; i++)
        rows[i] =
            within[i] ? GPOINTER_TO_UINT(g_hash_table_lookup(index, within[i])) - 1 : WF_NO_ROW;
    return rows;
}

static bool note_unmatched(WfCall *call, const WfKeys *shapes, const WfKeys *data,
                           const uint32_t *rows)
{
    uint32_t *drawn = WF_NEW(call, uint32_t, data->count);
    for (size_t i = 0; i < data->count; i++)
        drawn[i] = WF_NO_ROW;
    for (uint32_t i = 0; i < shapes->count; i++)
        if (rows[i] != WF_NO_ROW)
            drawn[rows[i]] = i;
    WfTexts grey = wf_keys_unmatched(call, shapes, rows),
            lost = wf_keys_unmatched(call, data, drawn);
    if (grey.count == shapes->count)
        return wf_fail(call,
                       "no id of the data (%s) is among those of the boundaries (%s); check "
                       "the boundaries' id column",
                       wf_list(call, lost, 3), wf_list(call, grey, 3));
    if (grey.count)
        wf_note(call, "drew in grey %s with no data: %s", wf_counted(call, grey.count, "area"),
                wf_list(call, grey, IDS_NAMED));
    if (lost.count)
        wf_note(call, "could not draw %s with no boundary: %s",
                wf_counted(call, lost.count, "area"), wf_list(call, lost, IDS_NAMED));
    return true;
}

static bool is_named(const WfTable *places, size_t row, const char *name)
{
    bool named = g_str_equal(places->keys->id[row], name);
    for (const WfColumn *c = places->columns; !named && c < places->columns + places->width; c++)
        named = c->text && g_strcmp0(c->text[row], name) == 0;
    return named;
}

/* What is zoomed to, or else all that has data. */
static WfBox extent_shown(WfCall *call, const WfShapes *shapes, const WfTable *places,
                          const uint32_t *rows, WfTexts zoom)
{
    WfBox extent = EMPTY_EXTENT;
    for (size_t i = 0; i < shapes->rows && !zoom.count; i++)
        if (rows[i] != WF_NO_ROW)
            extent_include(&extent, shapes, i);
    for (size_t z = 0; z < zoom.count; z++) {
        size_t found = 0;
        for (size_t i = 0; i < shapes->rows; i++)
            if (is_named(places, i, zoom.item[z])) {
                extent_include(&extent, shapes, i);
                found++;
            }
        if (!found)
            wf_fail(call, "cannot zoom to '%s': it is no area's id, nor a name in the %s",
                    zoom.item[z], places == shapes->attributes ? "boundaries" : "lookup");
    }
    if (extent.low.x > extent.high.x)
        wf_fail(call, "the areas to draw have no shapes");
    return extent;
}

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

/* One map under a title needs no heading: its column is named by the legend. */
static bool is_lone(const WfFigure *figure, const WfTable *shown)
{
    return figure->title && shown->width == 1;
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
    const WfTable *all = on_rows(call, shown->keys, context, rows);
    WfShading *shadings = WF_NEW(figure, WfShading, shown->width);
    Palette palette = {a->palette, a->breaks, a->steps, a->centre, a->colours, a->missing};
    for (size_t j = 0; j < shown->width; j++)
        shadings[j] =
            shade_column(call, figure, all, wf_table_find(all, shown->columns[j].name), &palette);
    if (is_lone(figure, shown))
        shadings->legend.title = column_title(figure, shown->columns);
    wf_keep(figure, figure->data = shown);
    figure->shadings = shadings;
    return !wf_failed(call);
}

static Page lay_out(Map *map, const Args *a)
{
    const WfFigure *figure = map->figure;
    size_t count = figure->data->width;
    size_t across = a->across   ? (size_t)a->across
                    : map->bars ? 1
                    : count > 4 ? 3
                                : wf_min(count, 2);
    double width = panel_width(figure, across) * (map->bars ? MAP_SHARE : 1);
    double aspect =
        (map->extent.high.y - map->extent.low.y) / (map->extent.high.x - map->extent.low.x);
    map->height = width * fmin(fmax(aspect, 0.4), across > 1 || map->bars ? 1.25 : 1.1);
    double height = map->height + SCALE_BAR_HEIGHT, *extra = WF_NEW(figure, double, count);
    for (size_t j = 0; j < count; j++)
        extra[j] = fmax(legend_height(&figure->shadings[j].legend, width),
                        map->bars ? bars_height(&map->bars[j]) - height : 0);
    return (Page){count,
                  across,
                  height,
                  is_lone(figure, figure->data) ? NULL : column_titles(figure, figure->data).item,
                  .draw = draw,
                  .state = map,
                  .extra_heights = extra};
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
    if (base->rows > MOST_SHAPES)
        return wf_fail(call, "a map takes at most %s shapes", wf_count(call, MOST_SHAPES));
    const WfTable *places = a->lookup ? on_rows(call, base->keys, a->lookup,
                                                wf_keys_match(call, base->keys, a->lookup->keys))
                                      : base->attributes;
    const uint32_t *rows = match_rows(call, a, places);
    if (!rows || !note_unmatched(call, base->keys, a->data->keys, rows))
        return false;
    WfFigure *figure = FIGURE_BEGIN(call, a, results);
    figure->dense = true;
    WfPoint middle = middle_of(base);
    wf_keep(figure, figure->shapes = project(call, base, middle));
    Map *map = WF_NEW(figure, Map, 1);
    *map = (Map){figure, extent_shown(call, figure->shapes, places, rows, a->zoom),
                 metres_per_unit(base)};
    add_overlays(call, map, a, base, middle);
    if (wf_failed(call) || !shade(call, figure, a, rows))
        return false;
    if (a->beside)
        add_bars(call, map, a);
    return figure_finish(call, figure, lay_out(map, a));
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
