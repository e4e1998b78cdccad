#include "density.h"

enum { EXCESS_OF_MASS, LEAF };

typedef struct {
    const WfDistance *distance;
    int min_points, min_cluster_size, selection;
} Args;

typedef struct {
    const WfClasses *classes;
    const WfTable *areas, *branches;
} Results;

static const double *stabilities(WfCall *call, const Condensed *tree, size_t rows)
{
    double *stability = WF_NEW(call, double, tree->count);
    for (size_t i = 0; i < rows; i++)
        stability[tree->branch[i]] +=
            1 / tree->leaves[i] - 1 / tree->branches[tree->branch[i]].appears;
    for (const Branch *b = tree->branches + 1; b < tree->branches + tree->count; b++)
        stability[b->parent] += b->size * (1 / b->appears - 1 / tree->branches[b->parent].appears);
    return stability;
}

/* For each branch, the chosen one that it lies in, or WF_NO_CLASS. The root is never chosen. */
static const uint32_t *choose(WfCall *call, const Condensed *tree, const double *stability,
                              int selection)
{
    double *best_below = WF_NEW(call, double, tree->count);
    bool *splits = WF_NEW(call, bool, tree->count);
    uint32_t *chosen = WF_NEW(call, uint32_t, tree->count);
    for (size_t b = tree->count - 1; b > 0; b--) {
        best_below[tree->branches[b].parent] += fmax(stability[b], best_below[b]);
        splits[tree->branches[b].parent] = true;
    }
    chosen[0] = WF_NO_CLASS;
    for (uint32_t b = 1; b < tree->count; b++) {
        bool worthy = selection == LEAF ? !splits[b] : stability[b] >= best_below[b];
        uint32_t above = chosen[tree->branches[b].parent];
        chosen[b] = above == WF_NO_CLASS && worthy ? b : above;
    }
    return chosen;
}

/* Points at one place are infinitely dense, which would give all those around them a strength of
 * 0 and an outlier score of 1. So both go by the least distance above 0. */
static void add_scores(WfCall *call, WfTable *areas, const Condensed *tree, const uint32_t *chosen)
{
    double *own = WF_NEW(call, double, tree->count), *deepest = WF_NEW(call, double, tree->count);
    for (size_t b = 0; b < tree->count; b++)
        own[b] = tree->branches[b].ends > 0 ? tree->branches[b].ends : tree->branches[b].appears;
    for (size_t i = 0; i < areas->rows; i++)
        if (tree->leaves[i] > 0)
            own[tree->branch[i]] = fmin(own[tree->branch[i]], tree->leaves[i]);
    for (size_t b = 0; b < tree->count; b++)
        deepest[b] = own[b];
    for (size_t b = tree->count - 1; b > 0; b--)
        deepest[tree->branches[b].parent] = fmin(deepest[tree->branches[b].parent], deepest[b]);

    double *strength = wf_table_add_numbers(areas, "strength", WF_STATISTIC);
    double *outlier = wf_table_add_numbers(areas, "outlier", WF_STATISTIC);
    for (size_t i = 0; i < areas->rows; i++) {
        uint32_t b = tree->branch[i];
        strength[i] = chosen[b] == WF_NO_CLASS ? 0 : fmin(own[chosen[b]] / tree->leaves[i], 1);
        outlier[i] = 1 - fmin(deepest[b] / tree->leaves[i], 1);
    }
}

static double finite_or_missing(double x)
{
    return isfinite(x) ? x : NAN;
}

