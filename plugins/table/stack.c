#include <glib.h>

#include "common.h"

typedef struct {
    WfValues tables;
    int unmatched;
} Args;

typedef struct {
    const WfTable *data;
} Results;

/* One column, as each table has it. */
typedef struct {
    const WfColumn *first;
    const WfColumn **in; /* NULL where a table lacks it */
    size_t found;
} Pieces;

static const WfKeys *all_keys(WfCall *call, const WfTable *const *tables, size_t count)
{
    WfTexts ids = {0, WF_NEW(call, const char *, 0)};
    const char *heading = tables[0]->keys->name;
    for (size_t t = 0; t < count; t++) {
        if (!tables[t]->keys->name != !heading) {
            wf_fail(call, "table %zu has no ids, though table %zu has; name its id column",
                    heading ? t + 1 : 1, heading ? 1 : t + 1);
            return NULL;
        }
        for (size_t p = 0; p < tables[t]->rows; p++)
            wf_texts_add(call, &ids, tables[t]->keys->id[tables[t]->keys->order[p]]);
    }
    size_t repeated[2] = {0};
    const WfKeys *keys = heading ? wf_keys_sorted(call, heading, ids.count, ids.item, repeated)
                                 : wf_keys_numbered(call, NULL, ids.count);
    if (!keys)
        wf_fail(call,
                "the id '%s' is repeated; give each row an id of its own, or use table.join for "
                "tables of the same areas",
                ids.item[*repeated]);
    return keys;
}

typedef struct {
    WfCall *call;
    const Args *a;
    WfTable *stack;
    const Pieces **pieces; /* for each of its columns */
    double *cells;
    const uint32_t *rows; /* in the stack, of each row of each table in turn */
} Job;

static const uint32_t *rows_in(WfCall *call, const WfKeys *stack, const WfTable *const *tables,
                               size_t count)
{
    uint32_t *rows = WF_NEW(call, uint32_t, stack->count);
    for (size_t t = 0, first = 0; t < count; first += tables[t++]->rows)
        for (size_t p = 0; p < tables[t]->rows; p++)
            rows[first + tables[t]->keys->order[p]] = stack->order[first + p];
    return rows;
}

static void fill_column(void *context, WfRange range)
{
    const Job *job = context;
    WfTable *stack = job->stack;
    WfColumn *column = &stack->columns[range.begin];
    double *numbers = column->numbers ? job->cells + range.begin * stack->rows : NULL;
    const char **text = numbers ? NULL : WF_NEW(stack, const char *, stack->rows);
    const uint32_t *row = job->rows;
    for (size_t t = 0; t < job->a->tables.count; t++) {
        size_t count = ((const WfTable *)job->a->tables.item[t])->rows;
        const WfColumn *piece = job->pieces[range.begin]->in[t];
        if (piece && !piece->numbers != !numbers) {
            wf_fail(job->call, "'%s' holds numbers in one table and text in another", column->name);
            return;
        }
        for (size_t i = 0; numbers && i < count; i++)
            numbers[row[i]] = piece ? piece->numbers[i] : NAN;
        for (size_t i = 0; text && piece && i < count; i++)
            text[row[i]] = wf_text(stack, piece->text[i]);
        row += count;
    }
    column->numbers = numbers;
    column->text = text;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *const *tables = (const WfTable *const *)a->tables.item;
    const WfKeys *keys = all_keys(call, tables, a->tables.count);
    if (!keys)
        return false;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    WfTexts names = {0}, partial = {0};
    for (size_t t = 0; t < a->tables.count; t++)
        for (const WfColumn *c = tables[t]->columns; c < tables[t]->columns + tables[t]->width;
             c++) {
            Pieces *pieces = g_hash_table_lookup(by_name, c->name);
            if (!pieces) {
                pieces = WF_NEW(call, Pieces, 1);
                *pieces = (Pieces){c, WF_NEW(call, const WfColumn *, a->tables.count), 0};
                g_hash_table_insert(by_name, (void *)c->name, pieces);
                wf_texts_add(call, &names, c->name);
            }
            pieces->in[t] = c;
            pieces->found++;
        }
    WfTable *stack = wf_table_new(call, keys);
    Job job = {call, a, stack, WF_NEW(call, const Pieces *, names.count)};
    for (size_t j = 0; j < names.count; j++) {
        const Pieces *pieces = g_hash_table_lookup(by_name, names.item[j]);
        bool everywhere = pieces->found == a->tables.count;
        if (!everywhere)
            wf_texts_add(call, &partial, names.item[j]);
        job.pieces[stack->width] = pieces;
        if (everywhere || a->unmatched != DROP)
            wf_table_add(stack, *pieces->first);
    }
    const char *which =
        wf_format(call, "%s that some table lacks: %s", wf_counted(call, partial.count, "column"),
                  wf_list(call, partial, SIZE_MAX));
    if (partial.count && a->unmatched == STOP)
        return wf_fail(call, "%s; set unmatched to drop or keep", which);
    if (partial.count)
        wf_note(call, "%s %s", a->unmatched == DROP ? "dropped" : "left gaps in", which);
    ((Results *)results)->data = stack;
    job.rows = rows_in(call, keys, tables, a->tables.count);
    job.cells = wf_cells_new(call, stack, stack->rows, stack->width);
    return wf_parallel(call, stack->width, 1, fill_column, &job);
}

const WfOp table_stack = {
    .name = "table.stack",
    .revision = 2,
    .summary = "Puts tables of different areas one under another, matching their columns by name.",
    .example = "small: {use: table.filter, data: census, column: residents, at_most: 299}\n"
               "large: {use: table.filter, data: census, column: residents, at_least: 300}\n"
               "all: {use: table.stack, tables: [small, large]}",
    WF_ARGS(
        Args, WF_PORT(Args, tables, "The tables, which share no id.", WF_ACCEPTS(WF_TABLE)),
        WF_PARAM(Args, unmatched,
                 "What to do about a column that some table lacks; keep leaves it missing there.",
                 WF_CHOICES("stop", "drop", "keep"))),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The rows of all the tables.")),
    .run = run,
};
