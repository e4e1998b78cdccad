#include "transform.h"

#include <cpl_error.h>
#include <ogr_srs_api.h>
#include <wardflow/module.h>
#include <wardflow/wgs84.h>

enum { POINTS_AT_ONCE = 1024 };

typedef struct {
    WfCall *call;
    WfPoint *points;
    OGRCoordinateTransformationH *transformation; /* for each thread */
} Job;

static void release_crs(void *crs)
{
    OSRRelease(crs);
}

static void release_transformation(void *transformation)
{
    OCTDestroyCoordinateTransformation(transformation);
}

static OGRSpatialReferenceH crs_of(WfCall *call, const char *wkt)
{
    OGRSpatialReferenceH crs = OSRNewSpatialReference(wkt);
    wf_defer(call, release_crs, crs);
    if (crs)
        OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

static void transform_points(void *context, WfRange range)
{
    const Job *job = context;
    WfPoint *points = job->points + range.begin;
    int count = (int)(range.end - range.begin), placed[POINTS_AT_ONCE];
    double x[POINTS_AT_ONCE], y[POINTS_AT_ONCE];
    for (int i = 0; i < count; i++) {
        x[i] = points[i].x;
        y[i] = points[i].y;
    }
    bool any = OCTTransformEx(job->transformation[range.thread], count, x, y, NULL, placed);
    for (int i = 0; i < count; i++) {
        if (!any || !placed[i] || !isfinite(x[i] + y[i])) {
            wf_fail(job->call,
                    "the point %g, %g has no longitude and latitude; check the shapes' crs",
                    points[i].x, points[i].y);
            return;
        }
        points[i] = (WfPoint){x[i], y[i]};
    }
}

static bool to_wgs84(WfCall *call, const char *wkt, WfPoint *points, size_t count)
{
    OSRSetPROJEnableNetwork(false);
    CPLSetErrorHandler(CPLQuietErrorHandler);
    OGRSpatialReferenceH own = crs_of(call, wkt), wgs84 = crs_of(call, WF_WGS84_WKT);
    Job job = {call, points, WF_NEW(call, OGRCoordinateTransformationH, (size_t)wf_threads())};
    for (int t = 0; t < wf_threads(); t++) {
        if (own && wgs84)
            job.transformation[t] =
                t ? OCTClone(job.transformation[0]) : OCTNewCoordinateTransformation(own, wgs84);
        if (!job.transformation[t])
            return wf_fail(call, "the shapes' coordinate system cannot be turned into longitude "
                                 "and latitude; write .gpkg");
        wf_defer(call, release_transformation, job.transformation[t]);
    }
    return wf_parallel(call, count, POINTS_AT_ONCE, transform_points, &job);
}

WF_EXPORTED const Transform wardflow_transform = {to_wgs84};
