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

/* The ids that one table has and another lacks. */
typedef struct {
    size_t found_in, missing_from;
    WfTexts ids;
} Misses;

/* For each row of either table, the other's row. */
typedef struct {
    const uint32_t *row[2];
} Pairing;

/* The smaller table is looked up in the larger, which is quickest when that has all of its ids. */
static Pairing pair_rows(WfCall *call, const WfKeys *first, const WfKeys *other)
{
    bool swap = other->count < first->count;
    const WfKeys *few = swap ? other : first, *many = swap ? first : other;
    const uint32_t *there = wf_keys_match(call, few, many);
    uint32_t *back = WF_NEW(call, uint32_t, many->count);
    for (size_t i = 0; i < many->count; i++)
        back[i] = WF_NO_ROW;
    for (uint32_t i = 0; i < few->count; i++)
        if (there[i] != WF_NO_ROW)
            back[there[i]] = i;
    return swap ? (Pairing){{back, there}} : (Pairing){{there, back}};
}

static bool compare_ids(WfCall *call, const Args *a, const uint32_t *match, Misses *misses)
{
    size_t one = misses->found_in, other = misses->missing_from;
    const WfKeys *keys = ((const WfTable *)a->tables.item[one])->keys;
    WfTexts lost = misses->ids = wf_keys_unmatched(call, keys, match);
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
    return true;
}

static const WfTable *table_of_misses(WfCall *call, const Args *a, const Misses *misses,
                                      size_t lists)
{
    size_t count = 0;
    for (const Misses *m = misses; m < misses + lists; m++)
        count += m->ids.count;
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    const char **id = wf_table_add_text(table, "id", WF_PLAIN);
    const char **found_in = wf_table_add_text(table, "found_in", WF_PLAIN);
    const char **missing_from = wf_table_add_text(table, "missing_from", WF_PLAIN);
    for (const Misses *m = misses; m < misses + lists; m++) {
        const char *found = wf_format(table, "%zu", m->found_in + 1);
        const char *missing = wf_format(table, "%zu", m->missing_from + 1);
        wf_keep(table, ((const WfTable *)a->tables.item[m->found_in])->keys);
        for (size_t i = 0; i < m->ids.count; i++) {
            *id++ = m->ids.item[i];
            *found_in++ = found;
            *missing_from++ = missing;
        }
    }
    return table;
}

/* The first table's keys that are kept. Leaves in each table's `match` only those keys' rows. */
static const WfKeys *kept_keys(WfCall *call, const Args *a, uint32_t **match)
{
    const WfKeys *keys = ((const WfTable *)a->tables.item[0])->keys;
    size_t count = 0;
    match[0] = WF_NEW(call, uint32_t, keys->count);
    for (uint32_t i = 0; i < keys->count; i++) {
        bool everywhere = true;
        match[0][count] = i;
        for (size_t t = 1; t < a->tables.count; t++)
            everywhere &= (match[t][count] = match[t][i]) != WF_NO_ROW;
        count += everywhere || a->unmatched == KEEP;
    }
    return wf_keys_subset(call, keys, count, match[0]);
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

static const WfTable *side_by_side(WfCall *call, const Args *a, const WfKeys *keys,
                                   uint32_t *const *match)
{
    WfTable *joined = wf_table_new(call, keys);
    g_autoptr(GHashTable) position_after = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < a->tables.count; t++) {
        const WfTable *table = wf_table_gather(call, a->tables.item[t], keys, match[t]);
        for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
            size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(position_after, c->name));
            if (!earlier) {
                wf_table_add_from(joined, table, c, NULL);
                g_hash_table_insert(position_after, (void *)c->name,
                                    GSIZE_TO_POINTER(joined->width));
            } else if (!agree(&joined->columns[earlier - 1], c, match[t], keys->count)) {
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
    size_t count = a->tables.count;
    uint32_t **match = WF_NEW(call, uint32_t *, count);
    Misses *misses = WF_NEW(call, Misses, 2 * count), *next = misses;
    for (size_t t = 1; t < count; t++, next += 2) {
        Pairing pairing = pair_rows(call, tables[0]->keys, tables[t]->keys);
        next[0].missing_from = next[1].found_in = t;
        if (!compare_ids(call, a, pairing.row[0], &next[0]) ||
            !compare_ids(call, a, pairing.row[1], &next[1]))
            return false;
        match[t] = (uint32_t *)pairing.row[0];
    }
    const WfKeys *keys = kept_keys(call, a, match);
    if (keys->count == 0 && tables[0]->rows > 0)
        return wf_fail(call, "no id is in all of the tables");
    *(Results *)results = (Results){side_by_side(call, a, keys, match),
                                    table_of_misses(call, a, misses, (size_t)(next - misses))};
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
