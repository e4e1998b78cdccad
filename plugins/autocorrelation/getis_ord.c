#include "local.h"

/* The area counts as much as its strongest neighbour. */
static void measure(const Local *local, double total, size_t r, double *g, double *z)
{
    const WfGraph *graph = local->field.graph;
    double n = (double)graph->rows, self = 0, sum = 0, squares = 0, around = 0;
    for (size_t e = graph->start[r]; e < graph->start[r + 1]; e++) {
        self = graph->weight[e] > self ? graph->weight[e] : self;
        sum += graph->weight[e];
        squares += graph->weight[e] * graph->weight[e];
        around += graph->weight[e] * local->x[graph->to[e]];
    }
    sum += self;
    squares += self * self;
    double variance = (n * squares - sum * sum) / (n - 1);
    *g = (around + self * local->x[r]) / total;
    *z = variance > 1e-12 * squares ? (local->lag[r] + self * local->z[r]) / sqrt(variance) : NAN;
}

typedef struct {
    const Local *local;
    double total, alpha, *g, *z;
    const double *p;
    const char **spot, *names[3];
} Job;

static void measure_areas(void *context, WfRange areas)
{
    const Job *job = context;
    for (size_t i = areas.begin; i < areas.end; i++) {
        uint32_t r = job->local->row[i];
        job->g[i] = job->z[i] = NAN;
        if (r == WF_NO_ROW)
            continue;
        measure(job->local, job->total, r, &job->g[i], &job->z[i]);
        /* A low area in a high ring is an outlier: the test and z then point opposite ways. */
        bool significant = job->p[i] <= job->alpha && job->z[i] * job->local->lag[r] > 0;
        job->spot[i] = job->names[significant ? 1 + (job->z[i] > 0) : 0];
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const LocalArgs *a = args;
    Local local;
    if (!local_of(call, a, &local))
        return false;
    WfTable *table = local.table;
    WfMoments moments = wf_moments(local.x, local.field.data->rows);
    double total = moments.min < 0 ? NAN : moments.mean * (double)local.field.data->rows;
    if (moments.min < 0)
        wf_note(call, "'%s' has negative values, so g is left empty; z and p hold", a->variable);
    Job job = {&local, total, a->alpha,
               .names = {wf_text(table, "Not significant"), wf_text(table, "Cold"),
                         wf_text(table, "Hot")}};
    job.g = wf_table_add_numbers(table, "g", WF_STATISTIC);
    job.z = wf_table_add_numbers(table, "z", WF_STATISTIC);
    job.p = add_p_values(call, a, &local, NULL);
    job.spot = wf_table_add_text(table, "spot", WF_CLASS);
    wf_parallel(call, table->rows, AREAS_AT_ONCE, measure_areas, &job);
    ((LocalResult *)results)->data = table;
    return true;
}

const WfOp autocorrelation_getis_ord = {
    .name = "autocorrelation.getis_ord",
    .revision = 2,
    .summary = "Getis-Ord Gi*: hot and cold spots, taking each area with its neighbours.",
    .details = "An area's own weight is that of its strongest link. p is by conditional "
               "permutation.",
    .formula = "g = sum_j w_ij x_j / sum_j x_j, with j = i included",
    .citation = "Ord and Getis (1995), Local spatial autocorrelation statistics",
    .example = "spots: {use: autocorrelation.getis_ord, data: census, variable: students, "
               "graph: touching}",
    WF_ARGS(LocalArgs, LOCAL_PARAMS("none")),
    WF_RESULTS(LocalResult, WF_RESULT(LocalResult, data, "g, z, p, p_fdr and spot.")),
    .run = run,
};
