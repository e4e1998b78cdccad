#include "projection.h"

#include <glib.h>
#include <string.h>

static constexpr double EARTH_RADIUS = 6371007.2; /* of the sphere with WGS 84's area */
static constexpr double EQUATOR_RADIUS = 6378137.0;
#define DEGREE (G_PI / 180)

enum { SAMPLE = 2000, POINTS_AT_ONCE = 1 << 15 };

void extent_include(WfBox *extent, const WfShapes *shapes, size_t row)
{
    const WfPoint *end = shapes->points + shapes->first_point[shapes->first_ring[row + 1]];
    for (const WfPoint *p = shapes->points + shapes->first_point[shapes->first_ring[row]]; p < end;
         p++)
        *extent = (WfBox){{MIN(extent->low.x, p->x), MIN(extent->low.y, p->y)},
                          {MAX(extent->high.x, p->x), MAX(extent->high.y, p->y)}};
}

WfPoint middle_of(const WfShapes *shapes)
{
    double x = 0, y = 0, z = 0;
    for (size_t count = point_count(shapes), i = 0; i < count; i += count / SAMPLE + 1) {
        WfPoint p = shapes->points[i];
        x += cos(p.y * DEGREE) * cos(p.x * DEGREE);
        y += cos(p.y * DEGREE) * sin(p.x * DEGREE);
        z += sin(p.y * DEGREE);
    }
    return (WfPoint){atan2(y, x) / DEGREE, atan2(z, hypot(x, y)) / DEGREE};
}

typedef struct {
    const WfPoint *from;
    WfPoint *to, middle;
} Job;

/* Snyder (1987), Map Projections: A Working Manual, chapter 24. */
static void project_points(void *context, WfRange range)
{
    const Job *job = context;
    double sin_middle = sin(job->middle.y * DEGREE), cos_middle = cos(job->middle.y * DEGREE);
    for (size_t i = range.begin; i < range.end; i++) {
        double east = (job->from[i].x - job->middle.x) * DEGREE, north = job->from[i].y * DEGREE;
        double up = sin(north), along = cos(north) * cos(east), across = cos(north) * sin(east);
        double k = EARTH_RADIUS * sqrt(2 / fmax(1 + sin_middle * up + cos_middle * along, 1e-12));
        job->to[i] = (WfPoint){k * across, k * (cos_middle * up - sin_middle * along)};
    }
}

const WfShapes *project(WfCall *call, const WfShapes *shapes, WfPoint middle)
{
    if (!shapes->geographic)
        return shapes;
    WfShapes *flat = wf_shapes_new(call, shapes->attributes, 0, point_count(shapes));
    wf_keep(flat, shapes);
    flat->polygons = shapes->polygons;
    flat->first_ring = shapes->first_ring;
    flat->first_point = shapes->first_point;
    flat->hole = shapes->hole;
    wf_parallel(call, point_count(shapes), POINTS_AT_ONCE, project_points,
                &(Job){shapes->points, flat->points, middle});
    return flat;
}

/* In every version of WKT, a projected system's last unit is that of its axes. */
double metres_per_unit(const WfShapes *shapes, WfBox extent)
{
    if (shapes->geographic)
        return 1;
    if (shapes->crs && strstr(shapes->crs, "Pseudo-Mercator")) /* its metres shrink with latitude */
        return 1 / cosh((extent.low.y + extent.high.y) / 2 / EQUATOR_RADIUS);
    const char *unit = shapes->crs ? g_strrstr(shapes->crs, "UNIT[\"") : NULL;
    const char *factor = unit ? strstr(unit, "\",") : NULL;
    return factor ? g_ascii_strtod(factor + 2, NULL) : NAN;
}
