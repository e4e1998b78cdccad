#include "starts.h"

enum { HARTIGAN, LLOYD };

typedef struct {
    const WfMatrix *data;
    int k, starts, init, method, seed;
    const WfTable *centres, *weights;
    const char *weight, *name;
} Args;

typedef struct {
    const WfClasses *classes;
    const WfTable *starts;
} Results;

static Solution from_centres(const Args *a, const Problem *p)
{
    WfMatrix *centres = wf_matrix_new(p->call, a->centres->keys, a->data->width, a->data->columns);
    for (size_t j = 0; j < centres->width; j++) {
        const double *x = wf_table_numbers(p->call, a->centres, centres->columns[j].name);
        if (!x)
            return (Solution){0};
        for (size_t c = 0; c < centres->rows; c++)
            wf_row(centres, c)[j] = x[c];
    }
    const WfNeighbours *nearest = wf_nearest(p->call, a->data, centres, 1);
    return nearest ? solve_from(p, nearest->index, centres->cells, a->method == HARTIGAN)
                   : (Solution){0};
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t k = a->centres ? a->centres->rows : (size_t)a->k;
    if (k == 0)
        return wf_fail(call, "give `k`, or `centres` to start from");
    if (a->k && (size_t)a->k != k)
        return wf_fail(call, "k is %d, but there are %s", a->k, wf_counted(call, k, "centre"));
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    Problem problem;
    if (!weight || !problem_init(&problem, call, a->data, weight, k))
        return false;
    size_t count = a->centres ? 1 : (size_t)a->starts;
    Solution solution =
        a->centres ? from_centres(a, &problem)
                   : solve(&problem, (Search){a->init, a->method == HARTIGAN, count, a->seed});
    if (!solution.outcomes || wf_failed(call))
        return false;

    WfTable *starts = wf_table_new(call, wf_keys_numbered(call, "start", count));
    double *within = wf_table_add_numbers(starts, "within", WF_STATISTIC);
    double *passes = wf_table_add_numbers(starts, "passes", WF_STATISTIC);
    for (size_t s = 0; s < count; s++) {
        within[s] = solution.outcomes[s].within;
        passes[s] = (double)solution.outcomes[s].passes;
    }
    wf_finding(call, "k-means, k = %zu: sum of squares %.8g, reached by %zu of %s", k,
               within[solution.best], solution.reached, wf_counted(call, count, "start"));
    *(Results *)results =
        (Results){classes_of(call, a->data->keys, a->name, solution.label, k), starts};
    return true;
}

const WfOp cluster_kmeans = {
    .name = "cluster.kmeans",
    .revision = 2,
    .summary = "k-means: classes with the least sum of squares that any start reaches.",
    .details = "Lloyd's passes run until no area moves. Hartigan's single moves then follow until "
               "none helps. A class that empties takes the area farthest from its centre. Classes "
               "are numbered by size, then by smallest id.",
    .formula = "move x, of weight w, from A to B if |x - b|^2 B / (B + w) < |x - a|^2 A / (A - w)",
    .citation = "Lloyd (1982); Hartigan (1975); Arthur and Vassilvitskii (2007); Bachem, Lucic and "
                "Krause (2018)",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 5, starts: 20}",
    WF_ARGS(Args, WF_PORT(Args, data, "The standardised variables."),
            WF_PARAM(Args, k, "The number of classes.", WF_OPTIONAL, WF_AT_LEAST(1)),
            STARTS_KEY(Args, "100"),
            WF_PARAM(Args, init,
                     "How a start is drawn: by k-means++ and Lloyd's passes on a sample, if the "
                     "areas are many; by k-means++ on all; or as a random partition.",
                     WF_CHOICES("sampled", "plus_plus", "partition")),
            WF_PORT(Args, centres, "Centres, one a row, to make a single start from.", WF_OPTIONAL),
            WF_PARAM(Args, method, "With lloyd, Hartigan's moves are left out.",
                     WF_CHOICES("hartigan", "lloyd")),
            WF_WEIGHT_KEYS(Args), SEED_KEY(Args),
            WF_PARAM(Args, name, "What the column of classes is called.", WF_DEFAULT("class"))),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The class of each area."),
               WF_RESULT(Results, starts, "Each start's sum of squares and number of passes.")),
    .run = run,
};
