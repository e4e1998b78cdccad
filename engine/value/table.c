#include <math.h>
#include <string.h>
#include <wardflow/maths.h>
#include <wardflow/table.h>

enum { PAGE = 4096, PAGES_AT_ONCE = 1024 };

WfTable *wf_table_new(WfCall *call, const WfKeys *keys)
{
    WfTable *table = WF_NEW(call, WfTable, 1);
    *table = (WfTable){.type = WF_TABLE, .keys = keys, .rows = keys->count};
    table->columns = WF_NEW(table, WfColumn, 0);
    wf_keep(table, keys);
    return table;
}

void wf_table_add(WfTable *table, WfColumn column)
{
    column.name = wf_text(table, column.name);
    column.label = wf_text(table, column.label);
    table->columns = wf_grow(table, table->columns, table->width + 1, sizeof column);
    table->columns[table->width++] = column;
}

double *wf_table_add_numbers(WfTable *table, const char *name, WfRole role)
{
    double *numbers = WF_NEW(table, double, table->rows);
    wf_table_add(table, (WfColumn){.name = name, .role = role, .numbers = numbers});
    return numbers;
}

const char **wf_table_add_text(WfTable *table, const char *name, WfRole role)
{
    const char **text = WF_NEW(table, const char *, table->rows);
    wf_table_add(table, (WfColumn){.name = name, .role = role, .text = text});
    return text;
}

static bool changes_nothing(const uint32_t *rows, size_t count)
{
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i++)
        differences |= rows[i] ^ i;
    return differences == 0;
}

static void gather(double *to, const double *from, const uint32_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = rows[i] == WF_NO_ROW ? NAN : from[rows[i]];
}

