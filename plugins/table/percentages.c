#include <string.h>

#include "common.h"

enum { LEAVE_MISSING = 1, MAKE_ZERO };

typedef struct {
    const WfTable *data, *denominators;
    int zero_total;
} Args;

typedef struct {
    WfTable *shares;        /* holds the counts until they are divided */
    const WfTable *totals;  /* a column for each, with no numbers for a rate */
    double undefined;       /* the share of a total of 0 */
    size_t *undefined_rows; /* for each column: how many */
    double *cells;
} Job;

WF_VECTORISED static size_t divide(const double *count, const double *total, size_t n,
                                   double undefined, double *share)
{
    size_t faults = 0;
    for (size_t i = 0; i < n; i++) {
        bool empty = total[i] == 0, fault = empty & (fabs(count[i]) > 0);
        double quotient = 100 * count[i] / (total[i] + empty);
        share[i] = fault ? undefined : quotient;
        faults += fault;
    }
    return faults;
}

static void divide_column(void *context, WfRange range)
{
    const Job *job = context;
    size_t j = range.begin, n = job->shares->rows;
    const double *total = job->totals->columns[j].numbers;
    WfColumn *column = &job->shares->columns[j];
    double *share = job->cells + j * n;
    if (total)
        job->undefined_rows[j] = divide(column->numbers, total, n, job->undefined, share);
    else
        memcpy(share, column->numbers, n * sizeof *share);
    column->numbers = share;
}

static bool report_zero_totals(WfCall *call, const Args *a, const Job *job)
{
    for (size_t j = 0; j < job->shares->width; j++) {
        if (job->undefined_rows[j] == 0)
            continue;
        const char *name = job->shares->columns[j].name;
        const WfColumn *total = &job->totals->columns[j];
        const double *count = wf_table_find(a->data, name)->numbers;
        WfTexts areas = {0};
        for (size_t i = 0; i < a->data->rows; i++)
            if (total->numbers[i] == 0 && fabs(count[i]) > 0)
                wf_texts_add(call, &areas, a->data->keys->id[i]);
        const char *what = wf_format(
            call, "'%s' is not 0 though its denominator '%s' is, in %s: %s", name, total->name,
            wf_counted(call, areas.count, "area"), wf_list(call, areas, IDS_NAMED));
        if (a->zero_total == STOP)
            return wf_fail(call, "%s; check the denominators, or set zero_total to missing or zero",
                           what);
        wf_note(call, "%s; made it %s", what, a->zero_total == MAKE_ZERO ? "0" : "missing");
    }
    return true;
}

static WfTable *take_numbers(WfCall *call, const WfTable *data, WfTexts names)
{
    WfTable *taken = wf_table_take(call, data, names);
    for (size_t j = 0; taken && j < taken->width; j++)
        if (!taken->columns[j].numbers && !wf_table_numbers(call, data, taken->columns[j].name))
            return NULL;
    return taken;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfKeys *keys = a->denominators->keys;
    const char *const *denominator = wf_table_text(call, a->denominators, "denominator");
    if (!denominator || keys->count == 0)
        return wf_fail(call, "the denominators list no variables");
    WfTexts variables = {0}, divisors = {0};
    for (const uint32_t *row = keys->order; row < keys->order + keys->count; row++) {
        wf_texts_add(call, &variables, keys->id[*row]);
        wf_texts_add(call, &divisors, denominator[*row] ? denominator[*row] : keys->id[*row]);
    }
    const WfTable *counts = take_numbers(call, a->data, variables);
    WfTable *totals = counts ? take_numbers(call, a->data, divisors) : NULL;
    if (!totals)
        return false;
    WfTable *shares = wf_table_new(call, counts->keys); /* not a view, so that the counts can go */
    for (size_t j = 0; j < keys->count; j++) {
        wf_table_add(shares, counts->columns[j]);
        if (!denominator[keys->order[j]])
            totals->columns[j].numbers = NULL;
    }
    Job job = {shares, totals, a->zero_total == MAKE_ZERO ? 0 : NAN,
               WF_NEW(call, size_t, keys->count),
               wf_cells_new(call, shares, shares->rows, shares->width)};
    const WfSetting *settings =
        wf_settings(call, WF_SETTINGS({"denominators", .value = a->denominators}));
    *(Staged *)results = (Staged){shares, model_of_step(call, settings)};
    return wf_parallel(call, keys->count, 1, divide_column, &job) &&
           report_zero_totals(call, a, &job);
}

const WfOp table_percentages = {
    .name = "table.percentages",
    .revision = 1,
    .summary = "Chooses variables and makes each a percentage of its own denominator.",
    .formula = "100 count / denominator, where 0 / 0 is 0",
    .example = "totals: {use: read.table, path: city/denominators.csv}\n"
               "percent: {use: table.percentages, data: census, denominators: totals}",
    WF_ARGS(Args, WF_PORT(Args, data, "The counts, with their totals."),
            WF_PORT(Args, denominators,
                    "One row a variable, with the column 'denominator'. A blank one passes a rate "
                    "through."),
            WF_PARAM(Args, zero_total, "What to do about a count above 0 whose denominator is 0.",
                     WF_CHOICES("stop", "missing", "zero"))),
    STAGED_RESULTS("The percentages, in the order of the denominators."),
    .run = run,
};
