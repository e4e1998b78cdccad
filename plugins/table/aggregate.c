#include <glib.h>

#include "common.h"

enum { COUNTS, SUM, MEAN };

typedef struct {
    const WfTable *data, *lookup;
    WfTexts by, keep;
    int method, unmatched;
} Args;

typedef struct {
    const WfTable *data;
} Results;

typedef struct {
    const WfTable *data;
    WfTable *groups;
    uint32_t *of;    /* for each area: its group, or WF_NO_ROW */
    uint32_t *first; /* for each group: one of its areas */
    double *size;
    bool mean;
    size_t summed_from; /* the first column to add up */
    double *sums;
    bool *whole; /* for each such column */
} Job;

/* Each area's label: the values of its `by` columns joined, or NULL if one is blank. */
static const char **labels_of(WfCall *call, const WfTable *source, WfTexts by)
{
    const char **labels = WF_NEW(call, const char *, source->rows);
    for (size_t b = 0; b < by.count; b++) {
        const char *const *cells = wf_table_text(call, source, by.item[b]);
        if (!cells)
            return NULL;
        for (size_t i = 0; i < source->rows; i++)
            labels[i] = b == 0                  ? cells[i]
                        : labels[i] && cells[i] ? wf_format(call, "%s / %s", labels[i], cells[i])
                                                : NULL;
    }
    return labels;
}

/* Groups are written in the order in which the input first names them. */
static bool find_groups(WfCall *call, const Args *a, const char **labels, Job *job)
{
    const WfKeys *areas = job->data->keys;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    WfTexts names = {0}, blank = {0};
    job->of = WF_NEW(call, uint32_t, areas->count);
    for (const uint32_t *i = areas->order; i < areas->order + areas->count; i++) {
        size_t after = labels[*i] ? GPOINTER_TO_SIZE(g_hash_table_lookup(seen, labels[*i])) : 0;
        if (!labels[*i]) {
            wf_texts_add(call, &blank, areas->id[*i]);
        } else if (!after) {
            wf_texts_add(call, &names, labels[*i]);
            g_hash_table_insert(seen, (void *)labels[*i], GSIZE_TO_POINTER(after = names.count));
        }
        job->of[*i] = (uint32_t)after - 1;
    }
    const char *which = wf_format(call, "%s with no %s: %s", wf_counted(call, blank.count, "area"),
                                  wf_list(call, a->by, SIZE_MAX), wf_list(call, blank, IDS_NAMED));
    if (blank.count && (a->unmatched == STOP || names.count == 0)) {
        wf_fail(call, "%s; %s", which,
                names.count ? "set unmatched to drop to go on without them"
                            : "choose another column");
        return false;
    }
    if (blank.count)
        wf_note(call, "dropped %s", which);
    const WfKeys *keys = wf_keys_sorted(call, a->by.count == 1 ? a->by.item[0] : "group",
                                        names.count, names.item, NULL);
    job->groups = wf_table_new(call, keys);
    job->first = WF_NEW(call, uint32_t, keys->count);
    job->size = WF_NEW(call, double, keys->count);
    for (uint32_t i = 0; i < areas->count; i++) {
        uint32_t group = job->of[i] = labels[i] ? keys->order[job->of[i]] : WF_NO_ROW;
        if (labels[i] && job->size[group]++ == 0)
            job->first[group] = i;
    }
    return true;
}

/* A group in which the column takes two values, or NULL. */
static const char *group_split_by(const Job *job, const WfColumn *c)
{
    for (size_t i = 0; i < job->data->rows; i++)
        if (job->of[i] != WF_NO_ROW && !same_cell(c, i, c, job->first[job->of[i]]))
            return job->groups->keys->id[job->of[i]];
    return NULL;
}

static bool is_label(const Args *a, const WfColumn *column)
{
    return column->text || wf_texts_find(a->keep, column->name) >= 0 ||
           wf_texts_find(a->by, column->name) >= 0;
}

