#include "common.h"

#include <glib.h>

const WfModel *model_of_step(WfCall *call, const WfSetting *settings)
{
    WfModel *model = wf_model_new(call);
    wf_model_add(model, (WfStage){wf_op(call)->name, settings});
    return model;
}

/* Gives each column not yet matched the next rank. */
static bool match(WfCall *call, const WfTable *table, WfTexts patterns, double *rank)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < table->width; j++)
        g_hash_table_insert(by_name, (void *)table->columns[j].name, &rank[j]);
    double next = 1;
    for (size_t p = 0; p < patterns.count; p++) {
        double *exact = g_hash_table_lookup(by_name, patterns.item[p]);
        bool found = exact || g_strcmp0(patterns.item[p], table->keys->name) == 0;
        if (exact && *exact == 0)
            *exact = next++;
        for (size_t j = 0; !exact && j < table->width; j++)
            if (g_pattern_match_simple(patterns.item[p], table->columns[j].name)) {
                found = true;
                rank[j] = rank[j] > 0 ? rank[j] : next++;
            }
        if (!found)
            return wf_table_column(call, table, patterns.item[p]) != NULL;
    }
    return true;
}

WfTable *choose_columns(WfCall *call, const WfTable *table, WfTexts columns, WfTexts exclude)
{
    double *chosen = WF_NEW(call, double, table->width);
    double *barred = WF_NEW(call, double, table->width);
    if (!match(call, table, columns, chosen) || !match(call, table, exclude, barred))
        return NULL;
    WfTable *selection = wf_table_new(call, table->keys);
    const uint32_t *order = wf_order(call, chosen, table->width);
    for (const uint32_t *j = order; j < order + table->width; j++)
        if ((chosen[*j] > 0 || columns.count == 0) && barred[*j] == 0)
            wf_table_add_from(selection, table, &table->columns[*j], NULL);
    if (selection->width == 0)
        wf_fail(call, "no columns are left");
    return selection->width ? selection : NULL;
}

bool check_names_differ(WfCall *call, const WfTable *table)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    if (table->keys->name)
        g_hash_table_add(names, (void *)table->keys->name);
    for (size_t j = 0; j < table->width; j++)
        if (!g_hash_table_add(names, (void *)table->columns[j].name))
            return wf_fail(call, "two columns would be named '%s'; rename one, or leave it out",
                           table->columns[j].name);
    return true;
}

WfTable *marked_rows(WfCall *call, const WfTable *table, const bool *marked)
{
    uint32_t *rows = WF_NEW(call, uint32_t, table->rows), count = 0;
    for (uint32_t i = 0; i < table->rows; i++)
        if (marked[i])
            rows[count++] = i;
    return wf_table_subset(call, table, count, rows);
}

bool match_lookup(WfCall *call, const WfTable **data, const WfTable **lookup, int unmatched)
{
    const WfTable *all = *lookup;
    if (!all)
        return true;
    const uint32_t *rows = wf_keys_match(call, (*data)->keys, all->keys);
    WfTexts lost = wf_keys_unmatched(call, (*data)->keys, rows);
    if (lost.count) {
        const char *which =
            wf_format(call, "%s with no match in the lookup: %s",
                      wf_counted(call, lost.count, "area"), wf_list(call, lost, IDS_NAMED));
        if (lost.count == (*data)->rows)
            return wf_fail(call, "%s; the lookup's ids are in its column '%s'", which,
                           all->keys->name ? all->keys->name : "");
        if (unmatched == STOP)
            return wf_fail(call, "%s; set unmatched to drop to go on without them", which);
        wf_note(call, "dropped %s", which);
        bool *found = WF_NEW(call, bool, (*data)->rows);
        for (size_t i = 0; i < (*data)->rows; i++)
            found[i] = rows[i] != WF_NO_ROW;
        *data = marked_rows(call, *data, found);
        rows = wf_keys_match(call, (*data)->keys, all->keys);
    }
    *lookup = wf_table_gather(call, all, (*data)->keys, rows);
    return true;
}

bool same_cell(const WfColumn *a, size_t a_row, const WfColumn *b, size_t b_row)
{
    if (a->text)
        return g_strcmp0(a->text[a_row], b->text[b_row]) == 0;
    double x = a->numbers[a_row], y = b->numbers[b_row];
    return x == y || (isnan(x) && isnan(y));
}

bool split_definition(WfCall *call, const char *text, const char *equals, const char *form,
                      const char *side[2])
{
    if (equals) {
        side[0] = g_strstrip((char *)wf_text_n(call, text, (size_t)(equals - text)));
        side[1] = g_strstrip((char *)wf_text(call, equals + 1));
    }
    return (equals && *side[0] && *side[1]) ||
           wf_fail(call, "'%s' must have the form '%s'", text, form);
}

/* Adding 2^52 rounds any smaller number. */
WF_VECTORISED static size_t count_fractions(const double *x, size_t count)
{
    size_t fractions = 0;
    for (size_t i = 0; i < count; i++)
        fractions += (fabs(x[i]) < 0x1p52) & (fabs(x[i]) + 0x1p52 - 0x1p52 != fabs(x[i]));
    return fractions;
}

bool is_whole(const double *x, size_t count)
{
    for (size_t i = 0; i < count; i += CELLS_AT_ONCE)
        if (count_fractions(x + i, wf_min(CELLS_AT_ONCE, count - i)))
            return false;
    return true;
}
