/* Long tables, with one row for each area and category, made wide. */
#include <glib.h>

#include "sheet.h"

enum { MOST_CATEGORIES = 16 };

/* Distinct texts, numbered in the order that they first appear. */
typedef struct {
    WfTexts texts;
    uint32_t *of;    /* for each row */
    uint32_t *first; /* row of each text */
} Groups;

static Groups group_rows(WfCall *call, const char *const *text, size_t rows)
{
    Groups groups = {{0, WF_NEW(call, const char *, rows)},
                     WF_NEW(call, uint32_t, rows),
                     WF_NEW(call, uint32_t, rows)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < rows; i++) {
        const uint32_t *first = g_hash_table_lookup(seen, text[i]);
        groups.of[i] = (uint32_t)(first ? (size_t)(first - groups.first) : groups.texts.count);
        if (first)
            continue;
        groups.first[groups.of[i]] = (uint32_t)i;
        g_hash_table_insert(seen, (void *)text[i], &groups.first[groups.of[i]]);
        groups.texts.item[groups.texts.count++] = text[i];
    }
    return groups;
}

static bool describes_area(const WfColumn *column, const Groups *areas, size_t rows)
{
    for (size_t i = 0; column->text && i < rows; i++)
        if (g_strcmp0(column->text[i], column->text[areas->first[areas->of[i]]]) != 0)
            return false;
    return column->text != NULL;
}

/* The ONS gives each category twice: "Age" in words and "Age Code". */
static bool repeats_another(WfCall *call, const WfTable *table, const char *name)
{
    size_t length = strlen(name), suffix = strlen(" code");
    return length > suffix && g_ascii_strcasecmp(name + length - suffix + 1, "code") == 0 &&
           wf_table_find(table, wf_text_n(call, name, length - suffix));
}

static const char *const *complete_text(Sheet *sheet, const WfTable *table, const char *name)
{
    const char *const *text =
        sheet_column(sheet, name) < 0 ? NULL : wf_table_text(sheet->call, table, name);
    for (size_t i = 0; text && i < table->rows; i++) {
        if (!text[i]) {
            sheet_problem(sheet, sheet->row[i], "the row has nothing in column '%s'", name);
            return NULL;
        }
    }
    return text;
}

/* Each row's variable: its categories, joined. */
static const char *const *name_variables(Sheet *sheet, const WfTable *table, const Groups *areas)
{
    WfCall *call = sheet->call;
    WfTexts columns = sheet->options->pivot;
    for (size_t j = 0; sheet->options->pivot.count == 0 && j < table->width; j++) {
        const WfColumn *c = &table->columns[j];
        if (c->text && !describes_area(c, areas, table->rows) &&
            !repeats_another(call, table, c->name))
            wf_texts_add(call, &columns, c->name);
    }
    if (columns.count > MOST_CATEGORIES) {
        sheet_problem(sheet, NULL,
                      "a long table may have at most %d columns of categories; choose them with "
                      "pivot=NAME,NAME",
                      MOST_CATEGORIES);
        return NULL;
    }
    const char **names = WF_NEW(call, const char *, table->rows);
    for (size_t c = 0; c < columns.count; c++) {
        const char *const *part = complete_text(sheet, table, columns.item[c]);
        if (!part)
            return NULL;
        for (size_t i = 0; i < table->rows; i++)
            names[i] = c ? wf_format(names, "%s: %s", names[i], part[i]) : part[i];
    }
    if (columns.count)
        wf_texts_add(call, &sheet->notes,
                     wf_format(call, "made the long table wide, with a variable for each %s",
                               wf_list(call, columns, SIZE_MAX)));
    else
        sheet_problem(sheet, NULL, "no column tells an area's rows apart; set pivot=NAME");
    return columns.count ? names : NULL;
}

