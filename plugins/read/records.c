#include "records.h"

#include <glib.h>

enum { PIECE = 1 << 20 };

static const char *find(const char *from, const char *end, char wanted)
{
    const char *found = memchr(from, wanted, (size_t)(end - from));
    return found ? found : end;
}

static const char *closing_quote(const char *opening, const char *end)
{
    const char *at = opening + 1;
    for (;; at += 2) {
        while (at < end && *at != '"')
            at++;
        if (end - at < 2 || at[1] != '"')
            return at;
    }
}

/* A quotation mark opens a cell only at its start, where Excel may put = before it. */
static bool opens_cell(const char *record, const char *quote, char separator)
{
    quote -= quote > record && quote[-1] == '=';
    while (separator != ' ' && quote > record && quote[-1] == ' ')
        quote--;
    return quote == record || quote[-1] == separator;
}

static bool ends_cell(const Records *records, const char *at)
{
    return at == records->bytes.end || *at == records->separator || *at == '\n' || *at == '\r';
}

/* The high bit of the first byte that equals `wanted` is set, and of none before it. */
static inline uint64_t mark_equal(uint64_t bytes, char wanted)
{
    const uint64_t ones = 0x0101010101010101U;
    bytes ^= ones * (unsigned char)wanted;
    return (bytes - ones) & ~bytes & ones << 7;
}

static inline const char *cell_end(const Records *records, const char *at)
{
    for (uint64_t bytes = 0; records->bytes.end - at >= 8; at += 8) {
        memcpy(&bytes, at, sizeof bytes);
        bytes = GUINT64_FROM_LE(bytes);
        uint64_t ends = mark_equal(bytes, records->separator) | mark_equal(bytes, '\n') |
                        mark_equal(bytes, '\r');
        if (ends)
            return at + __builtin_ctzll(ends) / 8;
    }
    while (!ends_cell(records, at))
        at++;
    return at;
}

static const char *after_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* `feed` keeps the next line feed, so that text with none is searched only once. */
static const char *line_end(const char *at, const char *end, const char **feed)
{
    if (!*feed || *feed < at)
        *feed = find(at, end, '\n');
    return find(at, *feed, '\r');
}

static const char *record_end(Records *records, const char *start, const char **feed)
{
    const char *end = records->bytes.end, *stop = line_end(start, end, feed);
    for (const char *at = start; (at = find(at, stop, '"')) < stop; at++) {
        if (!opens_cell(start, at, records->separator))
            continue;
        const char *opening = at;
        at = closing_quote(opening, end);
        if (at < stop)
            continue;
        /* Two stray marks must not swallow the rows between them. */
        if (at == end || !ends_cell(records, after_spaces(at + 1, end))) {
            records->unclosed = opening;
            return end;
        }
        stop = line_end(at, end, feed);
    }
    return stop;
}

Records split_records(const void *owner, Bytes bytes, char separator, size_t most)
{
    Records records = {bytes, separator};
    const char *feed = NULL;
    size_t room = 0;
    for (const char *at = bytes.begin; at < bytes.end && records.count < most;) {
        if (records.count == room)
            records.start = wf_grow(owner, records.start, room = 2 * room + 64, sizeof at);
        records.start[records.count++] = at;
        records.has_blanks = records.has_blanks || is_blank_record(&records, at);
        at = record_end(&records, at, &feed);
        at += bytes.end - at > 1 && at[0] == '\r' && at[1] == '\n' ? 2 : at < bytes.end;
    }
    return records;
}

static void split_piece(void *context, WfRange range)
{
    Records *piece = (Records *)context + range.begin;
    *piece = split_records(context, piece->bytes, piece->separator, WF_NO_ROW);
}

Records split_all_records(WfCall *call, Bytes bytes, char separator)
{
    Records all = {bytes, separator}, *pieces = WF_NEW(call, Records, size_of(bytes) / PIECE + 1);
    size_t count = 0;
    for (Bytes rest = bytes; size_of(rest); rest.begin = pieces[count++].bytes.end) {
        const char *feed = find(rest.begin + wf_min(PIECE, size_of(rest)), rest.end, '\n');
        pieces[count] = (Records){{rest.begin, feed + (feed < rest.end)}, separator};
    }
    wf_parallel(call, count, 1, split_piece, pieces);
    size_t total = 0;
    for (const Records *piece = pieces; piece < pieces + count; piece++) {
        /* The cut may have fallen on a line break within a cell. */
        if (piece->unclosed)
            return split_records(call, bytes, separator, WF_NO_ROW);
        total += piece->count;
        all.has_blanks |= piece->has_blanks;
    }
    all.start = WF_NEW(call, const char *, total);
    for (const Records *piece = pieces; piece < pieces + count; all.count += piece++->count)
        for (size_t r = 0; r < piece->count; r++)
            all.start[all.count + r] = piece->start[r];
    wf_release(call, pieces);
    return all;
}

static inline Cell trimmed(const char *begin, const char *end, bool quoted)
{
    if (begin == end || (g_ascii_isgraph(*begin) && g_ascii_isgraph(end[-1])))
        return (Cell){begin, end, quoted};
    return cell_trimmed((Cell){begin, end, quoted});
}

Cell take_cell(const Records *records, const char **at)
{
    const char *end = records->bytes.end, *first = after_spaces(*at, end), *stop = first;
    const char *opening = first + (first < end && *first == '='), *closing = end;
    if (opening < end && *opening == '"')
        stop = closing = closing_quote(opening, end);
    *at = stop = cell_end(records, stop);
    if (closing < end && after_spaces(closing + 1, stop) == stop)
        return trimmed(opening + 1, closing, true);
    return trimmed(first, stop, false);
}

Cell cell_at(const Records *records, const char *start, size_t column)
{
    for (size_t j = 0; j < column; j++) {
        take_cell(records, &start);
        if (!take_separator(records, &start))
            break;
    }
    return take_cell(records, &start);
}

void resplit_row(const void *owner, const Records *records, const char *start, Row *row)
{
    *row = (Row){.cell = row->cell};
    do {
        Cell cell = take_cell(records, &start);
        row->cell = wf_grow(owner, row->cell, row->count + 1, sizeof cell);
        row->cell[row->count++] = cell;
        row->filled += cell.begin < cell.end;
        row->span = cell.begin < cell.end ? row->count : row->span;
    } while (take_separator(records, &start) && row->count < MOST_COLUMNS + 2);
}

Row split_row(const void *owner, const Records *records, const char *start)
{
    Row row = {0};
    resplit_row(owner, records, start, &row);
    return row;
}

bool is_blank_record(const Records *records, const char *start)
{
    if (g_ascii_isalnum(*start))
        return false;
    do {
        Cell cell = take_cell(records, &start);
        if (cell.begin < cell.end && !cell_is(cell, "\x1a"))
            return false;
    } while (take_separator(records, &start));
    return true;
}

size_t line_of(const Records *records, const char *at)
{
    size_t line = 1;
    for (const char *c = records->bytes.begin; c < at; c++)
        line += *c == '\n' || (*c == '\r' && (c + 1 == records->bytes.end || c[1] != '\n'));
    return line;
}
