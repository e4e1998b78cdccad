#include <wardflow/plugin.h>

enum { ROWS_AT_ONCE = 512 };

typedef struct {
    const WfTable *data, *fitted, *denominators;
} Args;

typedef struct {
    const WfMatrix *data;
    const WfTable *fitted;
    const WfModel *model;
} Results;

typedef struct {
    WfCall *call;
    const WfTable *variables;
    const double **totals; /* for each variable; NULL for a rate */
    double *sums, *share;
    WfMatrix *quotients;
} Job;

WF_VECTORISED static void add_rows(void *context, WfRange rows)
{
    const Job *job = context;
    for (size_t j = 0; j < job->variables->width; j++)
        for (size_t i = rows.begin; i < rows.end; i++)
            job->sums[i] += job->variables->columns[j].numbers[i];
}

static const double *row_sums(WfCall *call, const WfTable *variables)
{
    Job job = {.variables = variables, .sums = WF_NEW(call, double, variables->rows)};
    wf_parallel(call, variables->rows, ROWS_AT_ONCE, add_rows, &job);
    return job.sums;
}

static void find_share(void *context, WfRange range)
{
    const Job *job = context;
    size_t j = range.begin, n = job->variables->rows;
    double mean = wf_moments(job->variables->columns[j].numbers, n).mean;
    job->share[j] = mean != 0 && job->totals[j] ? mean / wf_moments(job->totals[j], n).mean : mean;
}

static void divide_rows(void *context, WfRange rows)
{
    const Job *job = context;
    for (size_t j = 0; j < job->variables->width; j++) {
        const double *x = job->variables->columns[j].numbers, *total = job->totals[j];
        for (size_t i = rows.begin; i < rows.end; i++) {
            double divisor = (total ? total[i] : 1) * job->share[j];
            double quotient = x[i] / (divisor + (double)(x[i] == 0 && divisor == 0));
            wf_row(job->quotients, i)[j] = quotient;
            if (!isfinite(quotient))
                wf_fail(
                    job->call,
                    "'%s' of area '%s' has no quotient, since its total or its overall share is 0",
                    job->variables->columns[j].name, job->variables->keys->id[i]);
        }
    }
}

/* Each variable's totals: its denominator, 1 for a rate, or with no denominators the row sums. */
static const double **totals_of(WfCall *call, const WfTable *data, const WfTable *variables,
                                const WfTable *denominators)
{
    const char *const *named =
        denominators ? wf_table_text(call, denominators, "denominator") : NULL;
    const double **totals = WF_NEW(call, const double *, variables->width);
    const double *sums = denominators ? NULL : row_sums(call, variables);
    for (size_t j = 0; j < variables->width && !wf_failed(call); j++) {
        const char *name = named ? named[denominators->keys->order[j]] : NULL;
        totals[j] = name ? wf_table_numbers(call, data, name) : sums;
    }
    return wf_failed(call) ? NULL : totals;
}

static const WfTable *fit(WfCall *call, const WfTable *variables, const double **totals,
                          const WfTable *denominators)
{
    WfTexts names = wf_column_names(call, variables->columns, variables->width), absent = {0};
    WfTable *fitted = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    double *share = wf_table_add_numbers(fitted, "share", WF_STATISTIC);
    wf_parallel(call, names.count, 1, find_share, &(Job){call, variables, totals, .share = share});
    for (size_t j = 0; j < names.count; j++)
        if (share[j] == 0)
            wf_texts_add(call, &absent, names.item[j]);
    if (absent.count)
        wf_note(call, "gave a quotient of 0 to %s found nowhere: %s",
                wf_counted(call, absent.count, "variable"), wf_list(call, absent, SIZE_MAX));
    if (denominators)
        wf_table_add_from(fitted, denominators, wf_table_find(denominators, "denominator"),
                          denominators->keys->order);
    wf_table_add_labels(fitted, variables->columns);
    return fitted;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *listed = a->fitted ? a->fitted : a->denominators;
    const WfTable *denominators =
        a->fitted && !wf_table_find(listed, "denominator") ? NULL : listed;
    if (denominators && !wf_table_column(call, denominators, "denominator"))
        return false;
    const WfTable *variables =
        listed ? wf_table_as_fitted(call, a->data, listed) : wf_table_variables(call, a->data);
    const double **totals = variables ? totals_of(call, a->data, variables, denominators) : NULL;
    if (!totals)
        return false;
    const WfTable *fitted = a->fitted ? a->fitted : fit(call, variables, totals, denominators);
    const double *share = wf_table_numbers(call, fitted, "share");
    if (!share)
        return false;
    Job job = {call, variables, totals, .share = WF_NEW(call, double, variables->width),
               .quotients =
                   wf_matrix_new(call, variables->keys, variables->width, variables->columns)};
    for (size_t j = 0; j < variables->width; j++)
        job.share[j] = share[fitted->keys->order[j]];
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){wf_op(call)->name, WF_SETTINGS({"fitted", .value = fitted})});
    *(Results *)results = (Results){job.quotients, fitted, model};
    return wf_parallel(call, variables->rows, ROWS_AT_ONCE, divide_rows, &job);
}

const WfOp standardise_location_quotient = {
    .name = "standardise.location_quotient",
    .revision = 2,
    .summary = "Divides each count's share of its area by its share of all areas together.",
    .formula = "(x / total) / (sum x / sum total)",
    .example = "quotients: {use: standardise.location_quotient, data: census}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The counts."),
        WF_PORT(Args, fitted, "The shares of another table, to divide by.", WF_OPTIONAL),
        WF_PORT(
            Args, denominators,
            "As for table.percentages. By default, an area's total is the sum of its variables.",
            WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The quotients."),
               WF_RESULT(Results, fitted, "Each variable's overall share."),
               WF_RESULT(Results, model, "The same, as a stage of a model.")),
    .run = run,
};
