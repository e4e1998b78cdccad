#include <cblas.h>
#include <lapacke.h>
#include <string.h>
#include <wardflow/plugin.h>

enum { TILE = 256, PARTS = 8, ROWS_AT_ONCE = 8 };
static const double NO_VARIANCE = 1e-11; /* as a share of the first component's */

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
    double *mean, *scale, *covariance; /* the last for each part */
    double *scratch;                   /* a tile for each thread */
    size_t count;
    double *axes; /* by variable */
    double **scores;
} Job;

static void find_units(Job *job, bool to_common_scale)
{
    const WfMatrix *data = job->data;
    const double *first = data->cells;
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < data->width; j++) {
            double offset = wf_row(data, i)[j] - first[j];
            job->mean[j] += offset;
            job->scale[j] += fabs(offset);
        }
    for (size_t j = 0; j < data->width; j++) {
        job->mean[j] = first[j] + job->mean[j] / (double)data->rows;
        job->scale[j] =
            to_common_scale && job->scale[j] > 0 ? (double)data->rows / job->scale[j] : 1;
    }
}

static void add_covariance(void *context, WfRange rows)
{
    const Job *job = context;
    size_t width = job->data->width;
    double *tile = job->scratch + (size_t)rows.thread * TILE * width;
    for (size_t first = rows.begin; first < rows.end; first += TILE) {
        size_t count = wf_min(TILE, rows.end - first);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < width; j++)
                tile[i * width + j] =
                    (wf_row(job->data, first + i)[j] - job->mean[j]) * job->scale[j];
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)width, (int)count,
                    1 / (double)job->data->rows, tile, (int)width, 1,
                    job->covariance + rows.chunk * width * width, (int)width);
    }
}

/* Not by BLAS, whose last bits depend on a row's place: identical areas must stay identical. */
WF_VECTORISED static void project(void *context, WfRange rows)
{
    const Job *job = context;
    size_t width = job->data->width, count = job->count, size = rows.end - rows.begin;
    double *restrict score = job->scratch + (size_t)rows.thread * TILE * width;
    memset(score, 0, size * count * sizeof *score);
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0; i < size; i++) {
            double x = (wf_row(job->data, rows.begin + i)[j] - job->mean[j]) * job->scale[j];
            for (size_t c = 0; c < count; c++)
                score[i * count + c] += x * job->axes[j * count + c];
        }
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < size; i++)
            job->scores[c][rows.begin + i] = score[i * count + c];
}

/* Leaves the axes in job->covariance and returns their variances, both smallest first. */
static const double *find_axes(WfCall *call, Job *job)
{
    size_t n = job->data->rows, width = job->data->width, cells = width * width;
    size_t grain = n / PARTS + 4 * width + 1, parts = wf_chunks(n, grain);
    job->covariance = wf_alloc(call, parts * cells, sizeof(double));
    wf_parallel(call, n, grain, add_covariance, job);
    for (size_t cell = cells; cell < parts * cells; cell++)
        job->covariance[cell % cells] += job->covariance[cell];
    double *variance = WF_NEW(call, double, width);
    if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)width, job->covariance, (int)width,
                       variance) ||
        !isnormal(variance[width - 1]))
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
    job->axes = wf_alloc(call, width * count, sizeof(double));
    job->scores = WF_NEW(call, double *, count);
    for (size_t c = 0; c < count; c++) {
        const double *axis = job->covariance + (width - 1 - c) * width, *peak = axis;
        while (fabs(*peak) < fabs(axis[cblas_idamax((int)width, axis, 1)]) * (1 - 1e-7))
            peak++;
        eigenvalue[c] = variance[width - 1 - c];
        share[c] = eigenvalue[c] / cblas_dasum((int)width, variance, 1);
        double *loading = wf_table_add_numbers(loadings, names.item[c], WF_STATISTIC);
        for (size_t j = 0; j < width; j++) {
            job->axes[j * count + c] =
                axis[j] * copysign(whiten ? 1 / sqrt(eigenvalue[c]) : 1, *peak);
            loading[j] = job->axes[j * count + c] * job->scale[j];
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
               .scratch = wf_alloc(call, (size_t)wf_threads() * TILE * width, sizeof(double))};
    /* Whitening every component undoes any units, so common ones are free, and keep the rank true.
     */
    find_units(&job, a->whiten && a->count == 0);
    const double *variance = find_axes(call, &job);
    if (!variance)
        return false;
    while (rank < width && variance[width - 1 - rank] > NO_VARIANCE * variance[width - 1])
        rank++;
    job.count = a->count ? wf_min((size_t)a->count, rank) : rank;
    if (job.count < (a->count ? (size_t)a->count : width))
        wf_note(call, "the %s vary in only %s", wf_counted(call, width, "variable"),
                wf_counted(call, rank, "independent direction"));
    tabulate(call, &job, variance, a->whiten, results);
    return wf_parallel(call, a->data->rows, ROWS_AT_ONCE, project, &job);
}

const WfOp embedding_pca = {
    .name = "embedding.pca",
    .revision = 1,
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
