/* A table's variables, by name. */
#include <string.h>
#include <wardflow/table.h>

enum { NAMED = 10 };

WfTable *wf_table_take(WfCall *call, const WfTable *table, WfTexts names)
{
    WfTexts all = wf_column_names(call, table->columns, table->width);
    const WfKeys *wanted = wf_keys_new(call, NULL, names.count, names.item);
    const uint32_t *at = wf_keys_match(call, wanted, wf_keys_new(call, NULL, all.count, all.item));
    WfTexts unmatched = wf_keys_unmatched(call, wanted, at), absent = {0};
    for (size_t j = 0; j < unmatched.count; j++)
        if (j == 0 || strcmp(unmatched.item[j - 1], unmatched.item[j]) != 0)
            wf_texts_add(call, &absent, unmatched.item[j]);
    if (absent.count == 1)
        wf_table_column(call, table, absent.item[0]);
    else if (absent.count)
        wf_fail(call, "the table lacks %s: %s", wf_counted(call, absent.count, "column"),
                wf_list(call, absent, NAMED));
    if (absent.count)
        return NULL;
    WfTable *taken = wf_table_new(call, table->keys);
    wf_keep(taken, table);
    for (size_t j = 0; j < names.count; j++)
        wf_table_add(taken, table->columns[at[j]]);
    return taken;
}

const WfTable *wf_table_varying(WfCall *call, const WfTable *variables)
{
    WfTable *varying = wf_table_new(call, variables->keys);
    WfTexts dropped = {0};
    for (const WfColumn *c = variables->columns; c < variables->columns + variables->width; c++) {
        size_t same = 1;
        while (same < variables->rows && c->numbers[same] == c->numbers[0])
            same++;
        if (same == variables->rows)
            wf_texts_add(call, &dropped, c->name);
        else
            wf_table_add_from(varying, variables, c, NULL);
    }
    if (varying->width == 0) {
        wf_fail(call, "every column is constant, so nothing tells the areas apart");
        return NULL;
    }
    if (dropped.count)
        wf_note(call, "dropped %s: %s", wf_counted(call, dropped.count, "constant column"),
                wf_list(call, dropped, SIZE_MAX));
    return varying;
}

const WfTable *wf_table_as_fitted(WfCall *call, const WfTable *table, const WfTable *fitted)
{
    WfTexts names = {0};
    for (size_t p = 0; p < fitted->rows; p++)
        wf_texts_add(call, &names, fitted->keys->id[fitted->keys->order[p]]);
    const WfTable *taken = wf_table_take(call, table, names);
    for (size_t j = 0; taken && j < taken->width; j++)
        if (!taken->columns[j].numbers && !wf_table_numbers(call, table, taken->columns[j].name))
            return NULL;
    return taken ? wf_table_variables(call, taken) : NULL;
}

void wf_table_add_labels(WfTable *table, const WfColumn *variables)
{
    const char **labels = NULL;
    for (size_t j = 0; j < table->rows; j++)
        if (variables[j].label && (labels || !wf_table_find(table, "label"))) {
            labels = labels ? labels : wf_table_add_text(table, "label", WF_PLAIN);
            labels[j] = wf_text(table, variables[j].label);
        }
}
