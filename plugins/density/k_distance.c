#include "density.h"

enum { MOST_STEPS = 500 };

typedef struct {
    const WfDistance *distance;
    int min_points;
} Args;

typedef struct {
    const WfTable *curve, *areas;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Space space;
    if (!space_init(&space, call, a->distance, a->min_points))
        return false;
    size_t n = space.count, steps = wf_min(n, MOST_STEPS);
    const double *core = core_distances(&space), *sorted = wf_sorted(call, core, n);
    WfTable *areas = wf_table_new(call, a->distance->keys);
    wf_keep(areas, core);
    wf_table_add(areas,
                 (WfColumn){wf_text(areas, "k_distance"), .role = WF_STATISTIC, .numbers = core});

    WfTable *curve = wf_table_new(call, wf_keys_numbered(call, NULL, steps));
    double *percent = wf_table_add_numbers(curve, "percent", WF_PLAIN);
    double *eps = wf_table_add_numbers(curve, "eps", WF_STATISTIC);
    for (size_t step = 0; step < steps; step++) {
        size_t rank = (step + 1) * n / steps;
        percent[step] = 100 * (double)rank / (double)n;
        eps[step] = sorted[rank - 1];
    }
    wf_finding(call,
               "With min_points = %d, half the points are cores at eps = %.4g, and 90%% at %.4g",
               a->min_points, wf_quantile(sorted, n, 0.5, 1), wf_quantile(sorted, n, 0.9, 1));
    *(Results *)results = (Results){curve, areas};
    return true;
}

const WfOp density_k_distance = {
    .name = "density.k_distance",
    .revision = 1,
    .summary = "The least eps that makes each point a core, sorted into a curve for choosing eps.",
    .details = "Where the curve turns sharply upwards, clusters give way to noise.",
    .citation = "Schubert, Sander, Ester, Kriegel and Xu (2017)",
    .example = "reach: {use: density.k_distance, distance: distance}",
    WF_ARGS(Args, DENSITY_KEYS(Args)),
    WF_RESULTS(
        Results,
        WF_RESULT(Results, curve,
                  "The percentage of points that are cores, and its eps, in at most 500 steps."),
        WF_RESULT(Results, areas,
                  "Each point's distance to its min_points-th nearest, counting itself.")),
    .run = run,
};
