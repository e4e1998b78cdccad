#include "density.h"

typedef struct {
    const WfDistance *distance;
    int min_points;
    double eps;
} Args;

typedef struct {
    const WfClasses *classes;
    const WfTable *areas;
} Results;

/* A border point has fewer than min_points within eps, so its list holds them all. */
static bool scan_lists(const Space *space, double eps, uint32_t *label, bool *is_core)
{
    const double *core = core_distances(space);
    const WfLink *spanning = span_by_prim(space, core);
    uint32_t *sets = wf_sets_new(space->call, space->count);
    for (size_t e = 0; spanning && e + 1 < space->count; e++)
        if (spanning[e].weight <= eps)
            wf_sets_join(sets, spanning[e].from, spanning[e].to);
    const WfNeighbours *nearest = space->nearest;
    for (uint32_t i = 0; i < space->count; i++) {
        is_core[i] = core[i] <= eps;
        label[i] = is_core[i] ? wf_sets_find(sets, i) : WF_NO_CLASS;
        for (size_t k = 0; label[i] == WF_NO_CLASS && k < nearest->k; k++) {
            size_t e = i * nearest->k + k;
            if (nearest->distance[e] <= eps && core[nearest->index[e]] <= eps)
                label[i] = wf_sets_find(sets, nearest->index[e]);
        }
    }
    return spanning != NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Results *r = results;
    Space space;
    if (!space_init(&space, call, a->distance, a->min_points))
        return false;
    uint32_t *label = WF_NEW(call, uint32_t, space.count);
    bool *is_core = WF_NEW(call, bool, space.count);
    if (!(space.tree ? scan_tree : scan_lists)(&space, a->eps, label, is_core))
        return false;
    WfTable *areas = clusters_of(&space, label, &r->classes);
    const char **kind = wf_table_add_text(areas, "kind", WF_PLAIN);
    const char *core = wf_text(areas, "core"), *border = wf_text(areas, "border"),
               *noise = wf_text(areas, "noise");
    for (size_t i = 0; i < space.count; i++)
        kind[i] = is_core[i] ? core : label[i] == WF_NO_CLASS ? noise : border;
    if (r->classes->levels->count == 0)
        wf_note(call,
                "no point has min_points = %d within eps = %g, so all are noise; raise eps, "
                "which is in metres for longitude and latitude",
                a->min_points, a->eps);
    r->areas = areas;
    return true;
}

const WfOp density_dbscan = {
    .name = "density.dbscan",
    .revision = 1,
    .summary =
        "DBSCAN: clusters of points that have min_points within eps, and the points near them.",
    .details = "A border point joins its nearest core point, on a tie the one with the smaller id. "
               "Memory does not depend on eps.",
    .citation = "Ester, Kriegel, Sander and Xu (1996)",
    .example = "apart: {use: distance.geodesic, shapes: centres}\n"
               "clumps: {use: density.dbscan, distance: apart, eps: 300}",
    WF_ARGS(
        Args, DENSITY_KEYS(Args),
        WF_PARAM(Args, eps, "The radius, inclusive, in the units of the distance.", WF_ABOVE(0))),
    WF_RESULTS(
        Results, WF_RESULT(Results, classes, "The cluster of each point; none for noise."),
        WF_RESULT(Results, areas, "Each point's cluster, and its kind: core, border or noise.")),
    .run = run,
};
