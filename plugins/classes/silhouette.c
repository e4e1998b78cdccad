#include <cblas.h>
#include <string.h>

#include "common.h"

enum { ROWS_AT_ONCE = 128, COLUMNS_AT_ONCE = 256 };

/* A squared distance below this share of the squared lengths has lost digits to subtraction. */
static constexpr double NEAR = 1e-4;

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    int sample, seed;
} Args;

typedef struct {
    const WfTable *classes, *areas;
} Results;

/* Areas are placed in order of their lowest class, so that each class is summed in long runs. */
typedef struct {
    WfCall *call;
    const WfMatrix *data;
    const WfClasses *classes;
    const uint32_t *row;       /* at each place */
    uint32_t *run_end;         /* the next place whose classes differ */
    double *centred, *squared; /* each place's coordinates about their mean, and squared length */
    size_t count, *first;      /* of classes at all levels; each level's first among them */
    const double **size;       /* by level and class */
    double **width;            /* by level and area */
} Job;

static bool place_areas(Job *job)
{
    const WfClasses *classes = job->classes;
    size_t n = job->data->rows, width = job->data->width;
    double *lowest = WF_NEW(job->call, double, n), *mean = WF_NEW(job->call, double, width);
    for (size_t i = 0; i < n; i++) {
        lowest[i] = lowest_level(classes)->of[i];
        for (size_t j = 0; j < width; j++)
            mean[j] += wf_row(job->data, i)[j] / (double)n;
    }
    job->row = wf_order(job->call, lowest, n);
    job->run_end = WF_NEW(job->call, uint32_t, n);
    job->centred = WF_NEW(job->call, double, n *width);
    job->squared = WF_NEW(job->call, double, n);
    for (size_t p = n; p-- > 0;) {
        const double *x = wf_row(job->data, job->row[p]);
        for (size_t j = 0; j < width; j++)
            job->centred[p * width + j] = x[j] - mean[j];
        job->squared[p] = wf_squared_distance(x, mean, width);
        if (!isfinite(4 * job->squared[p]))
            return wf_fail(job->call, "the values are too large to square; standardise them first");
        bool same = p + 1 < n;
        for (const WfLevel *l = classes->levels; same && l <= lowest_level(classes); l++)
            same = l->of[job->row[p]] == l->of[job->row[p + 1]];
        job->run_end[p] = same ? job->run_end[p + 1] : (uint32_t)p + 1;
    }
    return true;
}

/* Turns -2 times the dot products of place p with those from `first` into distances. */
static inline void to_distances(const Job *job, size_t p, size_t first, size_t count, double *x)
{
    const double *squared = job->squared + first, own = job->squared[p];
    size_t near = 0;
    for (size_t c = 0; c < count; c++) {
        x[c] += own + squared[c];
        near += x[c] < NEAR * (own + squared[c]);
    }
    for (size_t c = 0; near && c < count; c++)
        if (x[c] < NEAR * (own + squared[c]))
            x[c] = wf_squared_distance(wf_row(job->data, job->row[p]),
                                       wf_row(job->data, job->row[first + c]), job->data->width);
    for (size_t c = 0; c < count; c++)
        x[c] = sqrt(x[c]);
}

static inline double sum_of(const double *x, size_t count)
{
    WfQuad lanes = {0};
    size_t c = 0;
    for (; c + 4 <= count; c += 4)
        lanes += *(const WfQuad *)(x + c);
    double sum = lanes[0] + lanes[1] + lanes[2] + lanes[3];
    for (; c < count; c++)
        sum += x[c];
    return sum;
}

/* From an area's summed distances to each class of a level. */
static double width_of(const WfLevel *level, const double *size, size_t row, const double *sum)
{
    uint32_t own = level->of[row];
    if (own == WF_NO_CLASS || level->count < 2)
        return NAN;
    if (size[own] < 2)
        return 0;
    double inside = sum[own] / (size[own] - 1), outside = INFINITY;
    for (size_t c = 0; c < level->count; c++)
        outside = c == own ? outside : fmin(outside, sum[c] / size[c]);
    return inside == outside ? 0 : (outside - inside) / fmax(inside, outside);
}

