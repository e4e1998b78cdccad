#include <glib.h>

#include "common.h"

enum { RATES, AS_GIVEN };

typedef struct {
    const WfTable *data, *denominators;
    WfTexts columns, exclude;
    int units, zero_total;
} Args;

static bool exceeds_100(const double *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (x[i] > 100)
            return true;
    return false;
}

static bool check_not_counts(WfCall *call, const WfTable *variables)
{
    size_t whole = 0;
    const char *large = NULL;
    for (const WfColumn *c = variables->columns; c < variables->columns + variables->width; c++)
        if (is_whole(c->numbers, variables->rows)) {
            whole++;
            large = !large && exceeds_100(c->numbers, variables->rows) ? c->name : large;
        }
    return !large || 2 * whole <= variables->width ||
           wf_fail(call,
                   "these look like counts, which would sort the areas by their size: %s of %s are "
                   "whole numbers, and '%s' goes above 100. "
                   "Make them percentages with --set denominators=FILE (a table of variable, "
                   "denominator), or keep them with --set units=as_given",
                   wf_count(call, whole), wf_counted(call, variables->width, "variable"), large);
}

static bool as_they_are(WfCall *call, const Args *a, const WfTable *chosen, Staged *results)
{
    WfTable *variables = wf_table_new(call, chosen->keys);
    WfTexts text = {0};
    for (const WfColumn *c = chosen->columns; c < chosen->columns + chosen->width; c++) {
        if (c->numbers)
            wf_table_add_from(variables, chosen, c, NULL);
        else if (wf_texts_find(a->columns, c->name) >= 0)
            return wf_table_numbers(call, chosen, c->name) != NULL;
        else
            wf_texts_add(call, &text, c->name);
    }
    if (variables->width == 0)
        return wf_fail(call, "the table has no number columns");
    if (text.count)
        wf_note(call, "left out %s: %s", wf_counted(call, text.count, "text column"),
                wf_list(call, text, SIZE_MAX));
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    const char *units = a->units == AS_GIVEN ? "as_given" : "rates";
    *results = (Staged){
        variables, model_of_step(call, WF_SETTINGS({"columns", .items = names}, {"units", units}))};
    return a->units == AS_GIVEN || check_not_counts(call, variables);
}

/* Every name that `columns` and `exclude` may use: the listed variables, then the data's others. */
static const WfTable *candidates(WfCall *call, const Args *a)
{
    const WfKeys *listed = a->denominators->keys;
    WfTable *all = wf_table_new(call, a->data->keys);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < listed->count + a->data->width; j++) {
        const char *name = j < listed->count ? listed->id[listed->order[j]]
                                             : a->data->columns[j - listed->count].name;
        if (g_hash_table_add(seen, (void *)name))
            wf_table_add(all, (WfColumn){.name = name});
    }
    return all;
}

static bool as_percentages(WfCall *call, const Args *a, const WfTable *chosen, Staged *results)
{
    const WfColumn *column = wf_table_column(call, a->denominators, "denominator");
    if (!column)
        return false;
    WfTexts names = wf_column_names(call, chosen->columns, chosen->width), kept = {0};
    const WfKeys *listed = a->denominators->keys;
    const uint32_t *match =
        wf_keys_match(call, wf_keys_new(call, NULL, names.count, names.item), listed);
    uint32_t *rows = WF_NEW(call, uint32_t, names.count);
    for (size_t j = 0; j < names.count; j++) {
        if (match[j] != WF_NO_ROW) {
            rows[kept.count] = match[j];
            wf_texts_add(call, &kept, names.item[j]);
        } else if (wf_texts_find(a->columns, names.item[j]) >= 0) {
            return wf_fail(call,
                           "the denominators do not list '%s'; add it, with a blank denominator if "
                           "it is a rate",
                           names.item[j]);
        }
    }
    if (kept.count == 0)
        return wf_fail(call, "the denominators list none of the chosen columns");
    WfTable *denominators =
        wf_table_new(call, wf_keys_new(call, "variable", kept.count, kept.item));
    wf_table_add_from(denominators, a->denominators, column, rows);
    const WfResults *percent = wf_invoke(
        call, "table.percentages",
        WF_SETTINGS({"data", .value = a->data}, {"denominators", .value = denominators},
                    {"zero_total", (WF_NAMES("stop", "missing", "zero"))[a->zero_total]}));
    *results = (Staged){wf_result(percent, "data"), wf_result(percent, "model")};
    return percent != NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *chosen = choose_columns(call, a->denominators ? candidates(call, a) : a->data,
                                           a->columns, a->exclude);
    return chosen && (a->denominators ? as_percentages : as_they_are)(call, a, chosen, results);
}

const WfOp table_variables = {
    .name = "table.variables",
    .revision = 1,
    .summary = "Chooses the variables of an analysis, as percentages if denominators are given.",
    .details =
        "Without denominators it stops on a table of counts: one in which most variables are "
        "whole numbers, and one of those goes above 100.",
    .example =
        "counts: {use: table.variables, data: census, exclude: [residents], units: as_given}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PORT(Args, denominators, "As for table.percentages.", WF_OPTIONAL),
            CHOICE_OF_COLUMNS(Args, "The variables, as names or patterns. By default, those that "
                                    "the denominators list, or else all numbers."),
            WF_PARAM(Args, units, "as_given lets counts through.", WF_CHOICES("rates", "as_given")),
            WF_PARAM(Args, zero_total, "As for table.percentages.",
                     WF_CHOICES("stop", "missing", "zero"))),
    STAGED_RESULTS("The variables."),
    .run = run,
};
