#include <wardflow/plugin.h>

enum { ELLIPSOID, SPHERE };

/* WGS 84, in metres. */
static constexpr double EQUATORIAL_RADIUS = 6378137;
static constexpr double FLATTENING = 1 / 298.257223563;

typedef struct {
    const WfShapes *shapes;
    int earth;
} Args;

typedef struct {
    const WfDistance *distance;
} Results;

static void place_in_space(WfPoint degrees, int earth, double *point)
{
    double longitude = degrees.x * M_PI / 180, latitude = degrees.y * M_PI / 180;
    double eccentricity2 = earth == SPHERE ? 0 : FLATTENING * (2 - FLATTENING);
    double normal = (earth == SPHERE ? WF_EARTH_RADIUS : EQUATORIAL_RADIUS) /
                    sqrt(1 - eccentricity2 * sin(latitude) * sin(latitude));
    point[0] = normal * cos(latitude) * cos(longitude);
    point[1] = normal * cos(latitude) * sin(longitude);
    point[2] = normal * (1 - eccentricity2) * sin(latitude);
}

static double arc(const void *, double chord)
{
    return wf_arc(chord);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfShapes *at = a->shapes;
    bool one_each = !at->polygons;
    for (size_t i = 0; i <= at->rows; i++)
        one_each &= at->first_ring[i] == i;
    if (!one_each)
        at = wf_result(wf_invoke(call, "points.locate", WF_SETTINGS({"shapes", .value = at})),
                       "points");
    if (!at)
        return false;
    WfMatrix *points = wf_matrix_new(call, at->keys, at->geographic ? 3 : 2, NULL);
    for (size_t i = 0; i < at->rows; i++)
        if (at->geographic) {
            place_in_space(at->points[i], a->earth, wf_row(points, i));
        } else {
            wf_row(points, i)[0] = at->points[i].x;
            wf_row(points, i)[1] = at->points[i].y;
        }
    WfDistance *distance = wf_distance_new(call, points);
    distance->finish = at->geographic ? arc : NULL;
    ((Results *)results)->distance = distance;
    return true;
}

const WfOp distance_geodesic = {
    .name = "distance.geodesic",
    .revision = 1,
    .summary = "Distance on the ground: straight on a plane, in metres over the Earth for degrees.",
    .details = "On the ellipsoid it is within 2 parts in 100,000 of the true geodesic up to "
               "1,000 km, and 2 in 1,000 up to 10,000 km.",
    .formula = "2 R asin(chord / 2R), with R the Earth's mean radius",
    .example = "apart: {use: distance.geodesic, shapes: centres}",
    WF_ARGS(Args, WF_PORT(Args, shapes, "Points, or polygons, whose centroids are taken."),
            WF_PARAM(Args, earth, "WGS 84, or the sphere of the haversine formula.",
                     WF_CHOICES("ellipsoid", "sphere"))),
    WF_RESULTS(Results, WF_RESULT(Results, distance, "The distance of every pair.")),
    .run = run,
};
