#include <wardflow/plugin.h>

enum { ROWS_AT_ONCE = 512 };

typedef struct {
    const WfTable *data;
} Data;

typedef struct {
    WfCall *call;
    const WfTable *groups;
    double *entropy, *evenness, *simpson;
} Job;

/* An empty area's shares are 0 / 0, which makes all three of its measures missing. */
WF_VECTORISED static void measure(void *context, WfRange rows)
{
    const Job *job = context;
    const WfColumn *groups = job->groups->columns;
    size_t count = rows.end - rows.begin, width = job->groups->width, negative = 0;
    double total[ROWS_AT_ONCE] = {0}, entropy[ROWS_AT_ONCE] = {0}, squares[ROWS_AT_ONCE] = {0};
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0; i < count; i++) {
            double x = groups[j].numbers[rows.begin + i];
            total[i] += x;
            negative += x < 0;
        }
    for (size_t i = rows.begin; negative && i < rows.end; i++)
        for (size_t j = 0; j < width; j++)
            if (groups[j].numbers[i] < 0) {
                wf_fail(job->call, "counts must not be negative, but '%s' of area '%s' is",
                        groups[j].name, job->groups->keys->id[i]);
                return;
            }
    for (size_t j = 0; j < width; j++) {
        double p[ROWS_AT_ONCE], positive[ROWS_AT_ONCE]; /* 0 ln 0 is 0, as is 0 times any ln */
        for (size_t i = 0; i < count; i++) {
            p[i] = groups[j].numbers[rows.begin + i] / total[i];
            positive[i] = p[i] == 0 ? 0.5 : p[i];
            squares[i] += p[i] * p[i];
        }
        for (size_t i = 0; i < count; i++)
            entropy[i] -= p[i] * log(positive[i]);
    }
    double most = log((double)width);
    for (size_t i = 0; i < count; i++) {
        job->entropy[rows.begin + i] = entropy[i];
        job->evenness[rows.begin + i] = entropy[i] / most;
        job->simpson[rows.begin + i] = 1 - squares[i];
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    Job job = {call, wf_table_variables(call, ((const Data *)args)->data)};
    if (!job.groups)
        return false;
    if (job.groups->width < 2)
        return wf_fail(call, "diversity needs at least two groups");
    WfTable *table = wf_table_new(call, job.groups->keys);
    job.entropy = wf_table_add_numbers(table, "entropy", WF_PLAIN);
    job.evenness = wf_table_add_numbers(table, "evenness", WF_PLAIN);
    job.simpson = wf_table_add_numbers(table, "simpson", WF_PLAIN);
    if (!wf_parallel(call, table->rows, ROWS_AT_ONCE, measure, &job))
        return false;
    size_t empty = 0;
    for (size_t i = 0; i < table->rows; i++)
        empty += isnan(job.simpson[i]) != 0;
    if (empty)
        wf_note(call, "%zu of %zu areas are empty, and have no value", empty, table->rows);
    ((Data *)results)->data = table;
    return true;
}

const WfOp table_diversity = {
    .name = "table.diversity",
    .revision = 1,
    .summary = "How evenly each area is divided among groups.",
    .details = "Each number column is a group. An area with nobody in it has no value.",
    .formula = "with p the groups' shares: entropy = -sum p ln p; evenness = entropy / ln(groups); "
               "simpson = 1 - sum p^2",
    .example = "tenure: {use: table.select, data: census, columns: [owned, \"*_rented\"]}\n"
               "mix: {use: table.diversity, data: tenure}",
    WF_ARGS(Data, WF_PORT(Data, data, "Counts of groups that do not overlap.")),
    WF_RESULTS(Data, WF_RESULT(Data, data, "The columns entropy, evenness and simpson.")),
    .run = run,
};
