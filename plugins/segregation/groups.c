#include "groups.h"

#include <string.h>

enum { LANES = 16 };
static constexpr double FEWEST_PEOPLE = 1e-12;
static constexpr double MOST_PEOPLE = 1e12;

/* Sums are kept in lanes, which vector instructions can fill without changing the answer. */
static double add_lanes(const double lane[LANES])
{
    double sum = 0;
    for (size_t k = 0; k < LANES; k++)
        sum += lane[k];
    return sum;
}

/* NaN if a count is negative. */
WF_VECTORISED static double sum_of_counts(const double *count, size_t areas)
{
    double lane[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= areas; i += LANES)
#pragma GCC unroll 1
        for (size_t k = 0; k < LANES; k++)
            lane[k] += count[i + k] < 0 ? NAN : count[i + k];
    for (; i < areas; i++)
        lane[0] += count[i] < 0 ? NAN : count[i];
    return add_lanes(lane);
}

static bool read_group(WfCall *call, const WfTable *data, const char *name, Group *group)
{
    const double *count = wf_table_numbers(call, data, name);
    double sum = count ? sum_of_counts(count, data->rows) : 0;
    for (size_t i = 0; count && isnan(sum) && i < data->rows; i++)
        if (count[i] < 0)
            return wf_fail(call, "area '%s' has %g for '%s'; a count cannot be negative",
                           data->keys->id[i], count[i], name);
    if (count && sum < FEWEST_PEOPLE)
        wf_fail(call, "the group '%s' has no members in these areas; choose another", name);
    if (sum > MOST_PEOPLE)
        wf_fail(call, "'%s' adds up to %g, and the limit is %g; is it a column of counts?", name,
                sum, MOST_PEOPLE);
    *group = (Group){name, count, sum};
    return count && !wf_failed(call);
}

typedef struct {
    WfCall *call;
    const WfTable *chosen;
    Group *groups;
} Reading;

static void read_column(void *context, WfRange column)
{
    const Reading *r = context;
    read_group(r->call, r->chosen, r->chosen->columns[column.begin].name, &r->groups[column.begin]);
}

bool read_groups(WfCall *call, const WfTable *data, WfTexts patterns, Groups *groups)
{
    const WfSetting *choice = WF_SETTINGS({"data", .value = data}, {"columns", .items = patterns});
    const WfTable *chosen = wf_result(wf_invoke(call, "table.select", choice), "data");
    if (!chosen)
        return false;
    *groups = (Groups){chosen->width, WF_NEW(call, Group, chosen->width)};
    if (!wf_parallel(call, groups->count, 1, read_column, &(Reading){call, chosen, groups->item}))
        return false;
    return groups->count > 1 ||
           wf_fail(call, "'%s' is the only group; name at least two", chosen->columns[0].name);
}

typedef struct {
    Groups groups;
    double *added;
} Adding;

WF_VECTORISED static void add_groups(void *context, WfRange areas)
{
    const Adding *a = context;
    for (const Group *group = a->groups.item; group < a->groups.item + a->groups.count; group++)
        for (size_t i = areas.begin; i < areas.end; i++)
            a->added[i] += group->count[i];
}

static bool check_within(WfCall *call, const WfKeys *areas, Group group, Group total)
{
    for (size_t i = 0; i < areas->count; i++)
        if (group.count[i] > total.count[i])
            return wf_fail(call,
                           "area '%s' has %g for '%s' but only %g for '%s'; use the total of "
                           "the group's own table",
                           areas->id[i], group.count[i], group.name, total.count[i], total.name);
    return true;
}

/* A column that is the sum of all the others, in every area, would count everyone twice. */
static bool check_no_total(WfCall *call, size_t areas, Groups groups, Group added)
{
    for (size_t g = 0; groups.count > 2 && g < groups.count; g++) {
        const Group *group = &groups.item[g];
        size_t i = 0;
        while (i < areas && fabs(2 * group->count[i] - added.count[i]) <= 1e-9 * added.count[i])
            i++;
        if (i == areas)
            return wf_fail(
                call,
                "'%s' is the sum of the other groups in every area; leave it out of the groups",
                group->name);
    }
    return true;
}

bool read_total(WfCall *call, const WfTable *data, const char *name, Groups groups, Group *total)
{
    if (name) {
        bool sound = read_group(call, data, name, total);
        for (size_t g = 0; sound && g < groups.count; g++)
            sound = check_within(call, data->keys, groups.item[g], *total);
        return sound;
    }
    Adding adding = {groups, WF_NEW(call, double, data->rows)};
    *total = (Group){NULL, adding.added, 0};
    for (size_t g = 0; g < groups.count; g++)
        total->sum += groups.item[g].sum;
    return wf_parallel(call, data->rows, SLICE, add_groups, &adding) &&
           check_no_total(call, data->rows, groups, *total);
}

/* e times both sums. It is exact for whole numbers, so equal shares differ by exactly 0. */
static inline double cross_difference(Group y, Group x, size_t area)
{
    return y.count[area] * x.sum - x.count[area] * y.sum;
}

WF_VECTORISED static double absolute_differences(size_t areas, Group y, Group x)
{
    double lane[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= areas; i += LANES)
#pragma GCC unroll 4
        for (size_t k = 0; k < LANES; k++)
            lane[k] += fabs(cross_difference(y, x, i + k));
    for (; i < areas; i++)
        lane[0] += fabs(cross_difference(y, x, i));
    return add_lanes(lane);
}

double dissimilarity(size_t areas, Group y, Group x)
{
    return absolute_differences(areas, y, x) / (2 * y.sum * x.sum);
}

WF_VECTORISED static double sum_of_products(const double *a, const double *b, size_t count)
{
    double lane[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t k = 0; k < LANES; k++)
            lane[k] += a[i + k] * b[i + k];
    for (; i < count; i++)
        lane[0] += a[i] * b[i];
    return add_lanes(lane);
}

/* Apart, because the compiler exports a vectorised function that is not static. */
double dot(const double *a, const double *b, size_t count)
{
    return sum_of_products(a, b, count);
}

void exposure_weights(size_t areas, Group y, Group total, double *weight)
{
    /* Where there is nobody y is 0 too, so any divisor will do. */
    for (size_t i = 0; i < areas; i++)
        weight[i] = y.count[i] / (y.sum * (total.count[i] + (total.count[i] == 0)));
}

bool read_shares(WfCall *call, const WfTable *data, const char *y, const char *x, Shares *shares)
{
    if (!read_group(call, data, y, &shares->y) || !read_group(call, data, x, &shares->x))
        return false;
    double *difference = WF_NEW(call, double, data->rows), squares = 0;
    for (size_t i = 0; i < data->rows; i++) {
        difference[i] = cross_difference(shares->y, shares->x, i) / (shares->y.sum * shares->x.sum);
        squares += difference[i] * difference[i];
    }
    shares->areas = data->rows;
    shares->difference = difference;
    shares->dissimilarity = dissimilarity(data->rows, shares->y, shares->x);
    shares->scale = sqrt(squares / (double)data->rows);
    return strcmp(y, x) != 0 || wf_fail(call, "y and x are both '%s'; name two groups", y);
}

WfTable *plain_table(WfCall *call, size_t rows)
{
    return wf_table_new(call, wf_keys_numbered(call, NULL, rows));
}

void add_statistic(WfTable *one_row, const char *name, double value)
{
    *wf_table_add_numbers(one_row, name, WF_STATISTIC) = value;
}
