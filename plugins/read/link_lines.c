#include "link_lines.h"

#include "sheet.h"

enum { LINES_AT_ONCE = 2048 };

bool next_line(LinkReader *r)
{
    for (r->fields = 0; r->fields == 0 && r->done < r->records.count;) {
        const char *at = r->records.start[r->done++];
        /* The text has room for each byte once, so no cell may run on into the next record. */
        Records line = r->records;
        if (r->done < line.count)
            line.bytes.end = line.start[r->done];
        size_t count = 0;
        do {
            Cell cell = take_cell(&line, &at);
            if (count == r->field_room)
                r->field = wf_grow(r->call, r->field, r->field_room = 2 * count + 8, sizeof at);
            r->field[count++] = r->text;
            r->text = cell_copy(cell, r->text);
            r->fields = cell_length(cell) && !cell_is(cell, "\x1a") ? count : r->fields;
        } while (take_separator(&line, &at));
    }
    return r->fields > 0;
}

bool refuse_line(const LinkReader *r, const char *problem)
{
    size_t line = r->done ? line_of(&r->records, r->records.start[r->done - 1]) : 1;
    return wf_fail(r->call, "%s:%zu: %s", r->path, line, problem);
}

static uint32_t known_number(const LinkReader *r, const char *id)
{
    size_t after = GPOINTER_TO_SIZE(g_hash_table_lookup(r->numbers, id));
    return after ? (uint32_t)after - 1 : WF_NO_ROW;
}

uint32_t number_of(LinkReader *r, const char *id, bool named)
{
    LinkFile *file = r->file;
    size_t number = known_number(r, id);
    if (number == WF_NO_ROW) {
        number = file->ids.count;
        wf_texts_add(r->call, &file->ids, id);
        g_hash_table_insert(r->numbers, (void *)id, GSIZE_TO_POINTER(number + 1));
    }
    if (number >= r->id_room)
        file->named = wf_grow(r->call, file->named, r->id_room = 2 * number + 2, sizeof(bool));
    file->named[number] = named;
    return (uint32_t)number;
}

static bool is_weight(const LinkReader *r, const char *text, double *weight)
{
    *weight = 1;
    return !text ||
           (cell_meaning((Cell){text, text + strlen(text)}, r->decimal, weight) == NUMBER &&
            *weight >= 0);
}

bool add_link(LinkReader *r, const char *from, const char *to, const char *weight)
{
    LinkFile *file = r->file;
    if (!*from || !*to)
        return refuse_line(r, "a link needs two ids");
    WfLink link = {.from = number_of(r, from, true)};
    link.to = number_of(r, to, true);
    if (!is_weight(r, weight, &link.weight))
        return refuse_line(
            r, wf_format(r->call, "the weight '%s' is not a number of 0 or more", weight));
    if (file->count == r->link_room)
        file->links =
            wf_grow(r->call, file->links, r->link_room = 2 * file->count + 64, sizeof link);
    file->links[file->count++] = link;
    return true;
}

/* The lines still to come settle the decimal mark of this column, as they would in a table. */
static bool settle_decimal(LinkReader *r, size_t column)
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

static const char *cell(const LinkReader *r, ptrdiff_t column)
{
    return column < 0 ? NULL : (size_t)column < r->fields ? r->field[column] : "";
}

/* Reads each line that links two known ids into its own place, and marks the others. */
static void read_known(void *context, WfRange lines)
{
    const LinkColumns *c = context;
    LinkReader r = *c->reader;
    size_t first = r.done, after = first + lines.end;
    const char *end = after < r.records.count ? r.records.start[after] : r.records.bytes.end;
    char *text = WF_NEW(r.call, char, (size_t)(end - r.records.start[first + lines.begin]) + 1);
    r.field = NULL;
    r.field_room = 0;
    for (size_t line = lines.begin; line < lines.end; line++) {
        r.text = text;
        r.records.count = (r.done = first + line) + 1;
        WfLink *link = &r.file->links[line];
        bool plain = next_line(&r) && (!c->fields || r.fields == c->fields) &&
                     is_weight(&r, cell(&r, c->weight), &link->weight);
        link->from = plain ? known_number(&r, cell(&r, c->from)) : WF_NO_ROW;
        link->to = plain ? known_number(&r, cell(&r, c->to)) : WF_NO_ROW;
    }
    wf_release(r.call, text);
}

/* New ids and mistakes are taken in order, on one thread. */
bool read_lines(LinkReader *r, LinkColumns c)
{
    LinkFile *file = r->file;
    size_t first = r->done, lines = r->records.count - first;
    file->links = wf_grow(r->call, NULL, r->link_room = lines + 1, sizeof *file->links);
    if ((c.weight >= 0 && !settle_decimal(r, (size_t)c.weight)) ||
        !wf_parallel(r->call, lines, LINES_AT_ONCE, read_known, &c))
        return false;
    while (r->done < r->records.count) {
        WfLink link = file->links[r->done - first];
        if (link.from != WF_NO_ROW && link.to != WF_NO_ROW) {
            file->named[link.from] = file->named[link.to] = true;
            file->links[file->count++] = link;
            r->done++;
        } else if (next_line(r)) {
            if (c.fields && r->fields != c.fields)
                return refuse_line(r, "expected two ids and a weight");
            if (!add_link(r, cell(r, c.from), cell(r, c.to), cell(r, c.weight)))
                return false;
        }
    }
    return true;
}
