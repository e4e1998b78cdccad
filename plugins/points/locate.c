#include "points.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { AUTO, PLANE, DEGREES };
enum { STOP, DROP };
enum { IDS_NAMED = 10 };
static constexpr double FARTHEST = 1e50;

typedef struct {
    const WfTable *data;
    WfTexts coordinates;
    const WfShapes *shapes, *like;
    int system, unmatched;
} Args;

typedef struct {
    const WfShapes *points;
    const WfTable *data, *coordinates;
} Results;

static bool has_word(const char *name, const char *const *words)
{
    for (size_t length = 0; *name; name += length ? length : 1) {
        for (length = 0; isalpha((unsigned char)name[length]);)
            length++;
        for (const char *const *word = words; length && *word; word++)
            if (strncasecmp(name, *word, length) == 0 && !(*word)[length])
                return true;
    }
    return false;
}

static bool is_longitude(const char *name)
{
    return has_word(name, WF_NAMES("lon", "long", "lng", "longitud", "longitude", "intptlon"));
}

static bool is_latitude(const char *name)
{
    return has_word(name, WF_NAMES("lat", "latitud", "latitude", "intptlat"));
}

static WfShapes *from_columns(WfCall *call, const Args *a)
{
    const char **name = a->coordinates.item;
    bool swapped = is_latitude(name[0]) || is_longitude(name[1]);
    const double *x = wf_table_numbers(call, a->data, name[swapped]);
    const double *y = x ? wf_table_numbers(call, a->data, name[!swapped]) : NULL;
    if (!y)
        return NULL;
    WfShapes *points = wf_points_new(call, a->data, NULL);
    for (size_t i = 0; i < points->rows; i++)
        points->points[i] = (WfPoint){x[i], y[i]};
    points->geographic = is_longitude(name[swapped]) || is_latitude(name[!swapped]);
    return points;
}

/* Relative to the first vertex, which keeps digits and steps over the 180th meridian. */
static WfPoint offset(const WfShapes *shapes, WfPoint origin, size_t p)
{
    double x = shapes->points[p].x - origin.x;
    return (WfPoint){shapes->geographic && fabs(x) > 180 ? remainder(x, 360) : x,
                     shapes->points[p].y - origin.y};
}

/* The centre of area; or of the vertices, if there is no area or a twisted ring cancels it. */
static WfPoint centroid(const WfShapes *shapes, size_t row)
{
    const size_t *ring = shapes->first_ring + row, *first = shapes->first_point;
    WfPoint origin = shapes->points[first[ring[0]]], moment = {0}, sum = {0};
    double area = 0, extent = 0, vertices = (double)(first[ring[1]] - first[ring[0]]);
    for (size_t r = ring[0]; r < ring[1]; r++) {
        WfPoint ring_moment = {0};
        double ring_area = 0;
        for (size_t p = first[r]; p < first[r + 1]; p++) {
            WfPoint u = offset(shapes, origin, p - (p > first[r])), v = offset(shapes, origin, p);
            double cross = u.x * v.y - v.x * u.y;
            ring_area += cross;
            extent = fmax(extent, fabs(v.x) + fabs(v.y));
            ring_moment.x += (u.x + v.x) * cross / 3;
            ring_moment.y += (u.y + v.y) * cross / 3;
            sum = (WfPoint){sum.x + v.x, sum.y + v.y};
        }
        double sign = (ring_area < 0) == shapes->hole[r] ? 1 : -1;
        area += sign * ring_area;
        moment = (WfPoint){moment.x + sign * ring_moment.x, moment.y + sign * ring_moment.y};
    }
    return fabs(moment.x) + fabs(moment.y) < area * extent
               ? (WfPoint){origin.x + moment.x / area, origin.y + moment.y / area}
               : (WfPoint){origin.x + sum.x / vertices, origin.y + sum.y / vertices};
}

static WfShapes *from_shapes(WfCall *call, const Args *a)
{
    const WfShapes *shapes = a->shapes;
    const WfTable *data = a->data ? a->data : shapes->attributes;
    const uint32_t *match = wf_keys_match(call, data->keys, shapes->keys);
    uint32_t *kept = WF_NEW(call, uint32_t, data->rows);
    size_t count = 0;
    WfTexts lost = {0};
    for (uint32_t i = 0; i < data->rows; i++)
        if (match[i] == WF_NO_ROW ||
            shapes->first_ring[match[i]] == shapes->first_ring[match[i] + 1])
            wf_texts_add(call, &lost, data->keys->id[i]);
        else
            kept[count++] = i;
    const char *message =
        wf_format(call, "%s with no shape: %s", wf_counted(call, lost.count, "area"),
                  wf_list(call, lost, IDS_NAMED));
    if (lost.count && (a->unmatched == STOP || count == 0)) {
        wf_fail(call, "%s. Check the id columns%s", message,
                count ? ", or leave them out with unmatched: drop" : "");
        return NULL;
    }
    if (lost.count)
        wf_note(call, "left out %s", message);
    WfShapes *points = wf_points_new(call, wf_table_subset(call, data, count, kept), shapes);
    for (size_t i = 0; i < count; i++)
        points->points[i] = centroid(shapes, match[kept[i]]);
    return points;
}

