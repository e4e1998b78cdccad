/* A short header, then well-known binary (OGC 12-128, 2.1.3). */
#include "geometry.h"

#include <glib.h>

enum { POINT = 1, POLYGON = 3, MULTIPOINT = 4, MULTIPOLYGON = 6 };
enum { FLAGS_AT = 3, HEADER = 8, EXTENDED = 0x20, LOW_FIRST = G_BYTE_ORDER == G_LITTLE_ENDIAN };

static bool take(Bytes *blob, void *to, size_t size)
{
    if (size_of(*blob) < size)
        return false;
    memcpy(to, blob->begin, size);
    blob->begin += size;
    return true;
}

/* Each point has x and y, and perhaps a height and a measure. */
static bool take_ring(Bytes *blob, Outlines *outlines, size_t count, size_t axes, RingKind kind)
{
    if (count > size_of(*blob) / (axes * sizeof(double)))
        return false;
    WfPoint *points = outlines_add_points(outlines, count);
    for (size_t i = 0; i < count; i++, blob->begin += axes * sizeof(double))
        memcpy(&points[i], blob->begin, sizeof *points);
    /* That is how an empty point is written. */
    outlines->points -= kind == RING_POINT && isnan(points->x) && isnan(points->y);
    outlines_end_ring(outlines, kind);
    return true;
}

static bool take_shape(Bytes *blob, Outlines *outlines, bool is_part)
{
    uint8_t order = 0;
    uint32_t type = 0, parts = 0, count = 0;
    if (!take(blob, &order, 1) || order != LOW_FIRST || !take(blob, &type, 4) || type >= 4000)
        return false;
    size_t axes = 2 + (type / 1000 + 1) / 2;
    type %= 1000;
    if (type == POINT)
        return take_ring(blob, outlines, 1, axes, RING_POINT);
    bool sound = (type == POLYGON || (!is_part && (type == MULTIPOINT || type == MULTIPOLYGON))) &&
                 take(blob, &parts, 4);
    for (uint32_t p = 0; sound && p < parts; p++)
        sound = type != POLYGON ? take_shape(blob, outlines, true)
                                : take(blob, &count, 4) && take_ring(blob, outlines, count, axes,
                                                                     p ? RING_HOLE : RING_OUTER);
    return sound;
}

bool add_geometry(Outlines *outlines, Bytes blob)
{
    static const size_t BOUNDS[8] = {0, 4, 6, 6, 8};
    uint8_t header[HEADER];
    double bounds[8];
    return take(&blob, header, HEADER) && memcmp(header, "GP", 3) == 0 &&
           !(header[FLAGS_AT] & EXTENDED) &&
           take(&blob, bounds, BOUNDS[header[FLAGS_AT] >> 1 & 7] * sizeof(double)) &&
           take_shape(&blob, outlines, false);
}
