#include "groups.h"

typedef struct {
    const WfTable *data;
    WfTexts groups;
    const char *total;
} Args;

typedef struct {
    const WfTable *dissimilarity, *interaction;
} Results;

enum { MOST_PARTS = 16 }; /* of the areas, each with sums of its own */

typedef struct {
    double dissimilarity, interaction;
} Pair;

typedef struct {
    Groups groups;
    Group total;
    Pair *pairs; /* by part, row, and column up to the row */
} Job;

static Group from_area(Group group, size_t first)
{
    return (Group){group.name, group.count + first, group.sum};
}

static void compare_part(void *context, WfRange part)
{
    const Job *job = context;
    size_t count = job->groups.count;
    double weight[SLICE];
    for (size_t first = part.begin; first < part.end; first += SLICE) {
        size_t areas = wf_min(SLICE, part.end - first);
        Pair *pair = job->pairs + part.chunk * (count * (count + 1) / 2);
        for (size_t row = 0; row < count; row++) {
            Group y = from_area(job->groups.item[row], first);
            exposure_weights(areas, y, from_area(job->total, first), weight);
            for (size_t column = 0; column <= row; column++, pair++) {
                Group x = from_area(job->groups.item[column], first);
                pair->dissimilarity += dissimilarity(areas, y, x);
                pair->interaction += dot(weight, x.count, areas);
            }
        }
    }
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
    Job job = {0};
    if (!read_groups(call, a->data, a->groups, &job.groups) ||
        !read_total(call, a->data, a->total, job.groups, &job.total))
        return false;
    const Group *group = job.groups.item;
    size_t n = a->data->rows, count = job.groups.count, pairs = count * (count + 1) / 2;
    /* No fewer areas in a part than groups, so the sums take no more room than the counts. */
    size_t part_size = wf_max(wf_chunks(n, MOST_PARTS), count), parts = wf_chunks(n, part_size);
    job.pairs = WF_NEW(call, Pair, parts * pairs);
    if (!wf_parallel(call, n, part_size, compare_part, &job))
        return false;

    double **apart, **meeting; /* by column, then row */
    *(Results *)results =
        (Results){square_table(call, job.groups, &apart), square_table(call, job.groups, &meeting)};
    for (size_t row = 0, p = 0; row < count; row++)
        for (size_t column = 0; column <= row; column++, p++) {
            Pair sum = {0};
            for (size_t part = 0; part < parts; part++) {
                sum.dissimilarity += job.pairs[part * pairs + p].dissimilarity;
                sum.interaction += job.pairs[part * pairs + p].interaction;
            }
            apart[row][column] = apart[column][row] = fmin(sum.dissimilarity, 1);
            meeting[row][column] = sum.interaction * group[row].sum / group[column].sum;
            meeting[column][row] = sum.interaction;
        }
    return true;
}

const WfOp segregation_pairs = {
    .name = "segregation.pairs",
    .revision = 2,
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
