#include "link_lines.h"

#include "sheet.h"

enum { LINES_AT_ONCE = 2048, LINES_FETCHED = 32 };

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

uint32_t number_of(LinkReader *r, const char *id)
{
    LinkFile *file = r->file;
    uint32_t number = numbering_add(&r->numbering, id);
    if (number >= r->id_room)
        file->named = wf_grow(r->call, file->named, r->id_room = 2 * (size_t)number + 2, 1);
    file->named[number] = true;
    return number;
}

static bool is_weight(const LinkReader *r, Cell text, double *weight)
{
    return cell_meaning(text, r->decimal, weight) == NUMBER && *weight >= 0;
}

bool add_link(LinkReader *r, const char *from, const char *to, const char *weight)
{
    LinkFile *file = r->file;
    if (!*from || !*to)
        return refuse_line(r, "a link needs two ids");
    WfLink link = {.from = number_of(r, from), .weight = 1};
    link.to = number_of(r, to);
    if (weight && !is_weight(r, whole_text(weight), &link.weight))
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

/* False if there is more to the line than its ids and weight, as they stand. */
static bool seek_ends(const LinkColumns *c, const char *at, Sought ends[2], double *weight)
{
    const LinkReader *r = c->reader;
    ptrdiff_t column = 0;
    bool plain = true;
    *weight = 1;
    do {
        Cell cell = take_cell(&r->records, &at);
        if (column == c->from)
            ends[0] = numbering_seek(&r->numbering, cell);
        if (column == c->to)
            ends[1] = numbering_seek(&r->numbering, cell);
        plain &= !(cell.quoted && memchr(cell.begin, '"', cell_length(cell))) &&
                 (column != c->weight || is_weight(r, cell, weight));
    } while (++column <= (ptrdiff_t)c->most && take_separator(&r->records, &at));
    return plain && column == (ptrdiff_t)c->most;
}

/* Reads each line that links two known ids into its own place, and marks the others. */
static void read_known(void *context, WfRange lines)
{
    const LinkColumns *c = context;
    const LinkReader *r = c->reader;
    for (size_t first = lines.begin; first < lines.end; first += LINES_FETCHED) {
        size_t count = wf_min(LINES_FETCHED, lines.end - first);
        WfLink *links = r->file->links + first;
        Sought ends[LINES_FETCHED][2];
        bool plain[LINES_FETCHED];
        for (size_t i = 0; i < count; i++)
            plain[i] =
                seek_ends(c, r->records.start[r->done + first + i], ends[i], &links[i].weight);
        for (size_t i = 0; i < count; i++) {
            links[i].from = plain[i] ? numbering_find(&r->numbering, &ends[i][0]) : WF_NO_ROW;
            links[i].to = plain[i] ? numbering_find(&r->numbering, &ends[i][1]) : WF_NO_ROW;
        }
    }
}

/* New ids and mistakes are taken in order, on one thread. */
bool read_lines(LinkReader *r, LinkColumns c)
{
    LinkFile *file = r->file;
    size_t first = r->done, lines = r->records.count - first;
    file->links = wf_grow(r->call, NULL, r->link_room = lines + 1, sizeof *file->links);
    bool any_known = r->numbering.ids.count > 0;
    if ((c.weight >= 0 && !settle_decimal(r, (size_t)c.weight)) ||
        (any_known && !wf_parallel(r->call, lines, LINES_AT_ONCE, read_known, &c)))
        return false;
    while (r->done < r->records.count) {
        WfLink link = file->links[r->done - first];
        if (any_known && link.from != WF_NO_ROW && link.to != WF_NO_ROW) {
            file->named[link.from] = file->named[link.to] = true;
            file->links[file->count++] = link;
            r->done++;
        } else if (next_line(r)) {
            if (r->fields < c.fewest)
                return refuse_line(r, "expected two ids and a weight");
            if (r->fields > c.most)
                return refuse_line(r,
                                   wf_format(r->call, "the row has %zu cells, but should have %zu",
                                             r->fields, c.most));
            if (!add_link(r, cell(r, c.from), cell(r, c.to), cell(r, c.weight)))
                return false;
        }
    }
    return true;
}
