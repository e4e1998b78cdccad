#include "links.h"

#include <glib.h>
#include <string.h>

#include "sheet.h"

enum { LINES_ABOVE_HEADER = 20 };

typedef struct {
    WfCall *call;
    const char *path;
    Records records;
    size_t done; /* records read */
    char *text;  /* room for the fields still to come */
    size_t fields, field_room;
    const char **field;
    GHashTable *numbers; /* from id to position + 1 */
    size_t link_room, id_room;
    int decimal;
    LinkFile *file;
} Reader;

/* Cuts the next line that holds anything into fields. */
static bool next_line(Reader *r)
{
    for (r->fields = 0; r->fields == 0 && r->done < r->records.count;) {
        const char *at = r->records.start[r->done++];
        size_t count = 0;
        do {
            Cell cell = take_cell(&r->records, &at);
            if (count == r->field_room)
                r->field = wf_grow(r->call, r->field, r->field_room = 2 * count + 8, sizeof at);
            r->field[count++] = r->text;
            r->text = cell_copy(cell, r->text);
            r->fields = cell_length(cell) && !cell_is(cell, "\x1a") ? count : r->fields;
        } while (take_separator(&r->records, &at));
    }
    return r->fields > 0;
}

static bool refuse(const Reader *r, const char *problem)
{
    size_t line = r->done ? line_of(&r->records, r->records.start[r->done - 1]) : 1;
    return wf_fail(r->call, "%s:%zu: %s", r->path, line, problem);
}

static uint32_t number_of(Reader *r, const char *id, bool named)
{
    LinkFile *file = r->file;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(r->numbers, id));
    if (!number) {
        wf_texts_add(r->call, &file->ids, id);
        g_hash_table_insert(r->numbers, (void *)id, GSIZE_TO_POINTER(number = file->ids.count));
    }
    if (number > r->id_room)
        file->named = wf_grow(r->call, file->named, r->id_room = 2 * number, sizeof(bool));
    file->named[number - 1] = named;
    return (uint32_t)number - 1;
}

static bool add_link(Reader *r, const char *from, const char *to, const char *weight)
{
    LinkFile *file = r->file;
    if (!*from || !*to)
        return refuse(r, "a link needs two ids");
    WfLink link = {.from = number_of(r, from, true), .weight = 1};
    link.to = number_of(r, to, true);
    if (weight && (cell_meaning((Cell){weight, weight + strlen(weight)}, r->decimal,
                                &link.weight) != NUMBER ||
                   link.weight < 0))
        return refuse(r,
                      wf_format(r->call, "the weight '%s' is not a number of 0 or more", weight));
    if (file->count == r->link_room)
        file->links =
            wf_grow(r->call, file->links, r->link_room = 2 * file->count + 64, sizeof link);
    file->links[file->count++] = link;
    return true;
}

/* The lines still to come settle the decimal mark of this column, as they would in a table. */
static bool settle_decimal(Reader *r, size_t column)
{
    Options options = {.decimal = r->decimal,
                       .text = {1, (const char *[]){"*"}},
                       .numbers = {1, (const char *[]){"weight"}}};
    Sheet sheet = {r->call,
                   r->path,
                   &options,
                   .records = r->records,
                   .rows = r->records.count - r->done,
                   .width = column + 1,
                   .row = r->records.start + r->done,
                   .field = WF_NEW(r->call, Field, column + 1)};
    for (size_t c = 0; c <= column; c++)
        sheet.field[c].name = c == column ? "weight" : "";
    if (!survey(&sheet, true))
        return wf_fail(r->call, "%s", sheet.problem);
    r->decimal = sheet.field[column].decimal == DECIMAL_COMMA ? DECIMAL_COMMA : DECIMAL_POINT;
    return true;
}

static bool is_count(const char *text, size_t *count)
{
    guint64 value = 0;
    bool whole = g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &value, NULL);
    *count = value;
    return whole;
}

/* "N", or "0 N LAYER ID". */
static bool read_header(Reader *r, size_t *areas)
{
    if (!next_line(r) || (r->fields > 1 && strcmp(r->field[0], "0") != 0) ||
        !is_count(r->field[r->fields > 1], areas))
        return refuse(r, "the first line should be the number of areas, or '0 N LAYER ID'");
    if (r->fields > 3)
        r->file->id_name = r->field[r->fields - 1];
    return true;
}

static bool read_neighbours(Reader *r, const char *id, size_t count)
{
    for (size_t found = 0; found < count; found += r->fields) {
        if (!next_line(r) || found + r->fields > count)
            return refuse(r, wf_format(r->call, "'%s' should have %s", id,
                                       wf_counted(r->call, count, "neighbour")));
        for (size_t f = 0; f < r->fields; f++)
            if (!add_link(r, id, r->field[f], NULL))
                return false;
    }
    return true;
}

static bool read_gal(Reader *r)
{
    size_t areas = 0, count = 0;
    if (!read_header(r, &areas))
        return false;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    while (next_line(r)) {
        const char *id = r->field[0];
        if (r->fields != 2 || !is_count(r->field[1], &count))
            return refuse(r, "expected an id and its number of neighbours");
        if (!g_hash_table_add(listed, (void *)id))
            return refuse(r, wf_format(r->call, "'%s' is listed twice", id));
        number_of(r, id, true);
        if (!read_neighbours(r, id, count))
            return false;
    }
    if (g_hash_table_size(listed) != areas)
        return wf_fail(r->call, "%s: the first line promises %s, but there are %u", r->path,
                       wf_counted(r->call, areas, "area"), g_hash_table_size(listed));
    for (size_t i = 0; i < r->file->ids.count; i++)
        if (r->file->named[i] && !g_hash_table_contains(listed, r->file->ids.item[i]))
            return wf_fail(r->call, "%s: '%s' is a neighbour, but has no entry of its own", r->path,
                           r->file->ids.item[i]);
    return true;
}

