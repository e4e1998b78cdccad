#include <wardflow/plugin.h>

/* A block of rows stays in the cache while each vector meets each variable, and the sums of a
 * pair of variables with a group of vectors stay in registers. */
enum { COLUMNS_AT_ONCE = 8, QUADS = 64, ROWS_AT_ONCE = 4 * QUADS, PAIR = 2, GROUP = 5, NAMED = 10 };

typedef struct {
    const WfTable *data, *vectors;
} Args;

typedef struct {
    const WfTable *correlations;
} Results;

typedef struct {
    const WfTable *variables, *vectors;
    double *z;    /* the vectors, standardised, in whole groups, and a block at a time */
    size_t room;  /* for vectors in a block */
    double *sums; /* by variable, then vector */
} Job;

/* A block of a column, ending in zeros if it is the last. NaN if the column is constant. */
static inline void standardise(const double *x, size_t count, WfMoments moments, double *restrict z)
{
    double scale = moments.sd > 0 ? 1 / moments.sd : NAN;
    for (size_t i = 0; i < wf_min(count, ROWS_AT_ONCE); i++)
        z[i] = (x[i] - moments.mean) * scale;
    for (size_t i = count; i < ROWS_AT_ONCE; i++)
        z[i] = 0;
}

WF_VECTORISED static void standardise_vector(void *context, WfRange range)
{
    const Job *job = context;
    size_t n = job->vectors->rows, c = range.begin;
    const double *v = job->vectors->columns[c].numbers;
    WfMoments moments = wf_moments(v, n);
    for (size_t first = 0; first < n; first += ROWS_AT_ONCE)
        standardise(v + first, n - first, moments, job->z + first * job->room + c * ROWS_AT_ONCE);
}

/* Not by BLAS, whose last bits depend on a column's place. */
WF_VECTORISED static void multiply(const WfQuad *x, const WfQuad *z, double products[PAIR][GROUP])
{
    WfQuad sum[PAIR][GROUP] = {0};
    for (size_t q = 0; q < QUADS; q++)
        for (size_t c = 0; c < GROUP; c++)
            for (size_t j = 0; j < PAIR; j++)
                sum[j][c] += x[j * QUADS + q] * z[c * QUADS + q];
    for (size_t c = 0; c < GROUP; c++)
        for (size_t j = 0; j < PAIR; j++)
            products[j][c] = (sum[j][c][0] + sum[j][c][2]) + (sum[j][c][1] + sum[j][c][3]);
}

WF_VECTORISED static void correlate(void *context, WfRange range)
{
    const Job *job = context;
    const WfColumn *columns = job->variables->columns + range.begin;
    size_t n = job->variables->rows, size = range.end - range.begin, count = job->vectors->width;
    WfMoments moments[COLUMNS_AT_ONCE] = {0};
    for (size_t j = 0; j < size; j++)
        moments[j] = wf_moments(columns[j].numbers, n);
    alignas(64) double x[PAIR * ROWS_AT_ONCE] = {0}, products[PAIR][GROUP];
    double *sums = job->sums + range.chunk * COLUMNS_AT_ONCE * job->room;
    for (size_t first = 0; first < n; first += ROWS_AT_ONCE)
        for (size_t j = 0; j < size; j += PAIR) {
            for (size_t p = 0; p < PAIR && j + p < size; p++)
                standardise(columns[j + p].numbers + first, n - first, moments[j + p],
                            x + p * ROWS_AT_ONCE);
            for (size_t c = 0; c < count; c += GROUP) {
                multiply((WfQuad *)x, (WfQuad *)(job->z + first * job->room + c * ROWS_AT_ONCE),
                         products);
                for (size_t p = 0; p < PAIR; p++)
                    for (size_t g = 0; g < GROUP; g++)
                        sums[(j + p) * job->room + c + g] += products[p][g];
            }
        }
}

static void note_missing(WfCall *call, const WfTable *variables, const double *r)
{
    WfTexts names = {0};
    for (size_t j = 0; j < variables->width; j++)
        for (size_t i = 0; isnan(r[j]) && i < variables->rows; i++)
            if (isnan(variables->columns[j].numbers[i])) {
                wf_texts_add(call, &names, variables->columns[j].name);
                break;
            }
    if (names.count)
        wf_note(call, "left blank %s with missing values: %s",
                wf_counted(call, names.count, "variable"), wf_list(call, names, NAMED));
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const uint32_t *rows = wf_keys_require(call, a->vectors->keys, a->data->keys, "the data");
    const WfTable *vectors = rows ? wf_table_variables(call, a->vectors) : NULL;
    if (!vectors)
        return false;
    WfTable *numbers = wf_table_new(call, a->data->keys);
    for (size_t j = 0; j < a->data->width; j++)
        if (a->data->columns[j].numbers)
            wf_table_add_from(numbers, a->data, &a->data->columns[j], NULL);
    const WfTable *variables = wf_table_gather(call, numbers, vectors->keys, rows);
    size_t n = vectors->rows;
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    WfTable *table = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    size_t room = wf_chunks(vectors->width, GROUP) * GROUP;
    Job job = {variables, vectors,
               wf_alloc(call, wf_chunks(n, ROWS_AT_ONCE) * ROWS_AT_ONCE * room, sizeof(double)),
               room, wf_alloc(call, (variables->width + 1) * room, sizeof(double))};
    wf_parallel(call, vectors->width, 1, standardise_vector, &job);
    wf_parallel(call, variables->width, COLUMNS_AT_ONCE, correlate, &job);
    for (size_t c = 0; c < vectors->width; c++) {
        double *r = wf_table_add_numbers(table, vectors->columns[c].name, WF_STATISTIC);
        for (size_t j = 0; j < variables->width; j++) {
            r[j] = job.sums[j * room + c] / (double)n;
            r[j] = fabs(r[j]) > 1 ? copysign(1, r[j]) : r[j];
        }
    }
    note_missing(call, variables, table->columns[0].numbers);
    wf_table_add_labels(table, variables->columns);
    ((Results *)results)->correlations = table;
    return !wf_failed(call);
}

const WfOp embedding_correlate = {
    .name = "embedding.correlate",
    .revision = 2,
    .summary = "The Pearson correlation of each vector with each variable.",
    .example = "meaning: {use: embedding.correlate, data: census, vectors: spectrum}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables."), WF_PORT(Args, vectors, "The vectors.")),
    WF_RESULTS(Results, WF_RESULT(Results, correlations,
                                  "One row a variable, one column a vector; then labels, if any.")),
    .run = run,
};
