/* A sheet of a workbook or a layer of a map, as any reader hands it over. Its cells are text, so
 * that one parser decides what every file's cells mean. */
#pragma once

#include <string.h>
#include <wardflow/plugin.h>

typedef struct {
    const char *begin, *end;
} Bytes;

static inline size_t size_of(Bytes bytes)
{
    return (size_t)(bytes.end - bytes.begin);
}

/* The most that packed bytes may unpack to: 64 MiB, or 200 times their size up to 8 GiB. */
static inline size_t most_unpacked(size_t packed)
{
    return wf_min((size_t)8 << 30, wf_max((size_t)64 << 20, 200 * packed));
}

static inline bool refuse_to_unpack(WfCall *call, const char *path, size_t packed)
{
    return wf_fail(call,
                   "%s unpacks to more than the limit of %s MiB for its size; unpack it first",
                   path, wf_count(call, most_unpacked(packed) >> 20));
}

/* Comma-separated text that is being written. Start from {owner}. */
typedef struct {
    const void *owner;
    char *text;
    size_t size;
} Cells;

/* As WfShapes, in the file's order, but each count of rings or points is where the item ends. */
typedef struct {
    const void *owner;
    size_t rows, rings, points;
    size_t *ring_end, *point_end;
    bool *hole;
    WfPoint *point;
    bool has_polygons, has_points;
} Outlines;

typedef struct {
    const char *name;
    Cells cells;
    bool *is_text; /* for each field: whether the file declares it to be */
    bool has_geometry, geographic;
    const char *crs;
    const char *crs_name; /* such as EPSG:27700, if GeoJSON has one; it overrules crs */
    Outlines outlines;
} Layer;

/* A reader lists them all, and fills in those named `only`, or for NULL every one. */
typedef struct {
    size_t count;
    Layer *item;
} Layers;

/* An empty layer, which stays where it is until the next is added. */
static inline Layer *layers_add(WfCall *call, Layers *layers, const char *name)
{
    layers->item = wf_grow(call, layers->item, layers->count + 1, sizeof *layers->item);
    layers->item[layers->count] = (Layer){wf_text(call, name), {call}, .outlines = {call}};
    return &layers->item[layers->count++];
}

static inline Bytes cells_bytes(const Cells *cells)
{
    const char *text = cells->text ? cells->text : "";
    return (Bytes){text, text + cells->size};
}

/* Adds a cell and the comma or line break that follows it. Bare numbers are quicker to read. */
static inline void cells_add(Cells *cells, const char *text, size_t length, char after)
{
    cells->text = wf_grow(cells->owner, cells->text, cells->size + 2 * length + 3, 1);
    char *at = cells->text + cells->size;
    size_t bare = 0;
    for (; bare < length && text[bare] > ','; bare++)
        at[bare] = text[bare];
    if (bare == length) {
        at += length;
    } else {
        *at++ = '"';
        for (size_t i = 0; i < length; i++) {
            if (text[i] == '"')
                *at++ = '"';
            *at++ = text[i];
        }
        *at++ = '"';
    }
    *at++ = after;
    cells->size = (size_t)(at - cells->text);
}

/* Returns them, to be filled in. */
static inline WfPoint *outlines_add_points(Outlines *to, size_t count)
{
    to->points += count;
    to->point = wf_grow(to->owner, to->point, to->points, sizeof *to->point);
    return to->point + to->points - count;
}

/* Makes room at once for the points that a binary file could hold, which saves moving them. */
static inline void outlines_expect(Outlines *to, size_t bytes)
{
    to->point = WF_NEW(to->owner, WfPoint, wf_min(bytes, wf_memory_left() / 8) / sizeof(WfPoint));
}

static inline size_t outlines_first_point(const Outlines *outlines, size_t ring)
{
    return ring ? outlines->point_end[ring - 1] : 0;
}

static inline size_t outlines_first_ring(const Outlines *outlines, size_t row)
{
    return row ? outlines->ring_end[row - 1] : 0;
}

typedef enum { RING_POINT, RING_OUTER, RING_HOLE } RingKind;

/* Makes a ring of the points added since the last one, closing it if the file did not. */
static inline void outlines_end_ring(Outlines *to, RingKind kind)
{
    size_t first = outlines_first_point(to, to->rings);
    if (first == to->points)
        return;
    WfPoint start = to->point[first], stop = to->point[to->points - 1];
    if (kind != RING_POINT && (start.x != stop.x || start.y != stop.y))
        *outlines_add_points(to, 1) = start;
    to->has_points |= kind == RING_POINT;
    to->has_polygons |= kind != RING_POINT;
    to->point_end = wf_grow(to->owner, to->point_end, to->rings + 1, sizeof *to->point_end);
    to->hole = wf_grow(to->owner, to->hole, to->rings + 1, sizeof *to->hole);
    to->hole[to->rings] = kind == RING_HOLE;
    to->point_end[to->rings++] = to->points;
}

/* Makes a ring of each point added since the last ring. */
static inline void outlines_end_points(Outlines *to)
{
    for (size_t all = to->points, i = outlines_first_point(to, to->rings); i < all; i++) {
        to->points = i + 1;
        outlines_end_ring(to, RING_POINT);
    }
}

static inline void outlines_end_row(Outlines *to)
{
    to->ring_end = wf_grow(to->owner, to->ring_end, to->rows + 1, sizeof *to->ring_end);
    to->ring_end[to->rows++] = to->rings;
}
