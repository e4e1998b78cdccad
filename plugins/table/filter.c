#include <glib.h>

#include "common.h"

typedef struct {
    const WfTable *data, *lookup;
    const char *column;
    WfTexts keep, drop;
    double at_least, at_most;
    int unmatched;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool is_bounded(const Args *a)
{
    return !isnan(a->at_least) || !isnan(a->at_most);
}

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    if (is_bounded(a) && !a->column)
        return wf_fail(call, "'at_least' and 'at_most' need a 'column'");
    return a->keep.count || a->drop.count || is_bounded(a) ||
           wf_fail(call, "give 'keep', 'drop', 'at_least' or 'at_most'");
}

/* Unmarks the rows whose value is (or is not) among those wanted. Each must occur. */
static bool sift(WfCall *call, const char *const *cells, size_t rows, WfTexts wanted, bool keep,
                 bool *marked)
{
    if (wanted.count == 0)
        return true;
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) matched = g_hash_table_new(g_str_hash, g_str_equal);
    WfTexts values = {0};
    for (size_t i = 0; i < rows; i++)
        if (cells[i] && g_hash_table_add(distinct, (void *)cells[i]))
            wf_texts_add(call, &values, cells[i]);
    for (const char **w = wanted.item; w < wanted.item + wanted.count; w++) {
        bool exact = g_hash_table_contains(distinct, *w), found = exact;
        g_hash_table_add(matched, (void *)*w);
        for (size_t v = 0; !exact && v < values.count; v++)
            if (g_pattern_match_simple(*w, values.item[v])) {
                found = true;
                g_hash_table_add(matched, (void *)values.item[v]);
            }
        if (!found)
            return wf_fail(call, "no area has the value '%s'%s", *w, wf_suggest(call, *w, values));
    }
    for (size_t i = 0; i < rows; i++)
        marked[i] &= keep == (cells[i] && g_hash_table_contains(matched, cells[i]));
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *data = a->data, *lookup = a->lookup;
    if (!match_lookup(call, &data, &lookup, a->unmatched))
        return false;
    const WfTable *source = lookup ? lookup : data;
    bool *marked = WF_NEW(call, bool, data->rows);
    const double *x = is_bounded(a) ? wf_table_numbers(call, source, a->column) : NULL;
    bool listed = a->keep.count || a->drop.count;
    const char *const *cells =
        a->column && listed ? wf_table_text(call, source, a->column) : data->keys->id;
    for (size_t i = 0; i < data->rows; i++)
        marked[i] = !x || !(x[i] < a->at_least || x[i] > a->at_most);
    if (wf_failed(call) || !sift(call, cells, data->rows, a->keep, true, marked) ||
        !sift(call, cells, data->rows, a->drop, false, marked))
        return false;
    const WfTable *kept = ((Results *)results)->data = marked_rows(call, data, marked);
    wf_note(call, "kept %s of %s", wf_count(call, kept->rows),
            wf_counted(call, data->rows, "area"));
    return kept->rows > 0 || wf_fail(call, "no areas are left");
}

const WfOp table_filter = {
    .name = "table.filter",
    .revision = 1,
    .summary = "Keeps the areas that meet every condition on one column, of the data or a lookup.",
    .example =
        "south: {use: table.filter, data: census, lookup: areas, column: district, keep: [South*]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(Args, column, "The column to test. By default, the ids.", WF_OPTIONAL),
            WF_PARAM(Args, keep, "Values to keep, or patterns with * and ?.", WF_OPTIONAL),
            WF_PARAM(Args, drop, "Values to leave out, or patterns.", WF_OPTIONAL),
            WF_PARAM(Args, at_least, "The smallest number to keep.", WF_OPTIONAL),
            WF_PARAM(Args, at_most, "The largest number to keep.", WF_OPTIONAL), LOOKUP(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The areas kept.")),
    .check = check,
    .run = run,
};
