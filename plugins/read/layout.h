/* What the parts of finding a layout share. */
#pragma once

#include "sheet.h"

enum { OPENING_ROWS = 60 };

/* The first records that are not blank, and what most of them have in common. */
typedef struct {
    size_t count;
    Row row[OPENING_ROWS + 1];
    size_t record[OPENING_ROWS + 1];
    size_t span;
    bool *numeric; /* for each column of the span */
    size_t numeric_count;
} Opening;

static inline size_t count_in_number_columns(const Opening *o, Row row, bool (*test)(Cell))
{
    size_t count = 0;
    for (size_t j = 0; j < wf_min(o->span, row.span); j++)
        count += o->numeric[j] && test(row.cell[j]);
    return count;
}

/* Cut by commas that were meant as punctuation. */
static inline bool is_sentence(Row row)
{
    bool spaced = row.span > 1;
    for (size_t j = 1; j < row.span; j++)
        spaced &= !row.cell[j].quoted && row.cell[j].begin[-1] == ' ';
    return spaced || (row.span && cell_has(row.cell[0], "# "));
}

static inline Cell lead_of(Row row)
{
    size_t j = 0;
    while (j + 1 < row.span && cell_length(row.cell[j]) == 0)
        j++;
    return row.cell[j];
}

/* Names the sheet's columns, of which there are at least `width`, from `count` rows of headings. */
bool name_fields(Sheet *sheet, const Row *headings, size_t count, size_t width);

/* Whether the row under the names holds their labels, which are then taken. */
bool take_labels(Sheet *sheet, Row row);

/* The record at which the notes under the table begin. */
size_t find_notes(const Sheet *sheet, const Opening *o, size_t first);
