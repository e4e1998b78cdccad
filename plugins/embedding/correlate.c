#include <cblas.h>
#include <wardflow/plugin.h>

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

static void standardise(const double *x, size_t n, double *z)
{
    WfMoments moments = wf_moments(x, n);
    double scale = moments.sd > 0 ? 1 / moments.sd : NAN;
    for (size_t i = 0; i < n; i++)
        z[i] = (x[i] - moments.mean) * scale;
}

static void correlate(void *context, WfRange range)
{
    const Job *job = context;
    size_t n = job->variables->rows;
    double *z = job->scratch + (size_t)range.thread * n;
    standardise(job->variables->columns[range.begin].numbers, n, z);
    for (size_t c = 0; c < job->count; c++)
        job->r[c][range.begin] = cblas_ddot((int)n, z, 1, job->vectors + c * n, 1) / (double)n;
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
    Job job = {variables, vectors->width, z, WF_NEW(call, double, n *(size_t)wf_threads()),
               WF_NEW(call, double *, vectors->width)};
    for (size_t c = 0; c < vectors->width; c++) {
        standardise(vectors->columns[c].numbers, n, z + c * n);
        job.r[c] = wf_table_add_numbers(table, vectors->columns[c].name, WF_STATISTIC);
    }
    ((Results *)results)->correlations = table;
    return wf_parallel(call, variables->width, 1, correlate, &job);
}

const WfOp embedding_correlate = {
    .name = "embedding.correlate",
    .revision = 1,
    .summary = "The Pearson correlation of each vector with each variable.",
    .example = "meaning: {use: embedding.correlate, data: census, vectors: spectrum}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables."), WF_PORT(Args, vectors, "The vectors.")),
    WF_RESULTS(Results,
               WF_RESULT(Results, correlations, "One row a variable, one column a vector.")),
    .run = run,
};
