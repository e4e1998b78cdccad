#include "run/record/published.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool wf_published_is_table(const char *name)
{
    return g_str_has_suffix(name, ".csv") || g_str_has_suffix(name, ".tsv");
}

/* Unquotes the cell at *at in place, and steps past it. Returns what ended it. */
static char cut_cell(char **at, char separator)
{
    char *read = *at, *write = *at;
    for (bool quoted = false; *read && (quoted || (*read != separator && *read != '\n')); read++) {
        if (*read == '"' && !(quoted && read[1] == '"'))
            quoted = !quoted;
        else
            *write++ = *(read += *read == '"');
    }
    char ending = *read;
    *write = '\0';
    *at = read + (ending != '\0');
    return ending;
}

static void add_column(WfTable *table, const char *const *cells, size_t width, const json_t *roles)
{
    const char *role = wf_json_get(roles, cells[0]);
    bool embedding = strcmp(role, "embedding") == 0,
         numeric = embedding || strcmp(role, "statistic") == 0;
    double *numbers =
        numeric ? wf_table_add_numbers(table, cells[0], embedding ? WF_EMBEDDING : WF_STATISTIC)
                : NULL;
    const char **text =
        numeric ? NULL : wf_table_add_text(table, cells[0], *role ? WF_CLASS : WF_PLAIN);
    for (size_t p = 0; p < table->rows; p++) {
        const char *cell = cells[(p + 1) * width];
        size_t row = table->keys->order[p];
        if (text)
            text[row] = *cell ? cell : NULL;
        else if (numbers && !wf_number_parse(cell, &numbers[row]))
            numbers[row] = NAN;
    }
}

const WfTable *wf_published_read(WfCall *call, const char *folder, const json_t *output)
{
    const char *path = wf_format(call, "%s/%s", folder, wf_json_get(output, "name"));
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, &error)) {
        wf_fail(call, "%s", error->message);
        return NULL;
    }
    WfTexts cells = {0};
    const void *holder = wf_alloc(call, 0, 0);
    wf_defer(holder, g_free, contents);
    size_t width = 0;
    char separator = g_str_has_suffix(path, ".tsv") ? '\t' : ',';
    for (char *at = contents + (g_str_has_prefix(contents, "\xef\xbb\xbf") ? 3 : 0); *at;) {
        wf_texts_add(call, &cells, at);
        if (cut_cell(&at, separator) != separator && width == 0)
            width = cells.count;
    }
    if (width == 0 || cells.count % width != 0) {
        wf_fail(call, "%s is not as it was written: its rows differ in length", path);
        return NULL;
    }

    const json_t *description = json_object_get(output, "table");
    size_t rows = cells.count / width - 1, first = *wf_json_get(description, "id") != '\0';
    const char **ids = WF_NEW(call, const char *, rows);
    for (size_t p = 0; p < rows; p++)
        ids[p] = cells.item[(p + 1) * width];
    const WfKeys *keys = first ? wf_keys_sorted(call, cells.item[0], rows, ids, NULL)
                               : wf_keys_numbered(call, NULL, rows);
    WfTable *table = keys ? wf_table_new(call, keys) : NULL;
    for (size_t j = first; table && j < width; j++)
        add_column(table, cells.item + j, width, json_object_get(description, "roles"));
    if (table)
        wf_keep(table, holder);
    return table;
}
