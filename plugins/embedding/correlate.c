#include <cblas.h>
#include <wardflow/plugin.h>

/* Blocks of this size stay in the cache while each vector meets each variable. */
enum { COLUMNS_AT_ONCE = 8, ROWS_AT_ONCE = 1024 };

typedef struct {
    const WfTable *data, *vectors;
} Args;

typedef struct {
    const WfTable *correlations;
} Results;

typedef struct {
    const WfTable *variables;
    size_t count;
    const double *vectors; /* standardised, one after another */
    double *scratch, **r;
} Job;

WF_VECTORISED static void standardise(const double *x, size_t n, double *z)
{
    WfMoments moments = wf_moments(x, n);
    double scale = moments.sd > 0 ? 1 / moments.sd : NAN;
    for (size_t i = 0; i < n; i++)
        z[i] = (x[i] - moments.mean) * scale;
}

static void correlate(void *context, WfRange range)
{
    const Job *job = context;
    size_t n = job->variables->rows, size = range.end - range.begin;
    double *z = job->scratch + (size_t)range.thread * COLUMNS_AT_ONCE * n;
    for (size_t j = 0; j < size; j++)
        standardise(job->variables->columns[range.begin + j].numbers, n, z + j * n);
    for (size_t first = 0; first < n; first += ROWS_AT_ONCE)
        for (size_t j = 0; j < size; j++)
            for (size_t c = 0; c < job->count; c++)
                job->r[c][range.begin + j] +=
                    cblas_ddot((int)wf_min(ROWS_AT_ONCE, n - first), z + j * n + first, 1,
                               job->vectors + c * n + first, 1) /
                    (double)n;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const uint32_t *rows = wf_keys_require(call, a->vectors->keys, a->data->keys, "the data");
    const WfTable *vectors = rows ? wf_table_variables(call, a->vectors) : NULL;
    if (!vectors)
        return false;
    WfTable *variables = wf_table_new(call, vectors->keys);
    for (size_t j = 0; j < a->data->width; j++)
        if (a->data->columns[j].numbers)
            wf_table_add_from(variables, a->data, &a->data->columns[j], rows);
    size_t n = vectors->rows;
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    WfTable *table = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    double *z = WF_NEW(call, double, n * vectors->width);
    Job job = {variables, vectors->width, z,
               wf_alloc(call, (size_t)wf_threads() * COLUMNS_AT_ONCE * n, sizeof(double)),
               WF_NEW(call, double *, vectors->width)};
    for (size_t c = 0; c < vectors->width; c++) {
        standardise(vectors->columns[c].numbers, n, z + c * n);
        job.r[c] = wf_table_add_numbers(table, vectors->columns[c].name, WF_STATISTIC);
    }
    ((Results *)results)->correlations = table;
    wf_table_add_labels(table, variables->columns);
    return wf_parallel(call, variables->width, COLUMNS_AT_ONCE, correlate, &job);
}

const WfOp embedding_correlate = {
    .name = "embedding.correlate",
    .revision = 1,
    .summary = "The Pearson correlation of each vector with each variable.",
    .example = "meaning: {use: embedding.correlate, data: census, vectors: spectrum}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables."), WF_PORT(Args, vectors, "The vectors.")),
    WF_RESULTS(Results, WF_RESULT(Results, correlations,
                                  "One row a variable, one column a vector; then labels, if any.")),
    .run = run,
};
