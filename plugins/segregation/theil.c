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

enum { TABULATED = 1024 };

static constexpr double ROUNDING = 1e-13;

typedef struct {
    WfCall *call;
    const Geography *geography;
    Groups groups;
    Group total;
    double table[TABULATED]; /* of m log m, since most counts are small whole numbers */
    double *sums;            /* of m log m over places: by level, then group, with the total last */
} Job;

static inline double m_log_m(const Job *job, double m)
{
    int whole = m < TABULATED ? (int)m : 0;
    return whole == m ? job->table[whole] : m * log(m);
}

/* By halves, which keeps the rounding small however many the places are. */
static double sum_m_log_m(const Job *job, const double *m, size_t count)
{
    if (count > 128)
        return sum_m_log_m(job, m, count / 2) + sum_m_log_m(job, m + count / 2, count - count / 2);
    double even = count % 2 ? m_log_m(job, m[count - 1]) : 0, odd = 0;
    for (size_t j = 0; j + 1 < count; j += 2) {
        even += m_log_m(job, m[j]);
        odd += m_log_m(job, m[j + 1]);
    }
    return even + odd;
}

static void sum_levels(void *context, WfRange range)
{
    const Job *job = context;
    size_t g = range.begin, count = job->groups.count;
    const double *members = g < count ? job->groups.item[g].count : job->total.count;
    const void *scratch = wf_alloc(job->call, 1, 1);
    for (size_t l = 0; l < job->geography->depth; l++) {
        const Level *level = &job->geography->level[l];
        if (l > 0) {
            double *sums = WF_NEW(scratch, double, level->count);
            for (size_t j = 0; j < level[-1].count; j++)
                sums[level[-1].parent[j]] += members[j];
            members = sums;
        }
        job->sums[l * (count + 1) + g] = sum_m_log_m(job, members, level->count);
    }
    wf_release(job->call, scratch);
}

/* How much of the entropy a level's places account for. Rounding alone accounts for none. */
static double explained(const Job *job, size_t level, double entropy)
{
    const double *sums = job->sums + level * (job->groups.count + 1);
    double of_totals = sums[job->groups.count], information = entropy - of_totals;
    for (size_t g = 0; g < job->groups.count; g++)
        information += sums[g];
    return information > ROUNDING * (entropy + fabs(of_totals)) ? fmin(information / entropy, 1)
                                                                : 0;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    Job job = {call, geography};
    if (!geography || !read_groups(call, a->data, a->groups, &job.groups) ||
        !read_total(call, a->data, NULL, job.groups, &job.total))
        return false;
    Groups groups = job.groups;
    double entropy = 0; /* times the number of people */
    for (const Group *group = groups.item; group < groups.item + groups.count; group++)
        entropy += group->sum * log(job.total.sum / group->sum);
    for (int m = 1; m < TABULATED; m++)
        job.table[m] = m * log(m);
    job.sums = WF_NEW(call, double, geography->depth *(groups.count + 1));
    if (!wf_parallel(call, groups.count + 1, 1, sum_levels, &job))
        return false;

    WfTable *table = level_table(call, geography);
    double *between = wf_table_add_numbers(table, "between", WF_STATISTIC),
           *within = wf_table_add_numbers(table, "within", WF_STATISTIC),
           *own = wf_table_add_numbers(table, "own", WF_STATISTIC),
           *percent = wf_table_add_numbers(table, "percent", WF_STATISTIC);
    for (size_t l = 0; l < geography->depth; l++)
        between[l] = explained(&job, l, entropy);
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
    .revision = 2,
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
