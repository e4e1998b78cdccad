/* The loop around a standardiser: fit each column or take what was fitted, then apply. */
#include <math.h>
#include <string.h>
#include <wardflow/maths.h>

#include "registry/operation.h"
#include "value/convert.h"

/* Columns are scaled a few at a time, so that each row of the result gets whole cache lines. */
enum { COLUMNS_AT_ONCE = 8, ROWS_AT_ONCE = 2056, FEWEST_ROWS = 264, CHUNKS = 16 };

typedef struct {
    const WfTable *data, *fitted;
} Keys;

typedef struct {
    const WfMatrix *data;
    const WfTable *fitted;
    const WfModel *model;
} Results;

typedef struct {
    WfCall *call;
    const WfOp *op;
    const void *args;
    const WfTable *variables;
    const WfTable *sorted; /* for an operation that keeps values */
    size_t count;          /* of statistics */
    double *statistics;    /* by variable */
    double *scratch;       /* a tile for each thread */
    WfMatrix *scaled;
} Job;

static WfSample sample_of(const Job *job, size_t j, int thread)
{
    const WfColumn *column = &job->variables->columns[j];
    WfSample sample = {job->variables->rows, column->numbers, column->name, job->call, thread};
    if (job->sorted)
        sample.sorted = (WfNumbers){job->sorted->rows, job->sorted->columns[j].numbers};
    return sample;
}

static void fit_column(void *context, WfRange range)
{
    const Job *job = context;
    WfSample column = sample_of(job, range.begin, range.thread);
    job->op->fit(job->args, &column, job->statistics + range.begin * job->count);
}

/* One row a variable, one column a statistic. */
static const WfTable *fit_statistics(Job *job)
{
    WfCall *call = job->call;
    WfTexts names = wf_column_names(call, job->variables->columns, job->variables->width);
    if (job->op->fit && !wf_parallel(call, names.count, 1, fit_column, job))
        return NULL;
    WfTable *table = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    for (size_t s = 0; s < job->count; s++) {
        double *column = wf_table_add_numbers(table, job->op->statistics[s], WF_STATISTIC);
        for (size_t j = 0; j < names.count; j++)
            column[j] = job->statistics[j * job->count + s];
    }
    wf_table_add_labels(table, job->variables->columns);
    return job->op->review ? job->op->review(call, job->args, table) : table;
}

static void sort_column(void *context, WfRange range)
{
    WfTable *table = context;
    WfColumn *column = &table->columns[range.begin];
    column->numbers = wf_sorted(table, column->numbers, table->rows);
}

/* Each column sorted by itself, so that no row is an area. */
static const WfTable *sort_columns(WfCall *call, const WfTable *variables)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, variables->rows));
    for (size_t j = 0; j < variables->width; j++)
        wf_table_add(table, variables->columns[j]);
    return wf_parallel(call, table->width, 1, sort_column, table) ? table : NULL;
}

/* The variables that were fitted, in the order they were fitted in. */
static const WfTable *as_fitted(const Job *job, const WfTable *data, const WfTable *fitted)
{
    WfCall *call = job->call;
    if (job->op->keeps_values) {
        WfTexts names = wf_column_names(call, fitted->columns, fitted->width);
        fitted = wf_table_new(call, wf_keys_new(call, NULL, names.count, names.item));
    }
    return wf_table_as_fitted(call, data, fitted);
}

static bool take_statistics(const Job *job, const WfTable *fitted)
{
    for (size_t s = 0; s < job->count; s++) {
        const double *given = wf_table_numbers(job->call, fitted, job->op->statistics[s]);
        if (!given)
            return false;
        for (size_t p = 0; p < fitted->rows; p++)
            job->statistics[p * job->count + s] = given[fitted->keys->order[p]];
    }
    return true;
}

/* Readies the job to apply what is given, or else what it fits now; returns that. */
static const WfTable *settle(Job *job, const WfTable *given)
{
    WfCall *call = job->call;
    if (job->op->keeps_values) {
        const WfTable *values = given ? wf_table_variables(call, given) : job->variables;
        if (values && values->width != job->variables->width)
            wf_fail(call, "'fitted' must hold only numbers, one column a variable");
        return job->sorted = wf_failed(call) ? NULL : sort_columns(call, values);
    }
    const WfTable *fitted = given ? given : fit_statistics(job);
    if (fitted && fitted->rows < job->variables->width)
        job->variables = as_fitted(job, job->variables, fitted);
    return fitted && job->variables && take_statistics(job, fitted) ? fitted : NULL;
}

WF_VECTORISED static bool all_finite(const double *x, size_t count)
{
    size_t finite = 0;
    for (size_t i = 0; i < count; i++)
        finite += fabs(x[i]) < INFINITY;
    return finite == count;
}

