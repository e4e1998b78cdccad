#include <glib.h>
#include <wardflow/plugin.h>

typedef struct {
    const WfTable *data;
    WfTexts columns, exclude;
} Args;

typedef struct {
    const WfTable *data;
} Results;

/* Gives each column not yet matched the next rank. An exact name wins over a pattern. */
static bool match(WfCall *call, const WfTable *table, WfTexts patterns, double *rank)
{
    double next = 1;
    for (size_t p = 0; p < patterns.count; p++) {
        const WfColumn *exact = wf_table_find(table, patterns.item[p]);
        bool found = g_strcmp0(patterns.item[p], table->keys->name) == 0;
        for (size_t j = 0; j < table->width; j++)
            if (exact ? exact == &table->columns[j]
                      : g_pattern_match_simple(patterns.item[p], table->columns[j].name)) {
                found = true;
                rank[j] = rank[j] > 0 ? rank[j] : next++;
            }
        if (!found)
            return wf_table_column(call, table, patterns.item[p]) != NULL;
    }
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *table = a->data;
    double *chosen = WF_NEW(call, double, table->width),
           *barred = WF_NEW(call, double, table->width);
    if (!match(call, table, a->columns, chosen) || !match(call, table, a->exclude, barred))
        return false;
    WfTable *selection = wf_table_new(call, table->keys);
    const uint32_t *order = wf_order(call, chosen, table->width);
    for (const uint32_t *j = order; j < order + table->width; j++)
        if ((chosen[*j] > 0 || a->columns.count == 0) && barred[*j] == 0)
            wf_table_add_from(selection, table, &table->columns[*j], NULL);
    ((Results *)results)->data = selection;
    return selection->width > 0 || wf_fail(call, "no columns are left");
}

const WfOp table_select = {
    .name = "table.select",
    .revision = 1,
    .summary = "Chooses columns, by name or by pattern with * and ?.",
    .example = "ages: {use: table.select, data: census, columns: [age_*], exclude: [age_0_15]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, columns, "The columns to keep, in this order. By default, all.",
                     WF_OPTIONAL),
            WF_PARAM(Args, exclude, "Columns to leave out.", WF_OPTIONAL)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The chosen columns; nothing is copied.")),
    .run = run,
};
