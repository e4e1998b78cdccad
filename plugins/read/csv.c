/* Comma-separated text, parsed on all threads straight into columns. */
#include "csv.h"

#include <glib.h>
#include <string.h>

enum { ROWS_AT_ONCE = 256, SAMPLED_ROWS = 200 };

typedef struct {
    WfCall *call;
    const char *path;
    Bytes bytes;
    size_t rows, width;
    const char **record; /* where each row begins */
    WfTexts names;
    size_t *position; /* of each row among the records, once rows are in id order */
    double **numbers;
    const char ***text;
    WfTable *table;
} Csv;

static size_t line_of(const Csv *csv, const char *at)
{
    size_t line = 1;
    for (const char *c = csv->bytes.begin; c < at; c++)
        line += *c == '\n';
    return line;
}

static bool ends_cell(const char *at, const char *end)
{
    return at == end || *at == ',' || *at == '\n' || *at == '\r';
}

/* Leaves `at` on what ends the cell. With no owner, only skips. */
static const char *take_cell(const void *owner, const char **at, const char *end)
{
    g_autoptr(GString) cell = g_string_new("");
    const char *c = *at;
    for (bool quoted = false; c < end && (quoted || !ends_cell(c, end)); c++) {
        if (*c == '"' && !(quoted && c + 1 < end && c[1] == '"'))
            quoted = !quoted;
        else
            g_string_append_c(cell, *(c += *c == '"'));
    }
    *at = c;
    return owner ? wf_text(owner, g_strstrip(cell->str)) : NULL;
}

static WfTexts take_record(const void *owner, const char *at, const char *end)
{
    WfTexts cells = {0};
    do
        wf_texts_add(owner, &cells, take_cell(owner, &at, end));
    while (at < end && *at++ == ',');
    return cells;
}

static void find_records(Csv *csv)
{
    const char *end = csv->bytes.end;
    for (const char *at = csv->bytes.begin; at < end;) {
        if (*at != '\n' && *at != '\r') {
            csv->record = wf_grow(csv->call, csv->record, csv->rows + 1, sizeof at);
            csv->record[csv->rows++] = at;
        }
        bool quoted = false;
        do {
            const char *stop = memchr(at, '\n', (size_t)(end - at));
            stop = stop ? stop + 1 : end;
            for (; (at = memchr(at, '"', (size_t)(stop - at))); at++)
                quoted = !quoted;
            at = stop;
        } while (quoted && at < end);
    }
}

/* A column is numbers if most of its cells are, so that a mistyped cell is an error. */
static int *vote_on_types(const Csv *csv)
{
    int *votes = WF_NEW(csv->call, int, csv->width);
    for (size_t i = 0; i < csv->rows; i += csv->rows / SAMPLED_ROWS + 1) {
        WfTexts cells = take_record(votes, csv->record[i], csv->bytes.end);
        double number = 0;
        for (size_t j = 0; j < wf_min(cells.count, csv->width); j++)
            votes[j] += !*cells.item[j] ? 0 : wf_number_parse(cells.item[j], &number) ? 1 : -1;
    }
    return votes;
}

static bool parse_row(const Csv *csv, size_t row)
{
    const char *begin = csv->record[csv->position[row]], *at = begin, *end = csv->bytes.end;
    for (size_t j = 0; j < csv->width; j++) {
        const char *stop = csv->numbers[j] ? wf_number_scan(at, end, &csv->numbers[j][row]) : NULL;
        if (stop && ends_cell(stop, end)) {
            at = stop;
        } else if (csv->numbers[j]) {
            const char *cell = take_cell(csv->call, &at, end);
            csv->numbers[j][row] = NAN;
            if (*cell && !wf_number_parse(cell, &csv->numbers[j][row]))
                return wf_fail(csv->call, "%s:%zu: column '%s' holds '%s', which is not a number",
                               csv->path, line_of(csv, begin), csv->names.item[j], cell);
        } else {
            const char *cell = take_cell(csv->text[j] ? csv->table : NULL, &at, end);
            if (csv->text[j] && *cell)
                csv->text[j][row] = cell;
        }
        if ((at < end && *at++ == ',') != (j + 1 < csv->width))
            return wf_fail(csv->call, "%s:%zu: the row has %zu cells, but the header has %zu",
                           csv->path, line_of(csv, begin), take_record(csv->call, begin, end).count,
                           csv->width);
    }
    return true;
}

static void parse_rows(void *context, WfRange rows)
{
    for (size_t row = rows.begin; row < rows.end && parse_row(context, row); row++)
        continue;
}

static const WfKeys *read_keys(const Csv *csv, size_t column)
{
    const char **ids = WF_NEW(csv->call, const char *, csv->rows), *end = csv->bytes.end;
    for (size_t i = 0; i < csv->rows; i++) {
        const char *at = csv->record[i];
        for (size_t j = 0; j < column; j++) {
            take_cell(NULL, &at, end);
            at += at < end && *at == ',';
        }
        ids[i] = take_cell(ids, &at, end);
    }
    size_t twice[2];
    const WfKeys *keys = wf_keys_sorted(csv->call, csv->names.item[column], csv->rows, ids, twice);
    if (!keys)
        wf_fail(csv->call, "%s:%zu: the id '%s' is repeated; it is also on line %zu", csv->path,
                line_of(csv, csv->record[twice[1]]), ids[twice[0]],
                line_of(csv, csv->record[twice[0]]));
    return keys;
}

const WfTable *parse_csv(WfCall *call, const char *path, Bytes bytes, const char *id)
{
    Csv csv = {.call = call, .path = path, .bytes = bytes};
    find_records(&csv);
    if (csv.rows < 2) {
        wf_fail(call, "%s: there are no rows of data", path);
        return NULL;
    }
    csv.names = take_record(call, *csv.record++, bytes.end);
    csv.rows--;
    csv.width = csv.names.count;
    const int *votes = vote_on_types(&csv);
    ptrdiff_t id_column = id ? wf_texts_find(csv.names, id) : votes[0] < 0 ? 0 : -1;
    if (id && id_column < 0) {
        wf_fail(call, "%s: no column '%s'%s", path, id, wf_suggest(call, id, csv.names));
        return NULL;
    }
    const WfKeys *keys = id_column < 0 ? wf_keys_numbered(call, "row", csv.rows)
                                       : read_keys(&csv, (size_t)id_column);
    if (!keys)
        return NULL;
    if (!id)
        wf_note(call, "%s: took '%s' as the id", path, keys->name);

    csv.table = wf_table_new(call, keys);
    csv.position = WF_NEW(call, size_t, csv.rows);
    for (size_t p = 0; p < csv.rows; p++)
        csv.position[keys->order[p]] = p;
    csv.numbers = WF_NEW(call, double *, csv.width);
    csv.text = WF_NEW(call, const char **, csv.width);
    double *cells = WF_NEW(csv.table, double, csv.rows *csv.width);
    for (size_t j = 0; j < csv.width; j++) {
        if ((ptrdiff_t)j == id_column)
            continue;
        if (votes[j] < 0)
            csv.text[j] = wf_table_add_text(csv.table, csv.names.item[j], WF_PLAIN);
        else
            wf_table_add(csv.table, (WfColumn){.name = csv.names.item[j],
                                               .numbers = csv.numbers[j] = cells + j * csv.rows});
    }
    return wf_parallel(call, csv.rows, ROWS_AT_ONCE, parse_rows, &csv) ? csv.table : NULL;
}
