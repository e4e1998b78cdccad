#include <string.h>

#include "common.h"

enum { LOWEST, TOP_DOWN, VARIABLES_NAMED = 10 };

typedef struct {
    const WfValue *data;
    const WfTable *legend, *centres, *range;
    int rule;
} Args;

typedef struct {
    const WfClasses *classes;
    const WfTable *table, *outside;
} Results;

typedef struct {
    const WfMatrix *centres;
    const uint32_t *parent;
} Tier;

typedef struct {
    const WfMatrix *data;
    WfClasses *classes;
    Tier *tiers; /* for each level */
    int rule;
} Job;

static bool has_columns_of(const WfMatrix *matrix, const WfTable *centres)
{
    bool same = matrix->width == centres->width;
    for (size_t j = 0; same && j < matrix->width; j++)
        same = strcmp(matrix->columns[j].name, centres->columns[j].name) == 0;
    return same;
}

/* The columns of the centres, by name. */
static const WfMatrix *variables_of(WfCall *call, const void *value, const WfTable *centres)
{
    if (wf_type(value) == WF_MATRIX && has_columns_of(value, centres))
        return value;
    const WfTable *data = wf_convert(call, value, WF_TABLE);
    WfTable *chosen = wf_table_new(call, data->keys);
    for (const WfColumn *c = centres->columns; c < centres->columns + centres->width; c++) {
        if (!wf_table_numbers(call, data, c->name))
            return NULL;
        wf_table_add_from(chosen, data, wf_table_find(data, c->name), NULL);
    }
    return wf_convert(call, chosen, WF_MATRIX);
}

/* Adds the level that these rows of the legend describe. */
static bool add_tier(WfCall *call, const Args *a, Job *job, const uint32_t *rows, size_t count)
{
    const char *const *code = wf_table_text(call, a->legend, "class");
    const char *const *name = wf_table_text(call, a->legend, "name");
    const char *const *parent = wf_table_text(call, a->legend, "parent");
    const uint32_t *centre =
        wf_keys_require(call, a->legend->keys, a->centres->keys, "the centres");
    const WfMatrix *all = variables_of(call, a->centres, a->centres);
    if (wf_failed(call))
        return false;
    size_t depth = job->classes->depth;
    WfLevel *level =
        wf_classes_add_level(job->classes, wf_table_text(call, a->legend, "level")[*rows], count);
    WfMatrix *centres = wf_matrix_new(call, wf_keys_numbered(call, NULL, count), all->width, NULL);
    const char **above = WF_NEW(call, const char *, count);
    for (size_t c = 0; c < count; c++) {
        if (!level->name || !code[rows[c]] || (depth && !parent[rows[c]]))
            return wf_fail(call, "the legend's '%s' lacks its level, class or parent",
                           a->legend->keys->id[rows[c]]);
        level->code[c] = wf_text(job->classes, code[rows[c]]);
        level->name_of[c] = wf_text(job->classes, name[rows[c]]);
        above[c] = parent[rows[c]];
        memcpy(wf_row(centres, c), wf_row(all, centre[rows[c]]), all->width * sizeof(double));
    }
    job->tiers[depth].centres = centres;
    if (depth)
        job->tiers[depth].parent = wf_keys_require(
            call, wf_keys_new(call, NULL, count, above),
            wf_keys_new(call, NULL, level[-1].count, level[-1].code), "the level above");
    return !wf_failed(call) && wf_keys_sorted(call, NULL, count, level->code, NULL);
}

static bool read_legend(WfCall *call, const Args *a, Job *job)
{
    const char *const *level = wf_table_text(call, a->legend, "level");
    const uint32_t *rows = a->legend->keys->order;
    for (size_t begin = 0, end = 0; level && begin < a->legend->rows; begin = end) {
        do
            end++;
        while (end < a->legend->rows && level[rows[begin]] && level[rows[end]] &&
               strcmp(level[rows[begin]], level[rows[end]]) == 0);
        if (!add_tier(call, a, job, rows + begin, end - begin))
            return false;
    }
    return job->classes->depth > 0 || wf_fail(call, "the legend lists no classes");
}

static bool assign(WfCall *call, const Job *job)
{
    const WfLevel *levels = job->classes->levels;
    size_t last = job->classes->depth - 1, first = job->rule == TOP_DOWN ? 0 : last;
    for (size_t l = first; l <= last; l++) {
        Choice choice = l > first ? (Choice){job->tiers[l].parent, levels[l - 1].of} : (Choice){0};
        if (!find_nearest(call, job->data, job->tiers[l].centres, choice, (Nearest){levels[l].of}))
            return false;
    }
    for (size_t l = first; l > 0; l--)
        for (size_t i = 0; i < job->data->rows; i++)
            levels[l - 1].of[i] = job->tiers[l].parent[levels[l].of[i]];
    return true;
}