static bool read_gwt(Reader *r)
{
    size_t areas = 0;
    if (!read_header(r, &areas) || !settle_decimal(r, 2))
        return false;
    while (next_line(r))
        if (r->fields != 3 ? !refuse(r, "expected two ids and a weight")
                           : !add_link(r, r->field[0], r->field[1], r->field[2]))
            return false;
    return true;
}

/* The column asked for, or else one with the usual name in any case, or else -1. */
static ptrdiff_t column_named(const Reader *r, const char *name, const char *usual)
{
    for (size_t c = 0; c < r->fields; c++)
        if (name ? strcmp(r->field[c], name) == 0 : g_ascii_strcasecmp(r->field[c], usual) == 0)
            return (ptrdiff_t)c;
    return -1;
}

static ptrdiff_t find_column(const Reader *r, const char *name, const char *usual)
{
    ptrdiff_t column = column_named(r, name, usual);
    if (name && column < 0)
        refuse(r, wf_format(r->call, "no column '%s'%s", name,
                            wf_suggest(r->call, name, (WfTexts){r->fields, r->field})));
    return column;
}

/* Moves to an early line that names the weights or both ends, or else to the first of two cells. */
static bool find_header(Reader *r, const LinkOptions *options)
{
    char *text = r->text;
    for (size_t line = 0; line < LINES_ABOVE_HEADER && next_line(r); line++)
        if (r->fields > 1 && (column_named(r, options->weight, "weight") >= 0 ||
                              (column_named(r, options->from, "from") >= 0 &&
                               column_named(r, options->to, "to") >= 0)))
            return true;
    r->done = 0;
    r->text = text;
    while (next_line(r) && r->fields < 2)
        continue;
    return r->fields > 1;
}

static const char *cell(const Reader *r, ptrdiff_t column)
{
    return column < 0 ? NULL : (size_t)column < r->fields ? r->field[column] : "";
}

static bool read_pairs(Reader *r, const LinkOptions *options)
{
    if (!find_header(r, options))
        return wf_fail(r->call, "%s: expected two columns of ids", r->path);
    WfTexts header = {r->fields, r->field};
    ptrdiff_t from = find_column(r, options->from, "from");
    ptrdiff_t to = find_column(r, options->to, "to");
    ptrdiff_t weight = find_column(r, options->weight, "weight");
    WfTexts unused = {0};
    for (ptrdiff_t c = 0; (size_t)c < header.count; c++) {
        /* A column with no name holds R's or pandas's row numbers. */
        if (c == from || c == to || c == weight || !*header.item[c])
            continue;
        if (from < 0 || to < 0)
            *(from < 0 ? &from : &to) = c;
        else
            wf_texts_add(r->call, &unused, header.item[c]);
    }
    if (wf_failed(r->call) || from < 0 || to < 0)
        return refuse(r, "expected two columns of ids");
    if (unused.count && weight < 0)
        wf_note(r->call,
                "linked '%s' to '%s' with the weight 1; to use another column (%s), set weight",
                header.item[from], header.item[to], wf_list(r->call, unused, 5));
    if (weight >= 0 && !settle_decimal(r, (size_t)weight))
        return false;
    const char *first = r->field[from], *second = r->field[to];
    while (next_line(r))
        if (!add_link(r, cell(r, from), cell(r, to), cell(r, weight)))
            return false;
    bool no_header = weight < 0 && (g_hash_table_contains(r->numbers, first) ||
                                    g_hash_table_contains(r->numbers, second));
    return !no_header || add_link(r, first, second, NULL);
}

static Records records_of(WfCall *call, Bytes bytes, LinkFormat format)
{
    char separator = find_separator(call, bytes);
    if (format == LINKS_PAIRS && memchr(bytes.begin, separator, size_of(bytes)))
        return split_records(call, bytes, separator, SIZE_MAX);
    char *spaced = memcpy(WF_NEW(call, char, size_of(bytes) + 1), bytes.begin, size_of(bytes));
    g_strdelimit(spaced, "\t", ' ');
    return split_records(call, (Bytes){spaced, spaced + size_of(bytes)}, ' ', SIZE_MAX);
}

LinkFile *parse_links(WfCall *call, const char *path, Bytes bytes, LinkOptions options)
{
    Reader r = {call,
                path,
                records_of(call, bytes, options.format),
                .text = WF_NEW(call, char, size_of(bytes) + 1),
                .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                .decimal = options.decimal,
                .file = WF_NEW(call, LinkFile, 1)};
    wf_defer(call, (void (*)(void *))g_hash_table_unref, r.numbers);
    if (r.records.unclosed) {
        wf_fail(call, "%s:%zu: a quotation mark is never closed", path,
                line_of(&r.records, r.records.unclosed));
        return NULL;
    }
    r.file->id_name = options.known && options.known->name ? options.known->name : "id";
    for (size_t i = 0; options.known && i < options.known->count; i++)
        number_of(&r, options.known->id[i], false);
    bool read = options.format == LINKS_GAL   ? read_gal(&r)
                : options.format == LINKS_GWT ? read_gwt(&r)
                                              : read_pairs(&r, &options);
    if (read && r.file->count == 0)
        read = wf_fail(call, "%s has no links", path);
    return read ? r.file : NULL;
}
