#include "groups.h"

typedef struct {
    const WfTable *data;
    WfTexts groups;
    const char *total;
} Args;

typedef struct {
    const WfTable *dissimilarity, *interaction;
} Results;

typedef struct {
    WfCall *call;
    size_t areas;
    Groups groups;
    Group total;
    double **dissimilarity, **interaction; /* by column, then row */
} Job;

static void compare_with_earlier(void *context, WfRange range)
{
    const Job *job = context;
    size_t row = range.begin;
    Group y = job->groups.item[row];
    const double *weight = exposure_weights(job->call, job->areas, y, job->total);
    for (size_t column = 0; column <= row; column++) {
        Group x = job->groups.item[column];
        job->dissimilarity[row][column] = job->dissimilarity[column][row] =
            dissimilarity(job->areas, y, x);
        double meeting = dot(weight, x.count, job->areas);
        job->interaction[row][column] = meeting * y.sum / x.sum;
        job->interaction[column][row] = meeting;
    }
    wf_release(job->call, weight);
}

static const WfTable *square_table(WfCall *call, Groups groups, double ***columns)
{
    const char **names = WF_NEW(call, const char *, groups.count);
    for (size_t g = 0; g < groups.count; g++)
        names[g] = groups.item[g].name;
    WfTable *table = wf_table_new(call, wf_keys_new(call, "group", groups.count, names));
    *columns = WF_NEW(call, double *, groups.count);
    for (size_t g = 0; g < groups.count; g++)
        (*columns)[g] = wf_table_add_numbers(table, names[g], WF_STATISTIC);
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Job job = {.call = call, .areas = a->data->rows};
    if (!read_groups(call, a->data, a->groups, &job.groups) ||
        !read_total(call, a->data, a->total, job.groups, &job.total))
        return false;
    *(Results *)results = (Results){square_table(call, job.groups, &job.dissimilarity),
                                    square_table(call, job.groups, &job.interaction)};
    return wf_parallel(call, job.groups.count, 1, compare_with_earlier, &job);
}

const WfOp segregation_pairs = {
    .name = "segregation.pairs",
    .revision = 1,
    .summary = "Dissimilarity and interaction for every pair of groups.",
    .formula = "interaction of row y with column x = sum (y / sum y) (x / total)",
    .example = "tenures: {use: segregation.pairs, data: census, groups: [owned, '*_rented']}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "Counts, one row an area."),
        WF_PARAM(Args, groups, "The groups' columns, as names or patterns."),
        WF_PARAM(Args, total, "The column of everyone. By default, the groups' sum.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, dissimilarity, "A row and a column for each group."),
               WF_RESULT(Results, interaction, "The same; its diagonal is isolation.")),
    .run = run,
};
