#include "common.h"

enum { ROWS_AT_ONCE = 32 };

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    int sample, seed;
} Args;

typedef struct {
    const WfTable *classes, *areas;
} Results;

typedef struct {
    WfCall *call;
    const WfMatrix *data;
    const WfClasses *classes;
    const double **size; /* by level and class */
    double **width;      /* by level and area */
} Job;

static double width_of(const Job *job, size_t depth, size_t row, const double *distance,
                       double *sum)
{
    const WfLevel *level = &job->classes->levels[depth];
    const double *size = job->size[depth];
    uint32_t own = level->of[row];
    if (own == WF_NO_CLASS || level->count < 2)
        return NAN;
    if (size[own] < 2)
        return 0;
    for (size_t c = 0; c < level->count; c++)
        sum[c] = 0;
    for (size_t i = 0; i < job->data->rows; i++)
        if (level->of[i] != WF_NO_CLASS)
            sum[level->of[i]] += distance[i];
    double inside = sum[own] / (size[own] - 1), outside = INFINITY;
    for (size_t c = 0; c < level->count; c++)
        outside = c == own ? outside : fmin(outside, sum[c] / size[c]);
    return inside == outside ? 0 : (outside - inside) / fmax(inside, outside);
}

static void measure_rows(void *context, WfRange rows)
{
    const Job *job = context;
    const WfMatrix *data = job->data;
    double *distance = WF_NEW(job->call, double, 2 * data->rows);
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (size_t i = 0; i < data->rows; i++)
            distance[i] =
                sqrt(wf_squared_distance(wf_row(data, row), wf_row(data, i), data->width));
        for (size_t l = 0; l < job->classes->depth; l++)
            job->width[l][row] = width_of(job, l, row, distance, distance + data->rows);
    }
    wf_release(job->call, distance);
}

static const WfMatrix *sample_of(WfCall *call, const Args *a)
{
    if (a->data->rows <= (size_t)a->sample)
        return a->data;
    wf_note(call, "silhouettes are those of a sample of %s",
            wf_counted(call, (size_t)a->sample, "area"));
    const WfTable *sample =
        wf_result(wf_invoke(call, "table.sample",
                            WF_SETTINGS({"data", .value = a->data},
                                        {"size", wf_format(call, "%d", a->sample)},
                                        {"seed", wf_format(call, "%d", a->seed)})),
                  "data");
    return sample ? wf_convert(call, sample, WF_MATRIX) : NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfMatrix *data = sample_of(call, a);
    const WfClasses *classes = data ? classes_in_use(call, a->classes, data->keys) : NULL;
    if (!classes)
        return false;
    Job job = {call, data, classes, WF_NEW(call, const double *, classes->depth),
               WF_NEW(call, double *, classes->depth)};
    WfTable *areas = wf_table_new(call, data->keys), *by_class = table_by_class(call, classes, 1);
    for (size_t l = 0; l < classes->depth; l++) {
        job.size[l] = masses_of(call, classes, &classes->levels[l], NULL);
        job.width[l] = wf_table_add_numbers(areas, classes->levels[l].name, WF_PLAIN);
    }
    if (!wf_parallel(call, data->rows, ROWS_AT_ONCE, measure_rows, &job))
        return false;
    double *counted = wf_table_add_numbers(by_class, "areas", WF_PLAIN);
    double *mean = wf_table_add_numbers(by_class, "silhouette", WF_PLAIN);
    for (size_t l = 0; l < classes->depth; l++) {
        const WfLevel *level = &classes->levels[l];
        const double *sums = masses_of(call, classes, level, job.width[l]);
        double sum = 0, count = 0;
        for (size_t c = 0; c < level->count; c++) {
            sum += sums[c];
            count += *counted++ = job.size[l][c];
            *mean++ = sums[c] / job.size[l][c];
        }
        if (level->count > 1)
            wf_finding(call, "%s: mean silhouette %.3f", level->name, sum / count);
    }
    *(Results *)results = (Results){by_class, areas};
    return true;
}

const WfOp classes_silhouette = {
    .name = "classes.silhouette",
    .revision = 1,
    .summary = "How much nearer each area is to its own class than to the next, from -1 to 1.",
    .details = "With more areas than `sample`, a random sample stands in for all. An area alone in "
               "its class scores 0.",
    .formula =
        "(b - a) / max(a, b); a and b are mean distances to its own and the nearest other class",
    .citation = "Rousseeuw (1987)",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "widths: {use: classes.silhouette, data: scaled, classes: types}",
    WF_ARGS(Args, DATA_AND_CLASSES(Args, "The standardised variables."),
            WF_PARAM(Args, sample, "The most areas to use.", WF_DEFAULT("5000"), WF_AT_LEAST(2)),
            WF_PARAM(Args, seed, "Fixes the sample.", WF_DEFAULT("1"))),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The mean of each class."),
               WF_RESULT(Results, areas, "Each area's, one column a level.")),
    .run = run,
};
