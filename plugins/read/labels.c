/* Readable names for variables, from a table such as publishers supply. */
#include <glib.h>

#include "areas.h"

/* The column that holds most of the table's variable names. */
static const WfColumn *find_names(const WfTable *labels, GHashTable *columns)
{
    const WfColumn *best = NULL;
    size_t most = 0;
    for (const WfColumn *c = labels->columns; c < labels->columns + labels->width; c++) {
        g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < labels->rows; i++)
            if (c->text && c->text[i] && g_hash_table_contains(columns, c->text[i]))
                g_hash_table_add(found, (void *)c->text[i]);
        if (g_hash_table_size(found) > most) {
            most = g_hash_table_size(found);
            best = c;
        }
    }
    return best;
}

static const WfColumn *find_labels(WfCall *call, const Options *options, const WfTable *labels,
                                   const WfColumn *names)
{
    if (options->label_column)
        return wf_table_column(call, labels, options->label_column);
    for (const char *const *word = WF_NAMES("label", "description", "name"); *word; word++)
        for (const WfColumn *c = labels->columns; c < labels->columns + labels->width; c++)
            if (c != names && strcasestr(c->name, *word))
                return c;
    if (labels->width == 2)
        return &labels->columns[names == labels->columns];
    wf_fail(call, "%s: set label_column to the column of labels; there are %s",
            options->labels.path,
            wf_list(call, wf_column_names(call, labels->columns, labels->width), NAMED));
    return NULL;
}

const WfTable *with_labels(WfCall *call, const Options *options, const WfTable *table)
{
    const char *path = options->labels.path;
    const WfSetting *settings =
        WF_SETTINGS({"path", .items = {1, &path}}, {"id", "none"}, {"text", "*"});
    const WfTable *labels = wf_result(wf_invoke(call, "read.table", settings), "data");
    if (!labels)
        return NULL;
    WfTable *labelled = wf_table_new(call, table->keys);
    for (size_t j = 0; j < table->width; j++)
        wf_table_add_from(labelled, table, &table->columns[j], NULL);
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < table->width; j++)
        g_hash_table_insert(columns, (void *)table->columns[j].name, &labelled->columns[j]);
    const WfColumn *names = find_names(labels, columns);
    if (!names)
        wf_fail(call, "%s: no column holds the names of the variables", path);
    const WfColumn *texts = names ? find_labels(call, options, labels, names) : NULL;
    if (!texts)
        return NULL;
    for (size_t i = 0; i < labels->rows; i++) {
        WfColumn *column = names->text[i] ? g_hash_table_lookup(columns, names->text[i]) : NULL;
        if (column && texts->text[i])
            column->label = wf_text(labelled, texts->text[i]);
    }
    WfTexts bare = {0};
    for (size_t j = 0; j < table->width; j++)
        if (labelled->columns[j].numbers && !labelled->columns[j].label)
            wf_texts_add(call, &bare, table->columns[j].name);
    if (bare.count)
        wf_note(call, "%s has no label for %s", path, wf_list(call, bare, NAMED));
    return labelled;
}
