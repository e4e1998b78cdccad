#include "map.h"

static constexpr double SCALE_BAR_HEIGHT = 14.0;
static constexpr double MAP_SHARE = 0.43; /* of a panel that has bars too */

static void draw_scale_bar(const Canvas *canvas, const Map *map, const View *view)
{
    bool known = map->metres > 0;
    double per_unit = view->scale / (known ? map->metres : 1);
    double length = round_step(view->box.width / 9 / per_unit);
    WfPoint from = {view->box.x + 2, view->box.y + view->box.height + SCALE_BAR_HEIGHT / 2};
    WfPoint to = {from.x + length * per_unit, from.y};
    bool far = known && length >= 1000;
    draw_line(canvas, from, to, 1.5, INK);
    draw_text(canvas, to.x + 4, to.y,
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
    clip_to(canvas, view.box);
    fill_shapes(canvas, &view, map->figure->shapes, shading->colour);
    size_t layers[2] = {0}; /* of points and of polygons */
    for (const WfShapes **overlay = map->overlays; overlay < map->overlays + map->overlay_count;
         overlay++)
        mark_shapes(canvas, &view, *overlay, layers[(*overlay)->polygons]++);
    clip_to(canvas, (Box){0});
    draw_scale_bar(canvas, map, &view);
    draw_legend(canvas, &shading->legend,
                (Box){box.x, box.y + map->height + SCALE_BAR_HEIGHT, width, 0});
    if (map->bars && map->bars[panel].y.names.count) {
        double height = fmin(box.height, 1.25 * bars_height(&map->bars[panel]));
        draw_bars(canvas, &map->bars[panel],
                  (Box){box.x + width + 8, box.y + (box.height - height) / 2, box.width - width - 8,
                        height});
    }
}

bool is_lone(const WfFigure *figure)
{
    return figure->title && figure->data->width == 1;
}

Page map_page(Map *map, size_t across)
{
    const WfFigure *figure = map->figure;
    size_t count = figure->data->width;
    across = across ? across : map->bars ? 1 : count > 4 ? 3 : wf_min(count, 2);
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
                  is_lone(figure) ? NULL : column_titles(figure, figure->data).item,
                  .draw = draw,
                  .state = map,
                  .extra_heights = extra};
}