WF_VECTORISED static void measure_places(void *context, WfRange places)
{
    const Job *job = context;
    const WfLevel *levels = job->classes->levels;
    size_t n = job->data->rows, width = job->data->width, rows = places.end - places.begin;
    double *sums = WF_NEW(job->call, double, rows * job->count);
    double *tile = WF_NEW(sums, double, rows *COLUMNS_AT_ONCE);
    for (size_t first = 0; first < n; first += COLUMNS_AT_ONCE) {
        size_t count = wf_min(COLUMNS_AT_ONCE, n - first);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, (int)count, (int)width, -2,
                    job->centred + places.begin * width, (int)width, job->centred + first * width,
                    (int)width, 0, tile, (int)count);
        for (size_t r = 0; r < rows; r++) {
            double *distance = tile + r * count;
            to_distances(job, places.begin + r, first, count, distance);
            for (size_t p = first, end; p < first + count; p = end) {
                end = wf_min(job->run_end[p], first + count);
                double sum = sum_of(distance + (p - first), end - p);
                for (size_t l = 0; l < job->classes->depth; l++)
                    if (levels[l].of[job->row[p]] != WF_NO_CLASS)
                        sums[r * job->count + job->first[l] + levels[l].of[job->row[p]]] += sum;
            }
        }
    }
    for (size_t r = 0; r < rows; r++)
        for (size_t l = 0, row = job->row[places.begin + r]; l < job->classes->depth; l++)
            job->width[l][row] =
                width_of(&levels[l], job->size[l], row, sums + r * job->count + job->first[l]);
    wf_release(job->call, sums);
}

static const WfMatrix *sample_of(WfCall *call, const Args *a)
{
    if (a->data->rows <= (size_t)a->sample)
        return a->data;
    wf_note(call, "silhouettes are those of a sample of %s",
            wf_counted(call, (size_t)a->sample, "area"));
    const WfTable *sample =
        wf_result(wf_invoke(call, "table.sample",
                            WF_SETTINGS({"data", .value = wf_table_new(call, a->data->keys)},
                                        {"size", wf_format(call, "%d", a->sample)},
                                        {"seed", wf_format(call, "%d", a->seed)})),
                  "data");
    if (!sample)
        return NULL;
    const uint32_t *row = wf_keys_match(call, sample->keys, a->data->keys);
    WfMatrix *chosen = wf_matrix_new(call, sample->keys, a->data->width, a->data->columns);
    for (size_t i = 0; i < chosen->rows; i++)
        memcpy(wf_row(chosen, i), wf_row(a->data, row[i]), chosen->width * sizeof(double));
    return chosen;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfMatrix *data = sample_of(call, a);
    const WfClasses *classes = data ? classes_in_use(call, a->classes, data->keys) : NULL;
    if (!classes)
        return false;
    Job job = {call,
               data,
               classes,
               .first = WF_NEW(call, size_t, classes->depth),
               .size = WF_NEW(call, const double *, classes->depth),
               .width = WF_NEW(call, double *, classes->depth)};
    if (!place_areas(&job))
        return false;
    WfTable *areas = wf_table_new(call, data->keys), *by_class = table_by_class(call, classes, 1);
    for (size_t l = 0; l < classes->depth; l++) {
        job.first[l] = job.count;
        job.count += classes->levels[l].count;
        job.size[l] = masses_of(call, classes, &classes->levels[l], NULL);
        job.width[l] = wf_table_add_numbers(areas, classes->levels[l].name, WF_PLAIN);
    }
    if (!wf_parallel(call, data->rows, ROWS_AT_ONCE, measure_places, &job))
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
    .revision = 2,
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