/* Adds to each column's counts, and returns the number of areas with any value outside. */
WF_VECTORISED static size_t tally_outside(const WfMatrix *data, const double *restrict min,
                                          const double *restrict max, size_t *restrict below,
                                          size_t *restrict above)
{
    size_t areas = 0, width = data->width;
    for (size_t i = 0; i < data->rows; i++) {
        const double *x = wf_row(data, i);
        size_t strays = 0;
        for (size_t j = 0; j < width; j++) {
            size_t low = x[j]<min[j], high = x[j]> max[j];
            below[j] += low;
            above[j] += high;
            strays += low + high;
        }
        areas += strays > 0;
    }
    return areas;
}

static const WfTable *count_outside(WfCall *call, const WfMatrix *data, const WfTable *range)
{
    WfTexts names = wf_column_names(call, data->columns, data->width), variables = {0};
    const WfKeys *keys = wf_keys_new(call, "variable", names.count, names.item);
    const uint32_t *rows = wf_keys_require(call, keys, range->keys, "the range");
    const double *min = wf_table_numbers(call, range, "min"),
                 *max = wf_table_numbers(call, range, "max");
    if (!rows || !min || !max)
        return NULL;
    size_t width = data->width, *outside = WF_NEW(call, size_t, 2 * width), values = 0;
    double *limits = WF_NEW(call, double, 2 * width);
    for (size_t j = 0; j < width; j++) {
        limits[j] = min[rows[j]];
        limits[width + j] = max[rows[j]];
    }
    size_t areas = tally_outside(data, limits, limits + width, outside, outside + width);

    WfTable *table = wf_table_new(call, keys);
    double *below = wf_table_add_numbers(table, "below", WF_STATISTIC);
    double *above = wf_table_add_numbers(table, "above", WF_STATISTIC);
    for (size_t j = 0; j < width; j++) {
        below[j] = (double)outside[j];
        above[j] = (double)outside[width + j];
        size_t count = outside[j] + outside[width + j];
        values += count;
        if (count)
            wf_texts_add(call, &variables,
                         wf_format(call, "%s (%s)", names.item[j], wf_count(call, count)));
    }
    if (values)
        wf_note(call, "outside the fitted range: %s in %s, of %s",
                wf_counted(call, values, "value"), wf_counted(call, areas, "area"),
                wf_list(call, variables, VARIABLES_NAMED));
    return table;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfMatrix *data = variables_of(call, a->data, a->centres);
    if (!data)
        return false;
    Job job = {data, wf_classes_new(call, data->keys), WF_NEW(call, Tier, a->legend->rows),
               a->rule};
    if (!read_legend(call, a, &job) || !assign(call, &job))
        return false;
    const WfMatrix *lowest = job.tiers[job.classes->depth - 1].centres;
    *(Results *)results = (Results){job.classes, table_by_area(call, job.data, job.classes, lowest),
                                    a->range ? count_outside(call, data, a->range) : NULL};
    return !wf_failed(call);
}

const WfOp classes_assign = {
    .name = "classes.assign",
    .revision = 2,
    .summary = "Puts each area in the class with the nearest centre; the last stage of a model.",
    .details = "Variables are matched by name. classes.model makes the tables.",
    .example =
        "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
        "saved: {use: classes.model, data: scaled, classes: types}\n"
        "again: {use: classes.assign, data: scaled, legend: saved.legend, centres: saved.centres}",
    WF_ARGS(
        Args,
        WF_PORT(Args, data, "The variables, standardised as the centres' were.",
                WF_ACCEPTS(WF_TABLE | WF_MATRIX)),
        WF_PORT(Args, legend, "For each centre: level, class, name and parent, coarsest first."),
        WF_PORT(Args, centres, "One row a centre, one column a variable."),
        WF_PORT(Args, range, "Each variable's fitted min and max.", WF_OPTIONAL), RULE_KEY(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, classes, "The class of each area."),
               WF_RESULT(Results, table, "The same, with distances to the own and second centre."),
               WF_RESULT(Results, outside, "For each variable, the values outside its range.",
                         WF_OPTIONAL)),
    .run = run,
};
