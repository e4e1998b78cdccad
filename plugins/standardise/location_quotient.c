#include <wardflow/plugin.h>

enum { ROWS_AT_ONCE = 4096 };

typedef struct {
    const WfTable *data, *fitted, *denominators;
} Args;

typedef struct {
    const WfTable *data, *fitted;
    const WfModel *model;
} Results;

typedef struct {
    WfCall *call;
    const WfTable *counts;
    const double **totals; /* for each variable */
    double *sums;          /* of each area's variables */
    double *share, *quotients;
    bool fitting;
} Job;

WF_VECTORISED static void add_rows(void *context, WfRange rows)
{
    const Job *job = context;
    for (size_t j = 0; j < job->counts->width; j++)
        for (size_t i = rows.begin; i < rows.end; i++)
            job->sums[i] += job->counts->columns[j].numbers[i];
}

/* Each variable's totals: its denominator, ones for a rate, or with no denominators the row sums.
 */
static bool find_totals(Job *job, const WfTable *data, const WfTable *denominators)
{
    WfCall *call = job->call;
    const char *const *named =
        denominators ? wf_table_text(call, denominators, "denominator") : NULL;
    job->sums = WF_NEW(call, double, data->rows);
    for (size_t i = 0; denominators && i < data->rows; i++)
        job->sums[i] = 1;
    if (!denominators)
        wf_parallel(call, data->rows, ROWS_AT_ONCE, add_rows, job);
    job->totals = WF_NEW(call, const double *, job->counts->width);
    for (size_t j = 0; j < job->counts->width && !wf_failed(call); j++) {
        const char *name = named ? named[denominators->keys->order[j]] : NULL;
        job->totals[j] = name ? wf_table_numbers(call, data, name) : job->sums;
    }
    return !wf_failed(call);
}

WF_VECTORISED static double sum_of(const double *x, size_t count)
{
    WfQuad sums = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        sums += *(const WfQuad *)(x + i);
    for (; i < count; i++)
        sums[0] += x[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static inline bool is_sound(double count, double quotient)
{
    return (count >= 0) & (quotient >= 0) & (quotient < INFINITY);
}

WF_VECTORISED static void divide_column(void *context, WfRange range)
{
    const Job *job = context;
    size_t j = range.begin, n = job->counts->rows, sound = 0;
    const double *x = job->counts->columns[j].numbers, *total = job->totals[j];
    if (job->fitting) {
        double sum = sum_of(x, n);
        job->share[j] = sum == 0 ? 0 : sum / sum_of(total, n);
    }
    double *quotient = job->quotients + j * n, share = job->share[j];
    for (size_t i = 0; i < n; i++) {
        double divisor = total[i] * share;
        quotient[i] = x[i] / (divisor + ((x[i] == 0) & (divisor == 0)));
        sound += is_sound(x[i], quotient[i]);
    }
    for (size_t i = 0; sound < n && i < n; i++)
        if (!is_sound(x[i], quotient[i])) {
            wf_fail(job->call, "'%s' of area '%s' has no quotient, since %s",
                    job->counts->columns[j].name, job->counts->keys->id[i],
                    isinf(quotient[i]) ? "its total or its overall share is 0"
                                       : "a count is negative; give counts, before any scaling");
            return;
        }
}

static const WfTable *table_of_shares(const Job *job, const WfTable *denominators)
{
    WfCall *call = job->call;
    WfTexts names = wf_column_names(call, job->counts->columns, job->counts->width), absent = {0};
    WfTable *fitted = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    double *share = wf_table_add_numbers(fitted, "share", WF_STATISTIC);
    for (size_t j = 0; j < names.count; j++)
        if ((share[j] = job->share[j]) == 0)
            wf_texts_add(call, &absent, names.item[j]);
    if (absent.count)
        wf_note(call, "gave a quotient of 0 to %s found nowhere: %s",
                wf_counted(call, absent.count, "variable"), wf_list(call, absent, SIZE_MAX));
    if (denominators)
        wf_table_add_from(fitted, denominators, wf_table_find(denominators, "denominator"),
                          denominators->keys->order);
    wf_table_add_labels(fitted, job->counts->columns);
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
    const WfTable *counts =
        listed ? wf_table_as_fitted(call, a->data, listed) : wf_table_variables(call, a->data);
    const double *given = counts && a->fitted ? wf_table_numbers(call, a->fitted, "share") : NULL;
    Job job = {call, counts, .fitting = !a->fitted};
    if (!counts || wf_failed(call) || !find_totals(&job, a->data, denominators))
        return false;
    WfTable *quotients = wf_table_new(call, counts->keys);
    job.quotients = wf_cells_new(call, quotients, counts->rows, counts->width);
    job.share = WF_NEW(call, double, counts->width);
    for (size_t j = 0; j < counts->width; j++) {
        wf_table_add(quotients, counts->columns[j]);
        quotients->columns[j].numbers = job.quotients + j * counts->rows;
        job.share[j] = given ? given[a->fitted->keys->order[j]] : 0;
    }
    if (!wf_parallel(call, counts->width, 1, divide_column, &job))
        return false;
    const WfTable *fitted = a->fitted ? a->fitted : table_of_shares(&job, denominators);
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){wf_op(call)->name, WF_SETTINGS({"fitted", .value = fitted})});
    *(Results *)results = (Results){quotients, fitted, model};
    return true;
}

const WfOp standardise_location_quotient = {
    .name = "standardise.location_quotient",
    .revision = 3,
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
