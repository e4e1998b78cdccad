#include <cblas.h>
#include <lapacke.h>
#include <string.h>
#include <wardflow/plugin.h>
#include <wardflow/products.h>

enum { TILE = 256, PARTS = 8, ROWS_AT_ONCE = 4, QUADS = 3, GROUP = 4 * QUADS };
static constexpr double NO_VARIANCE = 1e-11; /* as a share of the first component's */

typedef struct {
    const WfMatrix *data;
    int count;
    bool whiten;
} Args;

typedef struct {
    const WfTable *vectors, *values, *loadings;
} Results;

typedef struct {
    const WfMatrix *data;
    double *mean, *scale, *directions;
    double *scratch; /* a tile for each thread */
    double total;    /* variance */
    size_t found, count;
    double *axes; /* by group of components, then variable */
    double *sums; /* for each part: of the offsets from the first row, then of their sizes */
    double **scores;
} Job;

WF_VECTORISED static void add_offsets(void *context, WfRange rows)
{
    const Job *job = context;
    size_t width = job->data->width;
    double *restrict sums = job->sums + 2 * rows.chunk * width;
    for (size_t i = rows.begin; i < rows.end; i++)
        for (size_t j = 0; j < width; j++) {
            double offset = wf_row(job->data, i)[j] - job->data->cells[j];
            sums[j] += offset;
            sums[width + j] += fabs(offset);
        }
}

static void find_units(WfCall *call, Job *job, bool to_common_scale)
{
    size_t n = job->data->rows, width = job->data->width;
    double *sums = job->sums = WF_NEW(call, double, 2 * width * PARTS);
    wf_parallel(call, n, n / PARTS + TILE, add_offsets, job);
    for (size_t cell = 2 * width; cell < 2 * width * PARTS; cell++)
        sums[cell % (2 * width)] += sums[cell];
    for (size_t j = 0; j < width; j++) {
        job->mean[j] = job->data->cells[j] + sums[j] / (double)n;
        job->scale[j] = to_common_scale && sums[width + j] > 0 ? (double)n / sums[width + j] : 1;
    }
}

/* The rows, centred and scaled. */
WF_VECTORISED static void take_tile(const void *context, WfRange rows, size_t width,
                                    double *restrict tile)
{
    const Job *job = context;
    for (size_t i = rows.begin; i < rows.end; i++, tile += width)
        for (size_t j = 0; j < width; j++)
            tile[j] = (wf_row(job->data, i)[j] - job->mean[j]) * job->scale[j];
}

/* Not by BLAS, whose last bits depend on a row's place: identical areas must stay identical. */
WF_VECTORISED static void project(void *context, WfRange rows)
{
    const Job *job = context;
    size_t width = job->data->width;
    double *tile = job->scratch + (size_t)rows.thread * ROWS_AT_ONCE * width;
    for (size_t first = rows.begin; first < rows.end; first += ROWS_AT_ONCE) {
        size_t size = wf_min(ROWS_AT_ONCE, rows.end - first);
        take_tile(job, (WfRange){first, first + size}, width, tile);
        for (size_t group = 0; group < job->count; group += GROUP) {
            const WfQuad *axes = (const WfQuad *)(job->axes + group * width);
            WfQuad score[ROWS_AT_ONCE][QUADS] = {0};
            for (size_t j = 0; j < width; j++)
                for (size_t i = 0; i < ROWS_AT_ONCE; i++)
                    for (size_t q = 0; q < QUADS; q++)
                        score[i][q] += tile[i * width + j] * axes[j * QUADS + q];
            double scores[ROWS_AT_ONCE][GROUP];
            memcpy(scores, score, sizeof scores);
            for (size_t c = 0; c < wf_min(GROUP, job->count - group); c++)
                for (size_t i = 0; i < size; i++)
                    job->scores[group + c][first + i] = scores[i][c];
        }
    }
}

/* Leaves the main axes in job->directions and returns their variances, both smallest first. */
static const double *find_axes(WfCall *call, Job *job)
{
    size_t width = job->data->width;
    double *covariance =
        wf_mean_products(call, &(WfTiles){job->data->rows, width, false, take_tile, job});
    for (size_t j = 0; j < width; j++)
        job->total += covariance[j * width + j];
    double *variance = WF_NEW(call, double, width);
    job->directions = WF_NEW(call, double, width * job->found);
    int size = (int)width, found = 0;
    if (!isnormal(job->total) ||
        LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', size, covariance, size, 0, 0,
                       size - (int)job->found + 1, size, 0, &found, variance, job->directions, size,
                       WF_NEW(call, int, 2 * width)) ||
        found != (int)job->found)
        wf_fail(call, "the variables have no usable variance; standardise them first");
    return wf_failed(call) ? NULL : variance;
}

