/* Finding the variables that two tables share, and bringing them to one scale. */
#include "transfer.h"

enum { NAMES_SHOWN = 12 };

static const WfKeys *names_of(WfCall *call, const WfTable *table)
{
    WfTexts names = wf_column_names(call, table->columns, table->width);
    return wf_keys_new(call, "variable", names.count, names.item);
}

static size_t count_hits(const Transfer *t, const char *const *target, const char *const *reference)
{
    size_t hits = 0;
    for (size_t i = 0; i < t->crosswalk->rows; i++)
        hits += target[i] && reference[i] && wf_table_find(t->data, target[i]) &&
                wf_table_find(t->reference, reference[i]);
    return hits;
}

/* The target's columns under the reference's names. The crosswalk's two columns may come in either
 * order, and a match there wins over a match by name. */
static const WfTable *renamed(WfCall *call, const Transfer *t, const char **own_name)
{
    WfTable *table = wf_table_new(call, t->data->keys);
    bool *taken = WF_NEW(call, bool, t->data->width);
    if (t->crosswalk) {
        const char *const *side[] = {
            t->crosswalk->keys->id,
            t->crosswalk->width ? wf_table_text(call, t->crosswalk, t->crosswalk->columns[0].name)
                                : NULL};
        size_t forward = side[1] ? count_hits(t, side[0], side[1]) : 0;
        size_t backward = side[1] ? count_hits(t, side[1], side[0]) : 0;
        if (forward + backward == 0) {
            wf_fail(call, "the crosswalk's first two columns should pair the target's variables "
                          "with the reference's, but no row does");
            return NULL;
        }
        const char *const *from = side[backward > forward], *const *to = side[backward <= forward];
        for (size_t i = 0; i < t->crosswalk->rows; i++) {
            const WfColumn *column = from[i] && to[i] ? wf_table_find(t->data, from[i]) : NULL;
            if (!column)
                continue;
            if (wf_table_find(table, to[i])) {
                wf_fail(call, "the crosswalk matches '%s' more than once", to[i]);
                return NULL;
            }
            taken[column - t->data->columns] = true;
            wf_table_add_from(table, t->data, column, NULL);
            table->columns[table->width - 1].name = wf_text(table, to[i]);
            own_name[table->width - 1] = column->name;
        }
    }
    for (size_t j = 0; j < t->data->width; j++)
        if (!taken[j] && !wf_table_find(table, t->data->columns[j].name)) {
            wf_table_add_from(table, t->data, &t->data->columns[j], NULL);
            own_name[table->width - 1] = t->data->columns[j].name;
        }
    return table;
}

/* The target as percentages, of those variables whose denominators it has too. */
static const WfTable *as_percentages(WfCall *call, const Transfer *t, const WfTable *target)
{
    const char *const *total = wf_table_text(call, t->denominators, "denominator");
    if (!total)
        return NULL;
    uint32_t *rows = WF_NEW(call, uint32_t, t->denominators->rows), count = 0;
    for (uint32_t i = 0; i < t->denominators->rows; i++) {
        const char *name = t->denominators->keys->id[i];
        if (wf_table_find(t->reference, name) && wf_table_find(target, name) &&
            (!total[i] || wf_table_find(target, total[i])))
            rows[count++] = i;
    }
    if (count == 0)
        return wf_table_new(call, target->keys);
    const WfTable *usable = wf_table_subset(call, t->denominators, count, rows);
    return wf_result(
        wf_invoke(call, "table.percentages",
                  WF_SETTINGS({"data", .value = target}, {"denominators", .value = usable})),
        "data");
}

static const WfTable *completed(WfCall *call, const Transfer *t, const WfTable *target)
{
    WfTable *used = wf_table_new(call, target->keys);
    for (size_t j = 0; j < target->width; j++)
        if (wf_table_find(t->reference, target->columns[j].name))
            wf_table_add_from(used, target, &target->columns[j], NULL);
    return !t->missing || used->width == 0
               ? used
               : wf_result(wf_invoke(call, "table.missing",
                                     WF_SETTINGS({"data", .value = used}, {"policy", t->missing})),
                           "data");
}

static const WfTable *in_both(WfCall *call, const Transfer *t, const WfTable *target)
{
    const uint32_t *rows =
        wf_keys_require(call, t->vectors->keys, t->reference->keys, "the reference");
    if (!rows)
        return NULL;
    WfTable *both = wf_table_new(call, t->vectors->keys);
    WfTexts lacking = {0};
    for (const WfColumn *c = t->reference->columns; c < t->reference->columns + t->reference->width;
         c++) {
        if (c->numbers && wf_table_find(target, c->name))
            wf_table_add_from(both, t->reference, c, rows);
        else if (c->numbers)
            wf_texts_add(call, &lacking, c->name);
    }
    const char *names = wf_list(call, lacking, NAMES_SHOWN);
    if (both->width == 0)
        wf_fail(
            call,
            "the target has none of the reference's variables (%s); match them with a crosswalk",
            names);
    else if (lacking.count)
        wf_note(call, "the target lacks %s or their denominators: %s",
                wf_counted(call, lacking.count, "variable"), names);
    return both->width ? both : NULL;
}

bool share_variables(WfCall *call, const Transfer *t, Shared *shared)
{
    const char **own_name =
        WF_NEW(call, const char *, t->data->width + (t->crosswalk ? t->crosswalk->rows : 0));
    const WfTable *named = renamed(call, t, own_name), *target = named;
    if (target && t->denominators)
        target = as_percentages(call, t, target);
    target = target ? completed(call, t, target) : NULL;
    const WfTable *both = target ? in_both(call, t, target) : NULL;
    const WfResults *fit =
        both ? wf_invoke(call, "standardise.zscore", WF_SETTINGS({"data", .value = both})) : NULL;
    const WfTable *fitted = wf_result(fit, "fitted");
    const WfResults *applied =
        fit ? wf_invoke(call, "standardise.zscore",
                        WF_SETTINGS({"data", .value = target}, {"fitted", .value = fitted}))
            : NULL;
    if (!applied)
        return false;
    WfTable *variables = wf_table_new(call, fitted->keys);
    const char **in_target = wf_table_add_text(variables, "in_target", WF_PLAIN);
    const uint32_t *at = wf_keys_match(call, fitted->keys, names_of(call, named));
    for (size_t j = 0; j < fitted->rows; j++)
        in_target[j] = wf_text(variables, own_name[at[j]]);
    for (size_t s = 0; s < fitted->width; s++)
        wf_table_add_from(variables, fitted, &fitted->columns[s], NULL);
    *shared = (Shared){wf_result(fit, "data"), wf_result(applied, "data"), variables};
    return true;
}
