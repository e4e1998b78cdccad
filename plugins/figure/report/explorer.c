/* Packs maps for explorer.js. Each part is gzipped into its own element: a description in JSON,
 * the geometry, then each column's colours and numbers. No text of the input meets the markup. */
#include <stdlib.h>
#include <string.h>

#include "map/projection.h"
#include "report.h"

enum { MOST_CELLS = 2900000, MOST_VARINT = 5 };

typedef struct {
    WfCall *call;
    const WfShapes *shapes;
    WfTexts titles;
    json_t *columns;
    size_t count, left_out;
    Bytes *parts;
} Explorer;

static bool same_shapes(const WfShapes *a, const WfShapes *b)
{
    return a && b && a->keys == b->keys && point_count(a) == point_count(b) &&
           memcmp(a->points, b->points, point_count(a) * sizeof(WfPoint)) == 0;
}

/* The grid that points are rounded to: fine beside a typical polygon, and beside the whole map. */
static double grid_step(const WfShapes *shapes)
{
    double whole = 0, logs = 0, sized = 0;
    const WfPoint *p = shapes->points;
    for (size_t row = 0; row < shapes->rows; row++) {
        const WfPoint *first = p,
                      *end = shapes->points + shapes->first_point[shapes->first_ring[row + 1]];
        double size = 0;
        for (; p < end; p++) {
            size = MAX(size, fabs(p->x - first->x) + fabs(p->y - first->y));
            whole = MAX(whole, fabs(p->x - shapes->points->x) + fabs(p->y - shapes->points->y));
        }
        logs += size > 0 ? log(size) : 0;
        sized += size > 0;
    }
    double typical = shapes->polygons && sized > 0 ? exp(logs / sized) / 100 : whole / 0x1p17;
    return whole > 0 ? CLAMP(typical, whole / 0x1p26, whole / 0x1p15) : 1;
}

static uint8_t *put_varint(uint8_t *at, long number)
{
    unsigned long bits = number < 0 ? 2 * (unsigned long)-number - 1 : 2 * (unsigned long)number;
    for (; bits >= 0x80; bits >>= 7)
        *at++ = (uint8_t)(bits | 0x80);
    *at++ = (uint8_t)bits;
    return at;
}

/* For each row its number of rings; for each ring its number of points, then each one's move. */
static Bytes pack_geometry(WfCall *call, const WfShapes *shapes)
{
    size_t numbers = shapes->rows + shapes->first_ring[shapes->rows] + 2 * point_count(shapes);
    uint8_t *bytes = WF_NEW(call, uint8_t, numbers *MOST_VARINT), *at = bytes;
    double step = grid_step(shapes);
    long x = 0, y = 0;
    for (size_t row = 0; row < shapes->rows; row++) {
        at = put_varint(at, (long)(shapes->first_ring[row + 1] - shapes->first_ring[row]));
        for (size_t r = shapes->first_ring[row]; r < shapes->first_ring[row + 1]; r++) {
            size_t count = shapes->first_point[r + 1] - shapes->first_point[r];
            count -= count > 1; /* a ring ends where it began */
            at = put_varint(at, (long)count);
            for (const WfPoint *p = shapes->points + shapes->first_point[r]; count-- > 0; p++) {
                long east = lrint((p->x - shapes->points->x) / step);
                long south = lrint((shapes->points->y - p->y) / step);
                at = put_varint(put_varint(at, east - x), south - y);
                x = east;
                y = south;
            }
        }
    }
    return (Bytes){bytes, (size_t)(at - bytes)};
}

static json_t *texts_as_json(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *text = texts[i] ? json_string(texts[i]) : NULL;
        json_array_append_new(array, text ? text : json_null());
    }
    return array;
}

static json_t *entries_as_json(const WfLegendEntry *entries, size_t count)
{
    json_t *array = json_array();
    for (const WfLegendEntry *e = entries; e < entries + count; e++)
        json_array_append_new(array, json_pack("{ss si sf}", "label", e->label, "colour",
                                               (int)e->colour, "at", e->at));
    return array;
}

static void add_part(Explorer *e, Bytes part)
{
    e->parts = wf_grow(e->call, e->parts, e->count + 1, sizeof part);
    e->parts[e->count++] = part;
}

