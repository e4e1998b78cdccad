#include <glib.h>
#include <wardflow/plugin.h>

enum { STOP, DROP, IDS_NAMED = 10 };

typedef struct {
    WfValues tables;
    int unmatched;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *const *tables = (const WfTable *const *)a->tables.item;
    const WfKeys *keys = tables[0]->keys;
    for (size_t t = 1; t < a->tables.count; t++) {
        const char *where = wf_format(call, "table %zu", t + 1);
        if (a->unmatched == STOP && !(wf_keys_require(call, keys, tables[t]->keys, where) &&
                                      wf_keys_require(call, tables[t]->keys, keys, "table 1")))
            return false;
        const uint32_t *match = wf_keys_match(call, keys, tables[t]->keys);
        WfTexts lost = wf_keys_unmatched(call, keys, match);
        if (lost.count)
            wf_note(call, "dropped %s with no match in %s: %s",
                    wf_counted(call, lost.count, "area"), where, wf_list(call, lost, IDS_NAMED));
        uint32_t *rows = WF_NEW(call, uint32_t, keys->count), count = 0;
        for (uint32_t i = 0; i < keys->count; i++)
            if (match[i] != WF_NO_ROW)
                rows[count++] = i;
        keys = wf_keys_subset(call, keys, count, rows);
    }
    WfTable *joined = wf_table_new(call, keys);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < a->tables.count; t++) {
        const uint32_t *rows = wf_keys_match(call, keys, tables[t]->keys);
        for (const WfColumn *c = tables[t]->columns; c < tables[t]->columns + tables[t]->width;
             c++) {
            if (!g_hash_table_add(names, (void *)c->name))
                return wf_fail(call, "two tables have a column '%s'; rename one", c->name);
            wf_table_add_from(joined, tables[t], c, rows);
        }
    }
    ((Results *)results)->data = joined;
    return true;
}

const WfOp table_join = {
    .name = "table.join",
    .revision = 1,
    .summary = "Sets tables side by side, matching their rows by id.",
    .example = "both: {use: table.join, tables: [census, spectrum.vectors]}",
    WF_ARGS(Args, WF_PORT(Args, tables, "The tables; rows follow the first.", WF_ACCEPTS(WF_TABLE)),
            WF_PARAM(Args, unmatched, "What to do about an id that some table lacks.",
                     WF_CHOICES("stop", "drop"))),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The joined table.")),
    .run = run,
};