static void tabulate(WfCall *call, Job *job, const double *variance, bool whiten, Results *results)
{
    size_t width = job->data->width, count = job->count;
    WfTexts names = {0}, variables = wf_column_names(call, job->data->columns, width);
    for (size_t c = 0; c < count; c++)
        wf_texts_add(call, &names, wf_format(call, "ev%zu", c + 1));
    WfTable *vectors = wf_table_new(call, job->data->keys);
    WfTable *values = wf_table_new(call, wf_keys_new(call, "vector", count, names.item));
    WfTable *loadings = wf_table_new(call, wf_keys_new(call, "variable", width, variables.item));
    double *eigenvalue = wf_table_add_numbers(values, "eigenvalue", WF_STATISTIC);
    double *share = wf_table_add_numbers(values, "share", WF_STATISTIC);
    job->axes = wf_alloc(call, width * (count + GROUP), sizeof(double));
    job->scores = WF_NEW(call, double *, count);
    for (size_t c = 0; c < count; c++) {
        const double *axis = job->directions + (job->found - 1 - c) * width, *peak = axis;
        double largest = fabs(axis[cblas_idamax((int)width, axis, 1)]);
        while (fabs(*peak) < largest * (1 - 1e-7))
            peak++;
        eigenvalue[c] = variance[job->found - 1 - c];
        share[c] = eigenvalue[c] / job->total;
        double *loading = wf_table_add_numbers(loadings, names.item[c], WF_STATISTIC);
        for (size_t j = 0; j < width; j++) {
            double weight = axis[j] * copysign(whiten ? 1 / sqrt(eigenvalue[c]) : 1, *peak);
            job->axes[(c / GROUP * width + j) * GROUP + c % GROUP] = weight;
            loading[j] = weight * job->scale[j];
        }
        job->scores[c] = wf_table_add_numbers(vectors, names.item[c], WF_EMBEDDING);
    }
    *results = (Results){vectors, values, loadings};
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t width = a->data->width, rank = 0;
    Job job = {a->data, WF_NEW(call, double, width), WF_NEW(call, double, width),
               .scratch =
                   wf_alloc(call, (size_t)wf_threads() * ROWS_AT_ONCE * width, sizeof(double))};
    /* Whitening every component undoes any units, so common ones are free, and keep the rank true.
     */
    find_units(call, &job, a->whiten && a->count == 0);
    job.found = a->count ? wf_min((size_t)a->count, width) : width;
    const double *variance = find_axes(call, &job);
    if (!variance)
        return false;
    while (rank < job.found &&
           variance[job.found - 1 - rank] > NO_VARIANCE * variance[job.found - 1])
        rank++;
    job.count = rank;
    if (job.count < (a->count ? (size_t)a->count : width))
        wf_note(call, "the %s vary in only %s", wf_counted(call, width, "variable"),
                wf_counted(call, rank, "independent direction"));
    tabulate(call, &job, variance, a->whiten, results);
    return wf_parallel(call, a->data->rows, TILE, project, &job);
}

const WfOp embedding_pca = {
    .name = "embedding.pca",
    .revision = 3,
    .summary = "Principal components: the linear baseline for a diffusion map.",
    .details = "Variances divide by n. Each component's largest loading is positive.",
    .example = "linear: {use: embedding.pca, data: scaled, count: 3}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables, usually standardised."),
            WF_PARAM(Args, count, "How many components.", WF_DEFAULT("10"), WF_OR_WORD("all"),
                     WF_AT_LEAST(1)),
            WF_PARAM(Args, whiten,
                     "Scales each component to variance 1. With all components, "
                     "the variables are first brought to a common scale.")),
    WF_RESULTS(Results, WF_RESULT(Results, vectors, "Each area's scores: ev1, ev2 and so on."),
               WF_RESULT(Results, values, "Each component's variance, and its share of the whole."),
               WF_RESULT(Results, loadings, "Each variable's weight in each component.")),
    .run = run,
};