static void add_column(Explorer *e, const char *title, const WfColumn *column,
                       const WfShading *shading)
{
    size_t rows = e->shapes->rows;
    const WfLegend *legend = &shading->legend;
    json_t *ramp = json_array();
    for (size_t s = 0; s < legend->steps; s++)
        json_array_append_new(ramp, json_integer(legend->ramp[s]));
    json_array_append_new(
        e->columns, json_pack("{ss so so so so*}", "title", title, "ramp", ramp, "ticks",
                              entries_as_json(legend->ticks, legend->tick_count), "swatches",
                              entries_as_json(legend->swatches, legend->swatch_count), "values",
                              column->text ? texts_as_json(column->text, rows) : NULL));
    float *numbers = WF_NEW(e->call, float, rows);
    for (size_t i = 0; column->numbers && i < rows; i++)
        numbers[i] = (float)column->numbers[i];
    add_part(e, (Bytes){(const uint8_t *)shading->colour, rows * sizeof(WfColour)});
    add_part(e, (Bytes){(const uint8_t *)numbers, rows * sizeof(float)});
}

/* A column whose title is taken goes by its figure's too. */
static void add_columns(Explorer *e, const WfFigure *figure, size_t *room)
{
    for (size_t j = 0; j < figure->data->width; j++) {
        const WfColumn *column = &figure->data->columns[j];
        const char *title = column_title(e->call, column);
        if (wf_texts_find(e->titles, title) >= 0)
            title = figure->title ? wf_format(e->call, "%s: %s", figure->title, title)
                                  : wf_format(e->call, "%s (%zu)", title, e->titles.count + 1);
        if (e->titles.count && *room < e->shapes->rows) {
            e->left_out++;
            continue;
        }
        *room -= wf_min(*room, e->shapes->rows);
        wf_texts_add(e->call, &e->titles, title);
        add_column(e, title, column, &figure->shadings[j]);
    }
}

static void compress(void *context, WfRange range)
{
    const Explorer *e = context;
    e->parts[range.begin] = deflated(e->call, e->parts[range.begin], GZIP);
}

static void put_explorer(const Report *report, Explorer *e)
{
    const WfShapes *shapes = e->shapes;
    json_t *about = json_pack("{sb sI sI so so}", "polygons", shapes->polygons, "rings",
                              (json_int_t)shapes->first_ring[shapes->rows], "points",
                              (json_int_t)point_count(shapes), "ids",
                              texts_as_json(shapes->keys->id, shapes->rows), "columns", e->columns);
    char *text = json_dumps(about, JSON_COMPACT);
    json_decref(about);
    if (!text) {
        wf_fail(e->call, "there is no memory left to describe the map");
        return;
    }
    wf_defer(e->call, free, text);
    e->parts[0] = (Bytes){(const uint8_t *)text, strlen(text)};
    e->parts[1] = pack_geometry(e->call, shapes);
    wf_parallel(e->call, e->count, 1, compress, e);
    put(report, "<div class=\"explorer\">\n<form><label>Show <select></select></label> "
                "<label>Find <input type=\"search\" placeholder=\"an id\"></label> "
                "<output></output></form>\n"
                "<div class=\"stage\"><div class=\"map\"></div><table class=\"readout\" "
                "hidden></table></div>\n"
                "<div class=\"legend\"></div>\n");
    for (size_t p = 0; p < e->count; p++) {
        put(report, "<script type=\"application/gzip\">");
        put_base64(report, e->parts[p]);
        put(report, "</script>\n");
    }
    put(report, "</div>\n");
    if (e->left_out)
        put(report, "<p class=\"caption\">Left out, to keep this page small: %s.</p>\n",
            wf_counted(e->call, e->left_out, "further column"));
}

void put_explorers(const Report *report, const WfFigure *const *figures, size_t count)
{
    put(report, "<h2 id=\"explore\">Explore the map</h2>\n");
    bool *done = WF_NEW(report->call, bool, count);
    size_t room = MOST_CELLS;
    for (size_t f = 0; f < count; f++) {
        if (done[f] || !figures[f]->shadings)
            continue;
        Explorer e = {report->call, figures[f]->shapes, .columns = json_array()};
        add_part(&e, (Bytes){0});
        add_part(&e, (Bytes){0});
        for (size_t g = f; g < count; g++)
            if (figures[g]->shadings && same_shapes(e.shapes, figures[g]->shapes)) {
                add_columns(&e, figures[g], &room);
                done[g] = true;
            }
        put_explorer(report, &e);
    }
    fprintf(report->file,
            "<script>/* Leaflet, leafletjs.com. (c) Volodymyr Agafonkin, (c) CloudMade. BSD "
            "2-Clause licence. */\n"
            "%s\n</script>\n<script>%s</script>\n",
            leaflet_js, explorer_js);
}
