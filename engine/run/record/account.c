#include <math.h>

#include "run/job.h"

static constexpr size_t LARGEST_SUMMED = 32 << 20;
static constexpr double NEAR_EQUAL = 1e-6;

static json_t *describe_columns(const WfKeys *keys, const WfColumn *columns, size_t width)
{
    static const char *const roles[] = {"plain", "embedding", "class", "statistic"};
    json_t *named = json_object();
    for (const WfColumn *column = columns; column < columns + width; column++)
        if (column->role != WF_PLAIN && (!column->text || column->role == WF_CLASS))
            json_object_set_new(named, column->name, json_string(roles[column->role]));
    return json_pack("{so sI so}", "id", wf_json_text(keys->name), "rows", (json_int_t)keys->count,
                     "roles", named);
}

static json_t *describe_written(const void *value)
{
    const WfTable *table = value;
    const WfMatrix *matrix = value;
    switch (value ? wf_type(value) : WF_ANY) {
    case WF_TABLE:
        return describe_columns(table->keys, table->columns, table->width);
    case WF_MATRIX:
        return describe_columns(matrix->keys, matrix->columns, matrix->width);
    default:
        return NULL;
    }
}

static json_t *describe_result(const void *owner, const void *value, size_t bytes)
{
    json_t *description = json_pack("{ss}", "type", wf_type_name(wf_type(value)));
    if (bytes <= LARGEST_SUMMED)
        json_object_set_new(description, "checksum",
                            json_string(wf_checksum(owner, wf_value_write, value)));
    if (wf_type(value) == WF_MATRIX) {
        const WfMatrix *matrix = value;
        json_object_set_new(description, "rows", json_integer((json_int_t)matrix->rows));
        json_object_set_new(description, "variables",
                            wf_json_texts(wf_column_names(owner, matrix->columns, matrix->width)));
    }
    return description;
}

/* Where a table's rows name an embedding's columns, its first statistic is their eigenvalue. Those
 * with near-equal eigenvalues are fixed only as a subspace. */
static void add_subspaces(json_t *groups, const WfTable *vectors, const WfTable *values)
{
    const WfColumn *statistic = values->columns;
    while (statistic < values->columns + values->width && statistic->role != WF_STATISTIC)
        statistic++;
    if (statistic == values->columns + values->width || !statistic->numbers ||
        values->rows > vectors->width)
        return;
    json_t *group = NULL;
    for (size_t i = 1; i < values->rows; i++) {
        const WfColumn *column = wf_table_find(vectors, values->keys->id[i]);
        bool tied = column && column->role == WF_EMBEDDING &&
                    fabs(statistic->numbers[i] - statistic->numbers[i - 1]) <= NEAR_EQUAL;
        if (tied && !group)
            json_array_append_new(groups, group = json_pack("[s]", values->keys->id[i - 1]));
        if (tied)
            json_array_append_new(group, json_string(column->name));
        group = tied ? group : NULL;
    }
}

/* The cache knows a file by its name and bytes, so what it repeats must not say where one lay. */
static json_t *without_folders(const Node *node, WfTexts texts)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < texts.count; i++) {
        g_autoptr(GString) line = g_string_new(texts.item[i]);
        for (size_t f = 0; f < node->file_count; f++) {
            g_autofree char *name = g_path_get_basename(node->files[f]->path);
            g_string_replace(line, node->files[f]->path, name, 0);
        }
        json_array_append_new(lines, wf_json_text(line->str));
    }
    return lines;
}

json_t *wf_account_new(const Node *node, const WfJournal *journal, const WfResults *results,
                       const void *written)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    json_t *made = json_object(), *subspaces = json_array();
    for (size_t r = 0; r < results->count; r++) {
        const void *value = results->value[r];
        if (value)
            json_object_set_new(made, results->name[r],
                                describe_result(scratch, value, node->slots[r].bytes));
        if (r > 0 && value && results->value[0] && wf_type(value) == WF_TABLE &&
            wf_type(results->value[0]) == WF_TABLE)
            add_subspaces(subspaces, results->value[0], value);
    }
    return wf_json_own(node, json_pack("{so so so so so so*}", "notes",
                                       without_folders(node, journal->notes), "findings",
                                       without_folders(node, journal->findings), "invoked",
                                       wf_json_texts(journal->invoked), "results", made,
                                       "subspaces", subspaces, "table", describe_written(written)));
}