static const WfTable *branch_table(WfCall *call, const Condensed *tree, const double *stability,
                                   const uint32_t *label, const WfTable *areas)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, "branch", tree->count));
    double *parent = wf_table_add_numbers(table, "parent", WF_PLAIN);
    double *size = wf_table_add_numbers(table, "size", WF_STATISTIC);
    double *appears = wf_table_add_numbers(table, "appears", WF_STATISTIC);
    double *ends = wf_table_add_numbers(table, "ends", WF_STATISTIC);
    double *stable = wf_table_add_numbers(table, "stability", WF_STATISTIC);
    uint32_t *member = WF_NEW(call, uint32_t, tree->count);
    for (size_t b = 0; b < tree->count; b++) {
        parent[b] = b ? (double)tree->branches[b].parent + 1 : NAN;
        size[b] = tree->branches[b].size;
        appears[b] = finite_or_missing(tree->branches[b].appears);
        ends[b] = tree->branches[b].ends;
        stable[b] = finite_or_missing(stability[b]);
        member[b] = WF_NO_ROW;
    }
    for (uint32_t i = 0; i < areas->rows; i++)
        if (label[i] != WF_NO_CLASS)
            member[label[i]] = i;
    wf_table_add_from(table, areas, areas->columns, member);
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Results *r = results;
    size_t n = a->distance->keys->count;
    Space space;
    if ((size_t)a->min_cluster_size > n)
        return wf_fail(call, "min_cluster_size = %d is more than the data's %s; lower it",
                       a->min_cluster_size, wf_counted(call, n, "point"));
    if (!space_init(&space, call, a->distance, a->min_points))
        return false;
    const WfLink *spanning =
        space.tree ? span_by_boruvka(&space) : span_by_prim(&space, core_distances(&space));
    if (!spanning)
        return false;
    Condensed tree = condense(call, spanning, n, (size_t)a->min_cluster_size);
    if (tree.count == 1)
        wf_note(call,
                "the points never part into two groups of min_cluster_size = %d, so all are "
                "noise; lower it, or use DBSCAN to find a single cluster",
                a->min_cluster_size);
    const double *stability = stabilities(call, &tree, n);
    const uint32_t *chosen = choose(call, &tree, stability, a->selection);
    uint32_t *label = WF_NEW(call, uint32_t, n);
    for (size_t i = 0; i < n; i++)
        label[i] = chosen[tree.branch[i]];

    WfTable *areas = clusters_of(&space, label, &r->classes);
    add_scores(call, areas, &tree, chosen);
    double *branch = wf_table_add_numbers(areas, "branch", WF_PLAIN);
    double *leaves = wf_table_add_numbers(areas, "leaves", WF_STATISTIC);
    for (size_t i = 0; i < n; i++) {
        branch[i] = tree.branch[i] + 1;
        leaves[i] = tree.leaves[i];
    }
    r->areas = areas;
    r->branches = branch_table(call, &tree, stability, label, areas);
    return true;
}

const WfOp density_hdbscan = {
    .name = "density.hdbscan",
    .revision = 1,
    .summary = "HDBSCAN: the clusters that last longest as the density asked of them rises.",
    .details = "The spanning tree is exact. Merges of equal height are one event, so the order of "
               "the points cannot matter. All the points together are never taken as a cluster.",
    .formula = "reach(a, b) = max(core(a), core(b), d(a, b)); stability = sum over a branch's "
               "points of 1 / leaves - 1 / appears",
    .citation = "Campello, Moulavi, Zimek and Sander (2015)",
    .example = "apart: {use: distance.geodesic, shapes: centres}\n"
               "clumps: {use: density.hdbscan, distance: apart, min_cluster_size: 10}",
    WF_ARGS(Args, DENSITY_KEYS(Args),
            WF_PARAM(Args, min_cluster_size, "The fewest points in a cluster.", WF_DEFAULT("5"),
                     WF_AT_LEAST(2)),
            WF_PARAM(Args, selection, "Take the most stable branches, or the tips of the tree.",
                     WF_CHOICES("excess_of_mass", "leaf"))),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The cluster of each point; none for noise."),
               WF_RESULT(Results, areas,
                         "Each point's cluster, strength of membership and outlier "
                         "score, its last branch, and the distance at which it leaves that."),
               WF_RESULT(Results, branches,
                         "The condensed tree, with the cluster of each chosen branch.")),
    .run = run,
};