void wf_table_add_from(WfTable *table, const WfTable *source, const WfColumn *column,
                       const uint32_t *rows)
{
    WfColumn added = *column;
    if (!rows || changes_nothing(rows, table->rows)) {
        wf_keep(table, source);
    } else if (column->numbers) {
        double *numbers = WF_NEW(table, double, table->rows);
        gather(numbers, column->numbers, rows, table->rows);
        added.numbers = numbers;
    } else {
        const char **text = WF_NEW(table, const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            text[i] = rows[i] == WF_NO_ROW ? NULL : wf_text(table, column->text[rows[i]]);
        added.text = text;
    }
    wf_table_add(table, added);
}

/* Threads that met a fresh page at once would each clear one, so each takes its own first. */
static void touch_pages(void *cells, WfRange bytes)
{
    for (size_t at = bytes.begin; at < bytes.end; at += PAGE)
        ((volatile char *)cells)[at] = 0;
}

double *wf_cells_new(WfCall *call, const void *owner, size_t rows, size_t width)
{
    double *cells = wf_alloc(owner, rows, width * sizeof *cells);
    wf_parallel(call, rows * width * sizeof *cells, (size_t)PAGES_AT_ONCE * PAGE, touch_pages,
                cells);
    return cells;
}

typedef struct {
    const WfTable *source;
    const uint32_t *rows;
    size_t count;
    const WfColumn *columns;
} Gathering;

static void gather_column(void *context, WfRange range)
{
    const Gathering *g = context;
    const double *from = g->source->columns[range.begin].numbers;
    if (from)
        gather((double *)g->columns[range.begin].numbers, from, g->rows, g->count);
}

WfTable *wf_table_gather(WfCall *call, const WfTable *source, const WfKeys *keys,
                         const uint32_t *rows)
{
    WfTable *table = wf_table_new(call, keys);
    bool shared = changes_nothing(rows, table->rows);
    size_t copied = 0;
    for (size_t j = 0; !shared && j < source->width; j++)
        copied += source->columns[j].numbers != NULL;
    double *cells = wf_cells_new(call, table, table->rows, copied);
    for (const WfColumn *c = source->columns; c < source->columns + source->width; c++) {
        if (shared || c->text) {
            wf_table_add_from(table, source, c, shared ? NULL : rows);
            continue;
        }
        wf_table_add(table, (WfColumn){c->name, c->label, c->role, cells});
        cells += table->rows;
    }
    if (copied)
        wf_parallel(call, table->width, 1, gather_column,
                    &(Gathering){source, rows, table->rows, table->columns});
    return table;
}

WfTable *wf_table_subset(WfCall *call, const WfTable *table, size_t count, const uint32_t *rows)
{
    return wf_table_gather(call, table, wf_keys_subset(call, table->keys, count, rows), rows);
}

WfTexts wf_column_names(const void *owner, const WfColumn *columns, size_t width)
{
    WfTexts names = {0};
    for (size_t j = 0; j < width; j++)
        wf_texts_add(owner, &names, columns[j].name);
    return names;
}

const WfColumn *wf_table_find(const WfTable *table, const char *name)
{
    for (size_t j = 0; j < table->width; j++)
        if (strcmp(table->columns[j].name, name) == 0)
            return &table->columns[j];
    return NULL;
}

const WfColumn *wf_table_column(WfCall *call, const WfTable *table, const char *name)
{
    const WfColumn *column = wf_table_find(table, name);
    if (!column) {
        WfTexts names = wf_column_names(call, table->columns, table->width);
        const char *hint = wf_suggest(call, name, names);
        wf_fail(call, "no column '%s'%s", name,
                *hint ? hint : wf_format(call, "; there are %s", wf_list(call, names, 12)));
    }
    return column;
}

WF_VECTORISED static size_t count_missing(const double *x, size_t count)
{
    size_t missing = 0;
    for (size_t i = 0; i < count; i++)
        missing += !(fabs(x[i]) < INFINITY);
    return missing;
}

static bool check_complete(WfCall *call, const WfTable *table, const WfColumn *column)
{
    size_t missing = count_missing(column->numbers, table->rows), row = 0;
    if (missing == 0)
        return true;
    while (isfinite(column->numbers[row]))
        row++;
    const char *others =
        missing > 1 ? wf_format(call, " (and %s more)", wf_count(call, missing - 1)) : "";
    return wf_fail(call,
                   "area '%s'%s has no value for '%s'; fill it in, or leave out the area or "
                   "the variable",
                   table->keys->id[row], others, column->name);
}

const double *wf_table_numbers(WfCall *call, const WfTable *table, const char *name)
{
    const WfColumn *column = wf_table_column(call, table, name);
    if (!column)
        return NULL;
    if (!column->numbers)
        wf_fail(call, "column '%s' holds text, not numbers", name);
    return column->numbers && check_complete(call, table, column) ? column->numbers : NULL;
}

const double *wf_table_weights(WfCall *call, const WfKeys *areas, const WfTable *table,
                               const char *name)
{
    double *weight = WF_NEW(call, double, areas->count);
    for (size_t i = 0; i < areas->count; i++)
        weight[i] = 1;
    if (!table && !name)
        return weight;
    if (!table || (!name && table->width != 1)) {
        wf_fail(call, "give both `weights`, a table, and `weight`, the name of its column");
        return NULL;
    }
    const double *given = wf_table_numbers(call, table, name ? name : table->columns->name);
    const uint32_t *row = given ? wf_keys_require(call, areas, table->keys, "the weights") : NULL;
    for (size_t i = 0; row && i < areas->count; i++)
        if ((weight[i] = given[row[i]]) <= 0) {
            wf_fail(call, "area '%s' has the weight %g; weights must be above 0, so leave it out",
                    areas->id[i], weight[i]);
            return NULL;
        }
    return row ? weight : NULL;
}

const char *const *wf_table_text(WfCall *call, const WfTable *table, const char *name)
{
    if (table->keys->name && strcmp(table->keys->name, name) == 0)
        return table->keys->id;
    const WfColumn *column = wf_table_column(call, table, name);
    if (!column || column->text)
        return column ? column->text : NULL;
    const char **text = WF_NEW(call, const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        text[i] = isnan(column->numbers[i]) ? NULL : wf_number_text(text, column->numbers[i]);
    return text;
}

typedef struct {
    WfCall *call;
    const WfTable *table;
} Checking;

static void check_column(void *context, WfRange range)
{
    const Checking *checking = context;
    check_complete(checking->call, checking->table, &checking->table->columns[range.begin]);
}

const WfTable *wf_table_variables(WfCall *call, const WfTable *table)
{
    WfTable *variables = wf_table_new(call, table->keys);
    WfTexts text = {0};
    for (size_t j = 0; j < table->width; j++) {
        if (table->columns[j].numbers)
            wf_table_add_from(variables, table, &table->columns[j], NULL);
        else
            wf_texts_add(call, &text, table->columns[j].name);
    }
    if (variables->width == 0 || table->rows == 0) {
        wf_fail(call, table->rows ? "the table has no number columns" : "the table has no rows");
        return NULL;
    }
    if (text.count)
        wf_note(call, "left out %s: %s", wf_counted(call, text.count, "text column"),
                wf_list(call, text, SIZE_MAX));
    Checking checking = {call, variables};
    return wf_parallel(call, variables->width, 1, check_column, &checking) ? variables : NULL;
}

WfMatrix *wf_matrix_new(WfCall *call, const WfKeys *keys, size_t width, const WfColumn *columns)
{
    WfMatrix *matrix = WF_NEW(call, WfMatrix, 1);
    *matrix = (WfMatrix){WF_MATRIX,
                         keys,
                         keys->count,
                         width,
                         WF_NEW(matrix, WfColumn, width),
                         wf_cells_new(call, matrix, keys->count, width)};
    wf_keep(matrix, keys);
    for (size_t j = 0; j < width; j++)
        matrix->columns[j] = columns ? (WfColumn){.name = wf_text(matrix, columns[j].name),
                                                  .label = wf_text(matrix, columns[j].label),
                                                  .role = columns[j].role}
                                     : (WfColumn){.name = wf_format(matrix, "x%zu", j + 1)};
    return matrix;
}

WfTable *wf_table_of_measures(WfCall *call, const WfMeasured *measures)
{
    WfTexts names = {0};
    while (measures[names.count].name)
        wf_texts_add(call, &names, measures[names.count].name);
    WfTable *table = wf_table_new(call, wf_keys_new(call, "measure", names.count, names.item));
    double *value = wf_table_add_numbers(table, "value", WF_STATISTIC);
    for (size_t m = 0; m < names.count; m++)
        value[m] = measures[m].value;
    return table;
}
