#include "links.h"

#include <glib.h>
#include <string.h>

typedef struct {
    WfCall *call;
    const char *path;
    char *at;       /* the rest of the text, which is cut up in place */
    char separator; /* a space stands for any run of blanks */
    size_t line, fields, field_room;
    const char **field;
    GHashTable *numbers; /* from id to position + 1 */
    size_t link_room, id_room;
    LinkFile *file;
} Reader;

static char *skip_blanks(const Reader *r, char *at)
{
    while (*at == ' ' || (*at == '\t' && r->separator != '\t'))
        at++;
    return at;
}

/* Returns where the next field starts, or NULL at the end of the line. */
static char *cut_field(Reader *r, char *at)
{
    char *begin = at, *end = at;
    if (*at == '"')
        for (at++; *at && (*at != '"' || *++at == '"');)
            *end++ = *at++;
    for (; *at && *at != r->separator && !(*at == '\t' && r->separator == ' '); at++)
        *end++ = *at;
    char *next = *at ? skip_blanks(r, at + 1) : NULL;
    while (end > begin && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    if (r->fields == r->field_room)
        r->field = wf_grow(r->call, r->field, r->field_room = 2 * r->fields + 8, sizeof *r->field);
    r->field[r->fields++] = begin;
    return next;
}

/* Cuts the next line that holds anything into fields. */
static bool next_line(Reader *r)
{
    for (r->fields = 0; r->fields == 0 && *r->at; r->line++) {
        char *line = r->at, *end = line + strcspn(line, "\r\n");
        r->at = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        for (char *at = skip_blanks(r, line); at;)
            at = cut_field(r, at);
        while (r->fields && !*r->field[r->fields - 1])
            r->fields--;
    }
    return r->fields > 0;
}

static bool refuse(const Reader *r, const char *problem)
{
    return wf_fail(r->call, "%s:%zu: %s", r->path, r->line, problem);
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
    if (weight && !(wf_number_parse(weight, &link.weight) && link.weight >= 0))
        return refuse(r,
                      wf_format(r->call, "the weight '%s' is not a number of 0 or more", weight));
    if (file->count == r->link_room)
        file->links =
            wf_grow(r->call, file->links, r->link_room = 2 * file->count + 64, sizeof link);
    file->links[file->count++] = link;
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
    if (!read_header(r, &areas))
        return false;
    while (next_line(r))
        if (r->fields != 3 ? !refuse(r, "expected two ids and a weight")
                           : !add_link(r, r->field[0], r->field[1], r->field[2]))
            return false;
    return true;
}

static bool find_column(Reader *r, WfTexts header, const char *name, ptrdiff_t *column)
{
    *column = name ? wf_texts_find(header, name) : *column;
    return !name || *column >= 0 ||
           refuse(r,
                  wf_format(r->call, "no column '%s'%s", name, wf_suggest(r->call, name, header)));
}

static const char *cell(const Reader *r, ptrdiff_t column)
{
    return column < 0 ? NULL : (size_t)column < r->fields ? r->field[column] : "";
}

static bool read_pairs(Reader *r, const LinkOptions *options)
{
    r->separator = r->at[strcspn(r->at, ",;\t|")];
    if (!r->separator)
        r->separator = ' ';
    while (next_line(r) && r->fields < 2)
        continue;
    if (r->fields < 2)
        return wf_fail(r->call, "%s: expected two columns of ids", r->path);
    WfTexts header = {r->fields, r->field};
    ptrdiff_t from = 0, weight = wf_texts_find(header, "weight");
    while ((size_t)from + 2 < r->fields && !*r->field[from]) /* R's and pandas's row numbers */
        from++;
    ptrdiff_t to = from + 1;
    if (!find_column(r, header, options->from, &from) ||
        !find_column(r, header, options->to, &to) ||
        !find_column(r, header, options->weight, &weight))
        return false;
    const char *first = r->field[from], *second = r->field[to];
    while (next_line(r))
        if (!add_link(r, cell(r, from), cell(r, to), cell(r, weight)))
            return false;
    bool no_header = weight < 0 && (g_hash_table_contains(r->numbers, first) ||
                                    g_hash_table_contains(r->numbers, second));
    return !no_header || add_link(r, first, second, NULL);
}

LinkFile *parse_links(WfCall *call, const char *path, Bytes bytes, LinkOptions options)
{
    size_t size = (size_t)(bytes.end - bytes.begin);
    char *text = memcpy(WF_NEW(call, char, size + 1), bytes.begin, size);
    Reader r = {call,
                path,
                text,
                ' ',
                .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                .file = WF_NEW(call, LinkFile, 1)};
    wf_defer(call, (void (*)(void *))g_hash_table_unref, r.numbers);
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
