/* Cutting delimited text into records, and records into cells. */
#pragma once

#include "cell.h"

enum { SAMPLED_ROWS = 200 };

typedef struct {
    Bytes bytes;
    char separator;
    size_t count;
    const char **start;
    const char *unclosed; /* a quotation mark with no partner, at which the records stop */
    bool has_blanks;
} Records;

typedef struct {
    size_t count;  /* at most MOST_COLUMNS + 2 */
    size_t span;   /* up to the last cell that is not empty */
    size_t filled; /* cells that are not empty */
    Cell *cell;
} Row;

/* The first `most` records, blank ones included. */
Records split_records(const void *owner, Bytes bytes, char separator, size_t most);

/* All of them, found on all threads. */
Records split_all_records(WfCall *call, Bytes bytes, char separator);

/* Leaves `at` on what ends the cell: a separator, a line break or the end of the text. */
Cell take_cell(const Records *records, const char **at);

/* Steps over the separator at `at`, if there is one. */
static inline bool take_separator(const Records *records, const char **at)
{
    bool more = *at < records->bytes.end && **at == records->separator;
    *at += more;
    return more;
}

/* An empty cell if the record is too short. */
Cell cell_at(const Records *records, const char *start, size_t column);

Row split_row(const void *owner, const Records *records, const char *start);

/* The same, into a row that was split before, or is {0}. */
void resplit_row(const void *owner, const Records *records, const char *start, Row *row);

/* An empty cell if the row is too short. */
static inline Cell cell_of(Row row, size_t column)
{
    const char *nothing = "";
    return column < row.count ? row.cell[column] : (Cell){nothing, nothing, false};
}

bool is_blank_record(const Records *records, const char *start);
size_t line_of(const Records *records, const char *at);

/* The separator under which the first records look most like a table. */
char find_separator(WfCall *call, Bytes bytes);