static void name_undefined(const Job *job, size_t j, size_t first, const double *scaled)
{
    const WfColumn *column = &job->variables->columns[j];
    size_t i = first;
    while (isfinite(scaled[i - first]))
        i++;
    wf_fail(job->call, "%s has no value for '%s' of area '%s', which is %s", job->op->name,
            column->name, job->variables->keys->id[i],
            wf_number_text(job->call, column->numbers[i]));
}

static void apply_tile(const Job *job, WfRange rows, WfRange columns, double *tile)
{
    size_t n = rows.end - rows.begin, count = columns.end - columns.begin;
    const double *lines[COLUMNS_AT_ONCE] = {0};
    for (size_t j = columns.begin; j < columns.end; j++) {
        double *scaled = tile + (j - columns.begin) * n;
        lines[j - columns.begin] = scaled;
        WfSample sample = sample_of(job, j, rows.thread);
        sample.count = n;
        sample.x += rows.begin;
        job->op->apply(job->args, &sample, job->statistics + j * job->count, scaled);
        if (!all_finite(scaled, n))
            name_undefined(job, j, rows.begin, scaled);
        if (!job->op->cell_by_cell && wf_failed(job->call))
            return;
    }
    wf_transpose(lines, count, n, wf_row(job->scaled, rows.begin) + columns.begin,
                 job->scaled->width);
}

static void apply_to_rows(void *context, WfRange rows)
{
    const Job *job = context;
    double *tile = job->scratch + (size_t)rows.thread * COLUMNS_AT_ONCE * ROWS_AT_ONCE;
    for (size_t j = 0, width = job->scaled->width; j < width; j += COLUMNS_AT_ONCE)
        apply_tile(job, rows, (WfRange){j, wf_min(j + COLUMNS_AT_ONCE, width)}, tile);
}

static void apply_to_columns(void *context, WfRange columns)
{
    const Job *job = context;
    size_t n = job->scaled->rows;
    apply_tile(job, (WfRange){0, n, .thread = columns.thread}, columns,
               job->scratch + (size_t)columns.thread * COLUMNS_AT_ONCE * n);
}

static bool apply_to_all(Job *job)
{
    WfCall *call = job->call;
    size_t n = job->variables->rows, width = job->variables->width;
    size_t grain = wf_min(FEWEST_ROWS + n / CHUNKS, ROWS_AT_ONCE);
    bool by_rows = job->op->cell_by_cell;
    job->scaled = wf_matrix_new(call, job->variables->keys, width, job->variables->columns);
    job->scratch =
        WF_NEW(call, double, (size_t)wf_threads() * COLUMNS_AT_ONCE * (by_rows ? ROWS_AT_ONCE : n));
    return by_rows ? wf_parallel(call, n, grain, apply_to_rows, job)
                   : wf_parallel(call, width, COLUMNS_AT_ONCE, apply_to_columns, job);
}

static bool run(WfCall *, WfCall *call, void *args, const void *keys, void *results)
{
    const Keys *in = keys;
    const WfOp *op = wf_op(call);
    Job job = {.call = call, .op = op, .args = args};
    job.variables =
        in->fitted ? as_fitted(&job, in->data, in->fitted) : wf_table_variables(call, in->data);
    if (job.variables && (op->fit || op->keeps_values) && !in->fitted)
        job.variables = wf_table_varying(call, job.variables);
    if (!job.variables || (op->prepare && !op->prepare(call, args, (void *)job.variables)))
        return false;

    job.count = op->statistics ? g_strv_length((char **)op->statistics) : 0;
    job.statistics = WF_NEW(call, double, job.count *job.variables->width);
    const WfTable *fitted = settle(&job, in->fitted);
    if (!fitted || !apply_to_all(&job))
        return false;

    WfModel *model = wf_model_new(call);
    wf_model_add(model,
                 (WfStage){op->name, wf_settings(call, WF_SETTINGS({"fitted", .value = fitted}))});
    *(Results *)results = (Results){job.scaled, fitted, model};
    return true;
}

const WfKind wf_standardiser_kind = {
    .declaration = {WF_ARGS(Keys, WF_PORT(Keys, data, "The variables to standardise."),
                            WF_PORT(Keys, fitted,
                                    "What was fitted to another table, to apply to this one.",
                                    WF_OPTIONAL)),
                    WF_RESULTS(Results, WF_RESULT(Results, data, "The standardised variables."),
                               WF_RESULT(Results, fitted, "What was fitted to each variable."),
                               WF_RESULT(Results, model, "The same, as a stage of a model."))},
    .run = run,
};
