/* Several files as one wide table. */
#include <glib.h>

#include "areas.h"

enum { STOP };

static bool same_cells(const WfColumn *a, const WfColumn *b, const uint32_t *rows, size_t count)
{
    bool same = !a->text == !b->text;
    for (size_t i = 0; same && i < count; i++) {
        if (rows[i] == WF_NO_ROW)
            continue;
        same = a->text ? g_strcmp0(a->text[i], b->text[rows[i]]) == 0
                       : a->numbers[i] == b->numbers[rows[i]] ||
                             (isnan(a->numbers[i]) && isnan(b->numbers[rows[i]]));
    }
    return same;
}

static const char *stem_of(WfCall *call, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return wf_text_n(call, name, strcspn(name, "."));
}

typedef struct {
    const WfTable *table;
    const WfColumn *column;
} Place;

/* Nomis repeats the date and the area's name in every file, and each table may have a "Total". */
static const WfTable *new_columns(WfCall *call, const char *path, const WfTable *table,
                                  GHashTable *seen)
{
    WfTable *kept = wf_table_new(call, table->keys);
    WfTexts repeated = {0}, renamed = {0};
    Place *places = WF_NEW(call, Place, table->width);
    const WfTable *matched = NULL;
    const uint32_t *rows = NULL;
    for (size_t j = 0; j < table->width; j++) {
        WfColumn column = table->columns[j];
        const Place *other = g_hash_table_lookup(seen, column.name);
        if (other && (!rows || other->table != matched))
            rows = wf_keys_match(call, table->keys, (matched = other->table)->keys);
        if (other && same_cells(&column, other->column, rows, table->rows)) {
            if (column.numbers)
                wf_texts_add(call, &repeated, column.name);
            continue;
        }
        if (other) {
            column.name = wf_format(call, "%s: %s", stem_of(call, path), column.name);
            wf_texts_add(call, &renamed, column.name);
        }
        places[j] = (Place){table, &table->columns[j]};
        g_hash_table_insert(seen, (void *)column.name, &places[j]);
        wf_table_add_from(kept, table, &column, NULL);
    }
    if (repeated.count)
        wf_note(call, "%s: left out what an earlier file has too: %s", path,
                wf_list(call, repeated, NAMED));
    if (renamed.count)
        wf_note(call, "%s: an earlier file has other columns of the same names, so these are %s",
                path, wf_list(call, renamed, NAMED));
    return kept;
}

const WfTable *join_files(WfCall *call, const Options *options, const WfTable *const *tables)
{
    WfFiles files = options->path;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    WfSetting *settings = WF_NEW(call, WfSetting, files.count + 2);
    for (size_t f = 0; f < files.count; f++) {
        const WfKeys *first = tables[0]->keys, *keys = tables[f]->keys;
        if (options->unmatched == STOP && f > 0 &&
            !(wf_keys_require(call, first, keys, files.path[f]) &&
              wf_keys_require(call, keys, first, files.path[0])))
            return NULL;
        settings[f] =
            (WfSetting){"tables", .value = new_columns(call, files.path[f], tables[f], seen)};
    }
    settings[files.count] = (WfSetting){"unmatched", options->unmatched == STOP ? "stop" : "drop"};
    return wf_result(wf_invoke(call, "table.join", settings), "data");
}
