#include <glib.h>

#include "link_lines.h"

enum { LINES_ABOVE_HEADER = 20 };

static bool is_count(const char *text, size_t *count)
{
    guint64 value = 0;
    bool whole = g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &value, NULL);
    *count = value;
    return whole;
}

/* "N", or "0 N LAYER ID". */
static bool read_header(LinkReader *r, size_t *areas)
{
    if (!next_line(r) || (r->fields > 1 && strcmp(r->field[0], "0") != 0) ||
        !is_count(r->field[r->fields > 1], areas))
        return refuse_line(r, "the first line should be the number of areas, or '0 N LAYER ID'");
    if (r->fields > 3)
        r->file->id_name = r->field[r->fields - 1];
    return true;
}

static bool read_neighbours(LinkReader *r, const char *id, size_t count)
{
    for (size_t found = 0; found < count; found += r->fields) {
        if (!next_line(r) || found + r->fields > count)
            return refuse_line(r, wf_format(r->call, "'%s' should have %s", id,
                                            wf_counted(r->call, count, "neighbour")));
        for (size_t f = 0; f < r->fields; f++)
            if (!add_link(r, id, r->field[f], NULL))
                return false;
    }
    return true;
}

static bool read_gal(LinkReader *r)
{
    size_t areas = 0, count = 0;
    if (!read_header(r, &areas))
        return false;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    while (next_line(r)) {
        const char *id = r->field[0];
        if (r->fields != 2 || !is_count(r->field[1], &count))
            return refuse_line(r, "expected an id and its number of neighbours");
        if (!g_hash_table_add(listed, (void *)id))
            return refuse_line(r, wf_format(r->call, "'%s' is listed twice", id));
        number_of(r, id);
        if (!read_neighbours(r, id, count))
            return false;
    }
    if (g_hash_table_size(listed) != areas)
        return wf_fail(r->call, "%s: the first line promises %s, but there are %u", r->path,
                       wf_counted(r->call, areas, "area"), g_hash_table_size(listed));
    WfTexts ids = r->numbering.ids;
    for (size_t i = 0; i < ids.count; i++)
        if (r->file->named[i] && !g_hash_table_contains(listed, ids.item[i]))
            return wf_fail(r->call, "%s: '%s' is a neighbour, but has no entry of its own", r->path,
                           ids.item[i]);
    return true;
}

static bool read_gwt(LinkReader *r)
{
    size_t areas = 0;
    return read_header(r, &areas) && read_lines(r, (LinkColumns){r, 0, 1, 2, 3, 3});
}

/* The column asked for, or else one with the usual name in any case, or else -1. */
static ptrdiff_t column_named(const LinkReader *r, const char *name, const char *usual)
{
    for (size_t c = 0; c < r->fields; c++)
        if (name ? strcmp(r->field[c], name) == 0 : g_ascii_strcasecmp(r->field[c], usual) == 0)
            return (ptrdiff_t)c;
    return -1;
}

static ptrdiff_t find_column(const LinkReader *r, const char *name, const char *usual)
{
    ptrdiff_t column = column_named(r, name, usual);
    if (name && column < 0)
        refuse_line(r, wf_format(r->call, "no column '%s'%s", name,
                                 wf_suggest(r->call, name, (WfTexts){r->fields, r->field})));
    return column;
}

/* Moves to an early line that names the weights or both ends, or else to the first of two cells. */
static bool find_header(LinkReader *r, const LinkOptions *options)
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

static bool is_met(const LinkReader *r, const char *text)
{
    Sought id = numbering_seek(&r->numbering, whole_text(text));
    return numbering_find(&r->numbering, &id) != WF_NO_ROW;
}

/* An area that only the first link names must not make that link pass for a header. */
static bool is_like_others(const LinkReader *r, const char *text)
{
    Cell cell = whole_text(text);
    for (size_t i = 0; i < r->numbering.ids.count; i++) {
        Cell id = whole_text(r->numbering.ids.item[i]);
        if ((is_digits(cell) && is_digits(id)) || (*text == *id.begin && same_pattern(cell, id)))
            return true;
    }
    return false;
}

static bool read_pairs(LinkReader *r, const LinkOptions *options)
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
        return refuse_line(r, "expected two columns of ids");
    if (unused.count && weight < 0)
        wf_note(r->call,
                "linked '%s' to '%s' with the weight 1; to use another column (%s), set weight",
                header.item[from], header.item[to], wf_list(r->call, unused, 5));
    const char *first = r->field[from], *second = r->field[to];
    if (!read_lines(r, (LinkColumns){r, from, to, weight, .most = header.count}))
        return false;
    bool unnamed = strcmp(first, "0") == 0 && strcmp(second, "1") == 0; /* as pandas heads them */
    bool no_header =
        weight < 0 && (is_met(r, first) || is_met(r, second) ||
                       (!unnamed && is_like_others(r, first) && is_like_others(r, second)));
    return !no_header || add_link(r, first, second, NULL);
}

static Records records_of(WfCall *call, Bytes bytes, LinkFormat format)
{
    char separator = find_separator(call, bytes);
    if (format == LINKS_PAIRS && memchr(bytes.begin, separator, size_of(bytes)))
        return split_all_records(call, bytes, separator);
    char *spaced = memcpy(WF_NEW(call, char, size_of(bytes) + 1), bytes.begin, size_of(bytes));
    g_strdelimit(spaced, "\t", ' ');
    return split_all_records(call, (Bytes){spaced, spaced + size_of(bytes)}, ' ');
}

LinkFile *parse_links(WfCall *call, const char *path, Bytes bytes, LinkOptions options)
{
    const WfKeys known = options.known ? *options.known : (WfKeys){0};
    LinkReader r = {call,
                    path,
                    records_of(call, bytes, options.format),
                    .text = WF_NEW(call, char, size_of(bytes) + 1),
                    .numbering = numbering_new(call, known.count, known.id),
                    .id_room = known.count,
                    .decimal = options.decimal,
                    .file = WF_NEW(call, LinkFile, 1)};
    if (r.records.unclosed) {
        wf_fail(call, "%s:%zu: a quotation mark is never closed", path,
                line_of(&r.records, r.records.unclosed));
        return NULL;
    }
    r.file->id_name = known.name ? known.name : "id";
    r.file->named = WF_NEW(call, bool, known.count);
    bool read = options.format == LINKS_GAL   ? read_gal(&r)
                : options.format == LINKS_GWT ? read_gwt(&r)
                                              : read_pairs(&r, &options);
    if (read && r.file->count == 0)
        read = wf_fail(call, "%s has no links", path);
    r.file->ids = r.numbering.ids;
    return read ? r.file : NULL;
}