static const double *find_values(Sheet *sheet, const WfTable *table)
{
    const Options *options = sheet->options;
    WfTexts found = {0};
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++)
        if (c->numbers && (options->values ? strcmp(options->values, c->name) == 0
                                           : wf_texts_find(options->pivot, c->name) < 0))
            wf_texts_add(sheet->call, &found, c->name);
    if (found.count == 1)
        return wf_table_find(table, found.item[0])->numbers;
    if (!options->values || sheet_column(sheet, options->values) >= 0)
        sheet_problem(sheet, NULL, "set values=NAME to the column of numbers to spread out");
    return NULL;
}

static bool spread(Sheet *sheet, WfTable *wide, const Groups *areas, const Groups *variables,
                   const double *values)
{
    size_t rows = wide->rows, size = rows * variables->texts.count;
    double *cells = WF_NEW(wide, double, size);
    uint32_t *taken_by = WF_NEW(sheet->call, uint32_t, size);
    for (size_t c = 0; c < size; c++)
        cells[c] = NAN;
    for (size_t i = 0; i < sheet->rows; i++) {
        size_t c = variables->of[i] * rows + wide->keys->order[areas->of[i]];
        if (taken_by[c])
            return sheet_problem(
                sheet, sheet->row[i], "'%s' has '%s' twice; it is also on line %zu",
                areas->texts.item[areas->of[i]], variables->texts.item[variables->of[i]],
                line_of(&sheet->records, sheet->row[taken_by[c] - 1]));
        taken_by[c] = (uint32_t)i + 1;
        cells[c] = values[i];
    }
    for (size_t v = 0; v < variables->texts.count; v++)
        wf_table_add(wide,
                     (WfColumn){.name = variables->texts.item[v], .numbers = cells + v * rows});
    if (size > sheet->rows)
        wf_texts_add(sheet->call, &sheet->notes,
                     wf_format(sheet->call, "left missing %s with no row in the file",
                               wf_counted(sheet->call, size - sheet->rows, "value")));
    return true;
}

/* A list of pairs of areas has the same form, and would make a table of n x n. */
static bool is_grid(Sheet *sheet, const Groups *areas, const Groups *variables)
{
    bool asked = sheet->options->pivot.count > 0 || sheet->options->values;
    size_t width = variables->texts.count;
    return (width <= MOST_COLUMNS &&
            areas->texts.count * width <= sheet->rows * (asked ? 100 : 2)) ||
           sheet_problem(sheet, NULL,
                         "the ids in '%s' are repeated, but %s are too few for a long table of %s "
                         "and %s; set id=none to read the rows as they are",
                         sheet->field[sheet->id].name, wf_counted(sheet->call, sheet->rows, "row"),
                         wf_counted(sheet->call, areas->texts.count, "area"),
                         wf_counted(sheet->call, width, "variable"));
}

const WfTable *pivot(Sheet *sheet, const WfTable *table)
{
    WfCall *call = sheet->call;
    const char *id = sheet->field[sheet->id].name;
    const char *const *ids = complete_text(sheet, table, id);
    const double *values = ids ? find_values(sheet, table) : NULL;
    if (!values)
        return NULL;
    Groups areas = group_rows(call, ids, table->rows);
    const char *const *names = name_variables(sheet, table, &areas);
    if (!names)
        return NULL;
    Groups variables = group_rows(call, names, table->rows);
    if (!is_grid(sheet, &areas, &variables))
        return NULL;
    WfTable *wide =
        wf_table_new(call, wf_keys_sorted(call, id, areas.texts.count, areas.texts.item, NULL));
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        if (c->text == ids || !describes_area(c, &areas, table->rows) ||
            wf_texts_find(variables.texts, c->name) >= 0)
            continue;
        const char **text = wf_table_add_text(wide, c->name, WF_PLAIN);
        for (size_t p = 0; p < wide->rows; p++)
            text[wide->keys->order[p]] = wf_text(wide, c->text[areas.first[p]]);
    }
    return spread(sheet, wide, &areas, &variables, values) ? wide : NULL;
}
