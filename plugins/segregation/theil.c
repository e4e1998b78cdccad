#include "geography.h"
#include "groups.h"

typedef struct {
    const WfTable *data;
    WfTexts groups;
    const WfClasses *hierarchy;
} Args;

typedef struct {
    const WfTable *levels;
} Results;

static const double *sum_by_place(WfCall *call, size_t areas, const Level *level, Group group)
{
    double *sums = WF_NEW(call, double, level->count);
    for (size_t i = 0; i < areas; i++)
        sums[level->of[i]] += group.count[i];
    return sums;
}

typedef struct {
    WfCall *call;
    size_t areas;
    const Level *level;
    Groups groups;
    Group total;
    const double *people; /* in each place */
    double *part;         /* for each group */
} Job;

static void inform(void *context, WfRange range)
{
    const Job *job = context;
    Group group = job->groups.item[range.begin];
    const double *members = sum_by_place(job->call, job->areas, job->level, group);
    double sum = 0;
    for (size_t j = 0; j < job->level->count; j++)
        if (members[j] > 0)
            sum += members[j] * log(members[j] * job->total.sum / (job->people[j] * group.sum));
    job->part[range.begin] = sum;
    wf_release(job->call, members);
}

/* The mutual information of group and place, times the number of people. */
static double information(WfCall *call, size_t areas, const Level *level, Groups groups,
                          Group total)
{
    Job job = {call,
               areas,
               level,
               groups,
               total,
               sum_by_place(call, areas, level, total),
               WF_NEW(call, double, groups.count)};
    wf_parallel(call, groups.count, 1, inform, &job);
    double sum = 0;
    for (size_t g = 0; g < groups.count; g++)
        sum += job.part[g];
    return sum;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Groups groups;
    Group total;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    if (!geography || !read_groups(call, a->data, a->groups, &groups) ||
        !read_total(call, a->data, NULL, groups, &total))
        return false;
    double entropy = 0;
    for (const Group *group = groups.item; group < groups.item + groups.count; group++)
        entropy += group->sum * log(total.sum / group->sum);

    WfTable *table = level_table(call, geography);
    double *between = wf_table_add_numbers(table, "between", WF_STATISTIC),
           *within = wf_table_add_numbers(table, "within", WF_STATISTIC),
           *own = wf_table_add_numbers(table, "own", WF_STATISTIC),
           *percent = wf_table_add_numbers(table, "percent", WF_STATISTIC);
    for (size_t l = 0; l < geography->depth; l++)
        between[l] =
            information(call, geography->areas, &geography->level[l], groups, total) / entropy;
    for (size_t l = 0; l < geography->depth; l++) {
        within[l] = between[0] - between[l];
        own[l] = between[l] - (l + 1 < geography->depth ? between[l + 1] : 0);
        percent[l] = 100 * own[l] / between[0];
    }
    wf_finding(call, "Theil's H for %s is %.3f.", wf_counted(call, groups.count, "group"),
               between[0]);
    ((Results *)results)->levels = table;
    return true;
}

const WfOp segregation_theil = {
    .name = "segregation.theil",
    .revision = 1,
    .summary = "Theil's multigroup H, split between and within the places of each level.",
    .details = "between is H with a level's places as the units, so Base's is H itself, and within "
               "is the rest. own is what the level adds to the next coarser; these add up to H.",
    .formula = "H = 1 - sum t_i E_i / (T E), with t the people and E the entropy of the groups",
    .citation = "Reardon and Firebaugh (2002), Measures of multigroup segregation",
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "ages: {use: segregation.theil, data: census, groups: [age_*], hierarchy: nested}",
    WF_ARGS(Args, WF_PORT(Args, data, "Counts, one row an area."),
            WF_PARAM(Args, groups, "The columns of groups that do not overlap; names or patterns."),
            WF_PORT(Args, hierarchy, "The places that the areas lie in.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, levels, "One row a level, from Base to the coarsest.")),
    .run = run,
};