/* Carries over the labels that have one value in each group, such as coarser geographies. */
static bool carry_labels(WfCall *call, const Args *a, const WfTable *source, const Job *job)
{
    WfTexts varying = {0};
    for (const WfColumn *c = source->columns; c < source->columns + source->width; c++) {
        bool clashes = source != job->data && wf_table_find(job->data, c->name);
        if (!is_label(a, c) || clashes || g_strcmp0(c->name, job->groups->keys->name) == 0)
            continue;
        const char *split = group_split_by(job, c);
        if (split && wf_texts_find(a->keep, c->name) >= 0)
            return wf_fail(call, "'%s' has more than one '%s', so that cannot be kept", split,
                           c->name);
        if (split && wf_texts_find(a->by, c->name) >= 0)
            return wf_fail(
                call, "two groups would be named '%s'; take the ' / ' out of their labels", split);
        if (!split)
            wf_table_add_from(job->groups, source, c, job->first);
        else if (source == job->data)
            wf_texts_add(call, &varying, c->name);
    }
    if (varying.count)
        wf_note(call, "left out text that varies within groups: %s",
                wf_list(call, varying, SIZE_MAX));
    return true;
}

/* Replaces a column of areas by its sums. */
static void add_up(void *context, WfRange range)
{
    const Job *job = context;
    WfColumn *column = &job->groups->columns[job->summed_from + range.begin];
    double *sum = job->sums + range.begin * job->groups->rows;
    bool whole = true;
    for (size_t first = 0, rows = job->data->rows; first < rows; first += CELLS_AT_ONCE) {
        size_t end = wf_min(first + CELLS_AT_ONCE, rows);
        for (size_t i = first; i < end; i++)
            if (job->of[i] != WF_NO_ROW)
                sum[job->of[i]] += column->numbers[i];
        whole = whole && is_whole(column->numbers + first, end - first);
    }
    job->whole[range.begin] = whole;
    for (size_t g = 0; job->mean && g < job->groups->rows; g++)
        sum[g] /= job->size[g];
    column->numbers = sum;
}

static bool leave_out_rates(WfCall *call, const Job *job)
{
    WfTable *groups = job->groups;
    WfTexts rates = {0};
    size_t kept = job->summed_from;
    for (size_t j = job->summed_from; j < groups->width; j++) {
        if (job->whole[j - job->summed_from])
            groups->columns[kept++] = groups->columns[j];
        else
            wf_texts_add(call, &rates, groups->columns[j].name);
    }
    groups->width = kept;
    const char *why = "a sum of rates would be wrong; set method to sum for amounts that do add up";
    if (rates.count && kept == job->summed_from)
        return wf_fail(call, "every variable has fractions, and %s", why);
    if (rates.count)
        wf_note(call, "left out %s with fractions (%s), since %s",
                wf_counted(call, rates.count, "column"), wf_list(call, rates, SIZE_MAX), why);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *data = a->data, *lookup = a->lookup;
    if (!match_lookup(call, &data, &lookup, a->unmatched))
        return false;
    for (size_t k = 0; k < a->keep.count; k++)
        if (!(lookup && wf_table_find(lookup, a->keep.item[k])) &&
            !wf_table_column(call, data, a->keep.item[k]))
            return false;
    const char **labels = labels_of(call, lookup ? lookup : data, a->by);
    Job job = {.data = data, .mean = a->method == MEAN};
    if (!labels || !find_groups(call, a, labels, &job) || !carry_labels(call, a, data, &job) ||
        (lookup && !carry_labels(call, a, lookup, &job)))
        return false;
    job.summed_from = job.groups->width;
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        if (!is_label(a, c))
            wf_table_add(job.groups, *c);
    size_t summed = job.groups->width - job.summed_from;
    job.sums = wf_cells_new(call, job.groups, job.groups->rows, summed);
    job.whole = WF_NEW(call, bool, summed);
    wf_parallel(call, summed, 1, add_up, &job);
    ((Results *)results)->data = job.groups;
    return (a->method != COUNTS || leave_out_rates(call, &job)) &&
           check_names_differ(call, job.groups);
}

const WfOp table_aggregate = {
    .name = "table.aggregate",
    .revision = 2,
    .summary = "Sums areas up to a coarser geography, by columns of the data or of a lookup.",
    .details = "Text columns with one value in each group are carried over. A sum that takes in a "
               "missing value is missing.",
    .example = "wards: {use: table.aggregate, data: census, lookup: areas, by: ward}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The counts."),
        WF_PARAM(Args, by,
                 "The column that names each area's group; or several that do so together."),
        WF_PARAM(Args, keep,
                 "Columns to carry over unsummed, such as codes that are numbers. Each must have "
                 "one value in a group.",
                 WF_OPTIONAL),
        WF_PARAM(Args, method,
                 "What to make of each group's numbers; counts adds up the columns of whole "
                 "numbers, and leaves out the rest.",
                 WF_CHOICES("counts", "sum", "mean")),
        LOOKUP(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "One row a group.")),
    .run = run,
};