/* Nothing says what the numbers are. Small ones that are not whole and lie in a patch far from
 * the origin, or in the Americas, are too much like degrees to take as a plane. */
static bool settle_on_plane(WfCall *call, const WfShapes *points)
{
    WfBox box = wf_shapes_box(points);
    bool whole = true;
    for (const WfPoint *p = points->points; p < points->points + points->rows; p++)
        whole &= p->x == floor(p->x) && p->y == floor(p->y);
    if (whole || box.low.x < -180 || box.high.x > 180 || box.low.y < -90 || box.high.y > 90)
        return true;
    double extent = fmax(box.high.x - box.low.x, box.high.y - box.low.y);
    double centre = hypot(box.low.x + box.high.x, box.low.y + box.high.y) / 2;
    if (extent < centre / 4 || box.high.x < -30)
        return wf_fail(call,
                       "the coordinates (%g to %g, %g to %g) look like degrees of longitude and "
                       "latitude, not metres. Set system to degrees, or to plane if they are not",
                       box.low.x, box.high.x, box.low.y, box.high.y);
    wf_note(call, "took the coordinates to be on a plane; if they are longitude and latitude, set "
                  "system to degrees");
    return true;
}

static bool settle_system(WfCall *call, const Args *a, WfShapes *points)
{
    if (points->geographic && (a->system == PLANE || (a->like && !a->like->geographic)))
        return wf_fail(call, "these coordinates are longitude and latitude, which cannot be "
                             "taken as a plane; give projected coordinates, or use degrees "
                             "throughout");
    points->geographic |= a->system == DEGREES || (a->like && a->like->geographic);
    for (size_t i = 0; i < points->rows; i++)
        if (!(fabs(points->points[i].x) + fabs(points->points[i].y) <= FARTHEST))
            return wf_fail(call, "'%s' is at %g, %g, which is too far out to measure distances to",
                           points->keys->id[i], points->points[i].x, points->points[i].y);
    if (!points->geographic)
        return a->system == PLANE || a->like || points->crs || settle_on_plane(call, points);
    for (size_t i = 0; i < points->rows; i++)
        if (!(fabs(points->points[i].x) <= 360 && fabs(points->points[i].y) <= 90))
            return wf_fail(call,
                           "'%s' is at %g, %g, which is not a longitude and a latitude in degrees; "
                           "if these are metres, name the columns x and y",
                           points->keys->id[i], points->points[i].x, points->points[i].y);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    bool columns = a->data && a->coordinates.count;
    if (!columns && !a->shapes)
        return wf_fail(call, "nothing says where the areas are; set coordinates to two columns of "
                             "the data, or boundaries to a file of shapes");
    WfShapes *points = columns ? from_columns(call, a) : from_shapes(call, a);
    if (!points || !settle_system(call, a, points))
        return false;
    *(Results *)results = (Results){points, points->attributes, points_table(call, points)};
    return true;
}

static bool check(WfCall *call, const void *args)
{
    WfTexts names = ((const Args *)args)->coordinates;
    if (names.count == 2 && strcmp(names.item[0], names.item[1]) == 0)
        return wf_fail(call, "both coordinates are '%s'; name two columns", names.item[0]);
    return names.count == 0 || names.count == 2 ||
           wf_fail(call, "coordinates takes two columns, such as x,y or lon,lat, not %zu",
                   names.count);
}

const WfOp points_locate = {
    .name = "points.locate",
    .revision = 1,
    .summary = "A point for each area, from two columns or from the centroid of its shape.",
    .details = "Columns named like lon and lat, in either order, are degrees. Other numbers that "
               "look like degrees stop the step until system says what they are.",
    .example = "located: {use: points.locate, data: areas, coordinates: [x, y]}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The areas. By default, those of shapes.", WF_OPTIONAL),
        WF_PARAM(Args, coordinates, "Two columns of data: east, then north.", WF_OPTIONAL),
        WF_PORT(Args, shapes, "Polygons or points, used if there are no coordinates.", WF_OPTIONAL),
        WF_PORT(Args, like, "Shapes whose coordinate system these share.", WF_OPTIONAL),
        WF_PARAM(Args, system, "What the coordinates are.", WF_CHOICES("auto", "plane", "degrees")),
        WF_PARAM(Args, unmatched, "What to do with an area that has no shape.",
                 WF_CHOICES("stop", "drop"))),
    WF_RESULTS(Results, WF_RESULT(Results, points, "The points, with data as their attributes."),
               WF_RESULT(Results, data, "The rows of data that have a point."),
               WF_RESULT(Results, coordinates, "The columns x and y, or lon and lat.")),
    .check = check,
    .run = run,
};
