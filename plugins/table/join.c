#include <glib.h>

#include "common.h"

enum { KEEP = 2 };

typedef struct {
    WfValues tables;
    int unmatched;
} Args;

typedef struct {
    const WfTable *data, *unmatched;
} Results;

/* Ids, each with a table that has it and one that lacks it. */
typedef struct {
    WfTexts id, found_in, missing_from;
} Misses;

static bool compare_ids(WfCall *call, const Args *a, size_t one, size_t other, Misses *misses)
{
    const WfKeys *keys = ((const WfTable *)a->tables.item[one])->keys;
    const WfKeys *in = ((const WfTable *)a->tables.item[other])->keys;
    WfTexts lost = wf_keys_unmatched(call, keys, wf_keys_match(call, keys, in));
    if (lost.count == 0)
        return true;
    const char *which =
        wf_format(call, "no match in table %zu for %s of table %zu: %s", other + 1,
                  wf_counted(call, lost.count, "id"), one + 1, wf_list(call, lost, IDS_NAMED));
    if (lost.count == keys->count)
        return wf_fail(call, "%s; the two share no id", which);
    if (a->unmatched == STOP)
        return wf_fail(call, "%s; table.join goes on with unmatched set to drop or keep", which);
    wf_note(call, "%s; %s", which, a->unmatched == KEEP && one == 0 ? "left gaps" : "dropped them");
    const char *found = wf_format(call, "%zu", one + 1),
               *missing = wf_format(call, "%zu", other + 1);
    for (size_t i = 0; i < lost.count; i++) {
        wf_texts_add(call, &misses->id, lost.item[i]);
        wf_texts_add(call, &misses->found_in, found);
        wf_texts_add(call, &misses->missing_from, missing);
    }
    return true;
}

static void add_texts(WfTable *table, const char *name, WfTexts texts)
{
    const char **cells = wf_table_add_text(table, name, WF_PLAIN);
    for (size_t i = 0; i < texts.count; i++)
        cells[i] = wf_text(table, texts.item[i]);
}

static const WfKeys *shared_keys(WfCall *call, const WfKeys *keys, const WfKeys *other)
{
    const uint32_t *match = wf_keys_match(call, keys, other);
    uint32_t *rows = WF_NEW(call, uint32_t, keys->count), count = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        if (match[i] != WF_NO_ROW)
            rows[count++] = i;
    return wf_keys_subset(call, keys, count, rows);
}

/* In the rows that the later table has; its other rows are gaps. */
static bool agree(const WfColumn *earlier, const WfColumn *later, const uint32_t *match,
                  size_t rows)
{
    bool same = !earlier->text == !later->text;
    for (size_t i = 0; same && i < rows; i++)
        same = match[i] == WF_NO_ROW || same_cell(earlier, i, later, i);
    return same;
}

static const WfTable *side_by_side(WfCall *call, const Args *a, const WfKeys *keys)
{
    WfTable *joined = wf_table_new(call, keys);
    g_autoptr(GHashTable) position_after = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < a->tables.count; t++) {
        const WfTable *table = a->tables.item[t];
        const uint32_t *match = wf_keys_match(call, keys, table->keys);
        table = wf_table_gather(call, table, keys, match);
        for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
            size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(position_after, c->name));
            if (!earlier) {
                wf_table_add_from(joined, table, c, NULL);
                g_hash_table_insert(position_after, (void *)c->name,
                                    GSIZE_TO_POINTER(joined->width));
            } else if (!agree(&joined->columns[earlier - 1], c, match, keys->count)) {
                wf_fail(call, "two tables have a column '%s', with different values; rename one",
                        c->name);
                return NULL;
            }
        }
    }
    return check_names_differ(call, joined) ? joined : NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *const *tables = (const WfTable *const *)a->tables.item;
    const WfKeys *keys = tables[0]->keys;
    Misses misses = {0};
    for (size_t t = 1; t < a->tables.count; t++) {
        if (!compare_ids(call, a, 0, t, &misses) || !compare_ids(call, a, t, 0, &misses))
            return false;
        if (a->unmatched == DROP)
            keys = shared_keys(call, keys, tables[t]->keys);
    }
    if (keys->count == 0 && misses.id.count)
        return wf_fail(call, "no id is in all of the tables");
    WfTable *unmatched = wf_table_new(call, wf_keys_numbered(call, NULL, misses.id.count));
    add_texts(unmatched, "id", misses.id);
    add_texts(unmatched, "found_in", misses.found_in);
    add_texts(unmatched, "missing_from", misses.missing_from);
    *(Results *)results = (Results){side_by_side(call, a, keys), unmatched};
    return !wf_failed(call);
}

const WfOp table_join = {
    .name = "table.join",
    .revision = 3,
    .summary = "Sets tables side by side, matching their rows by id.",
    .details = "A column that several tables have, with the same values, is kept once.",
    .example = "both: {use: table.join, tables: [census, spectrum.vectors]}",
    WF_ARGS(Args, WF_PORT(Args, tables, "The tables; rows follow the first.", WF_ACCEPTS(WF_TABLE)),
            WF_PARAM(Args, unmatched,
                     "What to do about an id that some table lacks; keep retains every row of the "
                     "first table, with gaps.",
                     WF_CHOICES("stop", "drop", "keep"))),
    WF_RESULTS(
        Results, WF_RESULT(Results, data, "The joined table."),
        WF_RESULT(
            Results, unmatched,
            "Each id that did not match, with the positions of the tables that have and lack it.")),
    .run = run,
};
