#include "common.h"

enum { DROP_AREAS = 1, DROP_VARIABLES, MEAN, MEDIAN, ZERO };
enum { RUN = 256 };

typedef struct {
    const WfTable *data, *fitted;
    int policy;
} Args;

typedef struct {
    WfCall *call;
    const WfTable *data;
    WfTexts *gaps; /* for each column: the areas that lack it */
    int policy;
    double *filling;
    bool given;
    WfTable *filled;
} Job;

WF_VECTORISED static size_t count_gaps(const double *x, size_t count)
{
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++)
        gaps += isnan(x[i]) != 0;
    return gaps;
}

static void find_gaps(void *context, WfRange range)
{
    const Job *job = context;
    const double *x = job->data->columns[range.begin].numbers;
    for (size_t first = 0, rows = x ? job->data->rows : 0; first < rows; first += RUN)
        for (size_t i = first, left = count_gaps(x + i, wf_min(RUN, rows - i)); left > 0; i++)
            if (isnan(x[i])) {
                wf_texts_add(job->call, &job->gaps[range.begin], job->data->keys->id[i]);
                left--;
            }
}

static const WfTable *drop_areas(WfCall *call, const WfTable *data, const WfTexts *gaps)
{
    bool *complete = WF_NEW(call, bool, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        complete[i] = true;
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        for (size_t i = 0; gaps[c - data->columns].count && i < data->rows; i++)
            complete[i] &= !isnan(c->numbers[i]);
    WfTexts dropped = {0};
    for (size_t i = 0; i < data->rows; i++)
        if (!complete[i])
            wf_texts_add(call, &dropped, data->keys->id[i]);
    if (dropped.count == data->rows)
        wf_fail(call, "every area lacks some value; drop_variables may serve better");
    else if (dropped.count)
        wf_note(call, "dropped %s with missing values: %s", wf_counted(call, dropped.count, "area"),
                wf_list(call, dropped, IDS_NAMED));
    return marked_rows(call, data, complete);
}

static bool drop_variables(WfCall *call, const WfTable *data, const WfTexts *gaps, Staged *results)
{
    WfTexts kept = {0}, dropped = {0};
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        wf_texts_add(call, gaps[c - data->columns].count ? &dropped : &kept, c->name);
    if (kept.count == 0)
        return wf_fail(call, "every variable lacks some value; drop_areas may serve better");
    if (dropped.count)
        wf_note(call, "dropped %s with missing values: %s",
                wf_counted(call, dropped.count, "variable"), wf_list(call, dropped, SIZE_MAX));
    const WfResults *chosen = wf_invoke(
        call, "table.select", WF_SETTINGS({"data", .value = data}, {"columns", .items = kept}));
    *results = (Staged){wf_result(chosen, "data"), wf_result(chosen, "model")};
    return chosen != NULL;
}

/* A column with gaps has `room`, in which to gather its other numbers. */
static double filling_of(const Job *job, size_t j, double *room)
{
    const double *x = job->data->columns[j].numbers;
    size_t rows = job->data->rows, count = rows - job->gaps[j].count;
    if (job->policy == ZERO || count == 0)
        return job->policy == ZERO ? 0 : NAN;
    for (size_t i = 0, at = 0; room && i < rows; i++) {
        room[at] = x[i];
        at += !isnan(x[i]);
    }
    if (job->policy == MEAN)
        return wf_moments(room ? room : x, count).mean;
    const double *sorted = wf_sorted(job->call, room ? room : x, count);
    double median = wf_quantile(sorted, count, 0.5, 7);
    wf_release(job->call, sorted);
    return median;
}

WF_VECTORISED static void fill_column(void *context, WfRange range)
{
    const Job *job = context;
    size_t j = range.begin, rows = job->data->rows;
    const double *x = job->data->columns[j].numbers;
    double *whole = x && job->gaps[j].count ? (double *)job->filled->columns[j].numbers : NULL;
    if (!job->given)
        job->filling[j] = x ? filling_of(job, j, whole) : NAN;
    double filling = job->filling[j];
    for (size_t i = 0; whole && i < rows; i++)
        whole[i] = isnan(x[i]) ? filling : x[i];
}

/* The table, with new cells for the columns that have gaps. The others are shared. */
static WfTable *with_room(WfCall *call, const Job *job, WfTexts names)
{
    WfTable *table = wf_table_take(call, job->data, names);
    size_t count = 0;
    for (size_t j = 0; j < table->width; j++)
        count += job->gaps[j].count > 0;
    const double *cells = wf_cells_new(call, table, table->rows, count);
    for (size_t j = 0; j < table->width; j++)
        if (job->gaps[j].count)
            table->columns[j].numbers = cells + --count * table->rows;
    return table;
}

static bool fill(WfCall *call, const Args *a, Job *job, Staged *results)
{
    WfTexts names = wf_column_names(call, a->data->columns, a->data->width);
    WfTable *fitted = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    const WfColumn *given = a->fitted ? wf_table_column(call, a->fitted, "filling") : NULL;
    if (a->fitted && !(given && given->numbers))
        return wf_fail(call, "'fitted' needs the numbers 'filling'");
    const uint32_t *row = given ? wf_keys_match(call, fitted->keys, a->fitted->keys) : NULL;
    job->filling = wf_table_add_numbers(fitted, "filling", WF_STATISTIC);
    job->filled = with_room(call, job, names);
    job->given = given != NULL;
    for (size_t j = 0; given && j < names.count; j++)
        job->filling[j] = row[j] == WF_NO_ROW ? NAN : given->numbers[row[j]];
    wf_parallel(call, names.count, 1, fill_column, job);
    for (size_t j = 0; j < names.count; j++) {
        WfTexts areas = job->gaps[j];
        if (areas.count && isnan(job->filling[j]))
            return wf_fail(call, "there is no value to fill '%s' with; leave it out",
                           names.item[j]);
        if (areas.count)
            wf_note(call, "filled '%s' with %s in %s: %s", names.item[j],
                    wf_number_text(call, job->filling[j]), wf_counted(call, areas.count, "area"),
                    wf_list(call, areas, IDS_NAMED));
    }
    *results =
        (Staged){job->filled,
                 model_of_step(call, wf_settings(call, WF_SETTINGS({"fitted", .value = fitted})))};
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Job job = {call, a->data, WF_NEW(call, WfTexts, a->data->width), a->policy};
    wf_parallel(call, a->data->width, 1, find_gaps, &job);
    if (a->fitted || a->policy >= MEAN)
        return fill(call, a, &job, results);
    if (a->policy == DROP_VARIABLES)
        return drop_variables(call, a->data, job.gaps, results);
    const WfTable *data = a->policy == DROP_AREAS ? drop_areas(call, a->data, job.gaps) : a->data;
    *(Staged *)results = (Staged){data, model_of_step(call, wf_settings(call, NULL))};
    for (size_t j = 0; a->policy == STOP && j < data->width; j++)
        if (job.gaps[j].count)
            return wf_table_numbers(call, data, data->columns[j].name) != NULL;
    return !wf_failed(call);
}

const WfOp table_missing = {
    .name = "table.missing",
    .revision = 1,
    .summary =
        "Deals with missing numbers: stops, drops their areas or variables, or fills them in.",
    .example = "complete: {use: table.missing, data: census, policy: median}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The table."),
        WF_PARAM(Args, policy,
                 "What to do. The mean and median are the variable's, over the areas that have it.",
                 WF_CHOICES("stop", "drop_areas", "drop_variables", "mean", "median", "zero")),
        WF_PORT(Args, fitted,
                "One row a variable, with the column 'filling', to use whatever the policy.",
                WF_OPTIONAL)),
    STAGED_RESULTS("The table, with no number missing."),
    .run = run,
};
