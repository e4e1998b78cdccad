/* What a figure takes from a table. */
#include "chart.h"

const char *column_title(const void *owner, const WfColumn *column)
{
    return wf_text(owner, column->label ? column->label : column->name);
}

const WfTable *figure_columns(WfCall *call, const WfFigure *figure, const WfTable *table,
                              WfTexts names, bool numbers)
{
    if (names.count) {
        const WfResults *chosen =
            wf_invoke(call, "table.select",
                      WF_SETTINGS({"data", .value = table}, {"columns", .items = names}));
        if (!chosen)
            return NULL;
        table = wf_result(chosen, "data");
    }
    WfTable *view = wf_table_new(call, table->keys);
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++)
        if (!numbers || c->numbers ||
            (wf_texts_find(names, c->name) >= 0 && number_column(call, table, c->name)))
            wf_table_add_from(view, table, c, NULL);
    if (view->width == 0)
        wf_fail(call, "the table has no columns%s to draw", numbers ? " of numbers" : "");
    wf_keep(figure, view);
    return wf_failed(call) ? NULL : view;
}

const WfColumn *number_column(WfCall *call, const WfTable *table, const char *name)
{
    const WfColumn *column = wf_table_column(call, table, name);
    if (column && !column->numbers)
        wf_fail(call, "column '%s' holds text, but this figure needs numbers", name);
    return column && column->numbers ? column : NULL;
}

WfTexts column_titles(const void *owner, const WfTable *table)
{
    WfTexts titles = {0};
    for (size_t j = 0; j < table->width; j++)
        wf_texts_add(owner, &titles, column_title(owner, &table->columns[j]));
    return titles;
}

const char *const *row_labels(WfCall *call, const WfTable *table, const char *name)
{
    if (!name && !wf_table_find(table, "label"))
        return table->keys->id;
    const char *const *text = wf_table_text(call, table, name ? name : "label");
    const char **labels = text ? WF_NEW(call, const char *, table->rows) : NULL;
    for (size_t i = 0; text && i < table->rows; i++)
        labels[i] = text[i] ? text[i] : table->keys->id[i];
    return labels;
}
