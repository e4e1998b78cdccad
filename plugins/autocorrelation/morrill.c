#include <string.h>

#include "field.h"

typedef struct {
    WF_LINKED_FIELDS;
    const char *y, *x;
} Args;

typedef struct {
    const WfTable *summary;
} Results;

typedef struct {
    double index, contrast, weight;
} Part;

typedef struct {
    const WfGraph *graph;
    const double *y, *x;
    double all_y, all_x;
    double *share; /* NaN where there is nobody */
    Part *parts;   /* by chunk */
} Job;

static const double *counts_of(WfCall *call, const WfTable *data, const char *name, double *total)
{
    const double *count = wf_table_numbers(call, data, name);
    if (!count)
        return NULL;
    WfMoments moments = wf_moments(count, data->rows);
    for (size_t i = 0; moments.min < 0 && i < data->rows; i++)
        if (count[i] < 0)
            wf_fail(call, "'%s' is negative in '%s', but must be a count", name, data->keys->id[i]);
    if (moments.max == 0)
        wf_fail(call, "'%s' is zero everywhere", name);
    *total = moments.mean * (double)data->rows;
    return wf_failed(call) ? NULL : count;
}

static void add_areas(void *context, WfRange areas)
{
    const Job *job = context;
    double per_y = 1 / job->all_y, per_x = 1 / job->all_x;
    Part part = {0};
    for (size_t i = areas.begin; i < areas.end; i++) {
        job->share[i] = job->y[i] / (job->y[i] + job->x[i]);
        part.index += fabs(job->y[i] * per_y - job->x[i] * per_x) / 2;
    }
    job->parts[areas.chunk] = part;
}

static void add_links(void *context, WfRange areas)
{
    const Job *job = context;
    const WfGraph *graph = job->graph;
    Part part = job->parts[areas.chunk];
    for (size_t i = areas.begin; i < areas.end; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            double difference = fabs(job->share[i] - job->share[graph->to[e]]);
            if (isnan(difference))
                continue;
            part.contrast += graph->weight[e] * difference;
            part.weight += graph->weight[e];
        }
    job->parts[areas.chunk] = part;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (strcmp(a->y, a->x) == 0)
        return wf_fail(call, "y and x are both '%s'; name two groups", a->y);
    WfLinked matched = WF_LINKED(call, a, WF_ISLANDS_KEEP);
    Job job = {matched.graph};
    job.y = job.graph ? counts_of(call, matched.data, a->y, &job.all_y) : NULL;
    job.x = job.y ? counts_of(call, matched.data, a->x, &job.all_x) : NULL;
    if (!job.x)
        return false;
    size_t n = job.graph->rows, chunks = wf_chunks(n, AREAS_AT_ONCE);
    job.share = WF_NEW(call, double, n);
    job.parts = WF_NEW(call, Part, chunks);
    wf_parallel(call, n, AREAS_AT_ONCE, add_areas, &job);
    wf_parallel(call, n, AREAS_AT_ONCE, add_links, &job);
    double index = 0, contrast = 0, weight = 0;
    WfTexts empty = {0};
    for (size_t c = 0; c < chunks; c++) {
        index += job.parts[c].index;
        contrast += job.parts[c].contrast;
        weight += job.parts[c].weight;
    }
    for (size_t i = 0; i < n; i++)
        if (isnan(job.share[i]))
            wf_texts_add(call, &empty, job.graph->keys->id[i]);
    if (weight == 0)
        return wf_fail(call, "no two neighbours both have people of these groups");
    if (empty.count)
        wf_note(call, "left out the links of %s with nobody of either group: %s",
                wf_counted(call, empty.count, "area"), wf_list(call, empty, NAMES_SHOWN));
    contrast /= weight;
    wf_finding(call, "The index of dissimilarity is %.4f, or %.4f once adjusted for neighbours.",
               index, index - contrast);
    ((Results *)results)->summary =
        wf_table_of_measures(call, (WfMeasured[]){{"dissimilarity", index},
                                                  {"adjustment", contrast},
                                                  {"adjusted", index - contrast},
                                                  {0}});
    return true;
}

const WfOp autocorrelation_morrill = {
    .name = "autocorrelation.morrill",
    .revision = 2,
    .summary = "The index of dissimilarity, less the contrast between neighbouring areas.",
    .formula = "ID - sum w_ij |p_i - p_j| / sum w_ij, with p = y / (y + x)",
    .citation = "Morrill (1991), On the measure of geographic segregation",
    .example =
        "morrill: {use: autocorrelation.morrill, data: census, y: born_abroad, x: born_here, "
        "graph: touching}",
    WF_ARGS(Args, WF_LINKED_KEYS(Args, "The counts.", "binary"),
            WF_PARAM(Args, y, "The column of one group."), WF_PARAM(Args, x, "That of the other.")),
    WF_RESULTS(Results, WF_RESULT(Results, summary, "dissimilarity, adjustment and adjusted.")),
    .run = run,
};
