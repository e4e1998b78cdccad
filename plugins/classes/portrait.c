#include <glib.h>

#include "common.h"

static constexpr double NOTABLE = 0.25; /* standard deviations */

typedef struct {
    const WfTable *profiles;
    int count;
} Args;

typedef struct {
    const WfTable *portraits;
} Results;

/* The columns that one kind of comparison reads. */
typedef struct {
    const char *const *variable, *const *label;
    const double *z, *mean, *other_mean;
} Contrast;

/* " High: a (31.2 against 10.1), b (...).", or nothing. The rows are one class's. */
static const char *extremes(WfCall *call, Contrast c, WfRange rows, int wanted, double sign,
                            const char *lead)
{
    size_t count = rows.end - rows.begin;
    const uint32_t *order = wf_order(call, c.z + rows.begin, count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t r = 0; r < wf_min(count, (size_t)wanted); r++) {
        size_t row = rows.begin + order[sign > 0 ? count - 1 - r : r];
        if (sign * c.z[row] < NOTABLE)
            break;
        int decimals = CLAMP(
            2 - (int)floor(log10(fmax(fabs(c.mean[row]), fabs(c.other_mean[row])) + 1e-9)), 0, 6);
        g_string_append_printf(text, "%s %s (%.*f against %.*f)", r ? "," : lead,
                               c.label[row] ? c.label[row] : c.variable[row], decimals, c.mean[row],
                               decimals, c.other_mean[row]);
    }
    return text->len ? wf_format(call, " %s.", text->str) : "";
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *p = a->profiles;
    const char *const *level = wf_table_text(call, p, "level"), *const *class =
                                                                    wf_table_text(call, p, "class");
    Contrast overall = {wf_table_text(call, p, "variable"), wf_table_text(call, p, "label"),
                        wf_table_numbers(call, p, "z"), wf_table_numbers(call, p, "mean"),
                        wf_table_numbers(call, p, "overall_mean")};
    Contrast parent = {overall.variable, overall.label, wf_table_numbers(call, p, "parent_z"),
                       overall.mean, wf_table_numbers(call, p, "parent_mean")};
    uint32_t *first = WF_NEW(call, uint32_t, p->rows + 1);
    size_t count = 0;
    for (uint32_t row = 0; !wf_failed(call) && row < p->rows; row++)
        if (row == 0 || g_strcmp0(class[row], class[row - 1]) != 0 ||
            g_strcmp0(level[row], level[row - 1]) != 0)
            first[count++] = row;
    first[count] = (uint32_t)p->rows;

    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    for (const char *const *name = WF_NAMES("level", "class", "name", "areas"); *name; name++)
        if (wf_table_column(call, p, *name))
            wf_table_add_from(table, p, wf_table_find(p, *name), first);
    const char **portrait = wf_table_add_text(table, "portrait", WF_PLAIN);
    for (size_t c = 0; c < count; c++) {
        WfRange rows = {first[c], first[c + 1]};
        int nested = g_strcmp0(level[rows.begin], level[0]) != 0 ? (a->count + 1) / 2 : 0;
        const char *text =
            wf_format(call, "%s%s%s%s", extremes(call, overall, rows, a->count, 1, "High:"),
                      extremes(call, overall, rows, a->count, -1, "Low:"),
                      extremes(call, parent, rows, nested, 1, "Above its parent:"),
                      extremes(call, parent, rows, nested, -1, "Below its parent:"));
        portrait[c] = wf_text(table, *text ? text + 1 : "Near the average in every variable.");
    }
    ((Results *)results)->portraits = table;
    return !wf_failed(call);
}

const WfOp classes_portrait = {
    .name = "classes.portrait",
    .revision = 1,
    .summary = "A line on each class: its most distinctive variables, high and low.",
    .details = "Variables are ranked by z. One within a quarter of a standard deviation of the "
               "mean is not mentioned. Nested classes are also set against their parent.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "profiles: {use: classes.profile, data: census, classes: types}\n"
               "portraits: {use: classes.portrait, profiles: profiles}",
    WF_ARGS(Args, WF_PORT(Args, profiles, "What classes.profile gives."),
            WF_PARAM(Args, count, "The most variables to name on each side.", WF_DEFAULT("3"),
                     WF_AT_LEAST(1), WF_AT_MOST(100))),
    WF_RESULTS(Results, WF_RESULT(Results, portraits, "One row a class.")),
    .run = run,
};
