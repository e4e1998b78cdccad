/* What one cell says. */
#pragma once

#include "layer.h"
#include "options.h"

/* Without its quotation marks or the spaces around it. */
typedef struct {
    const char *begin, *end;
    bool quoted; /* so quotation marks within it are doubled */
} Cell;

typedef enum { BLANK, NUMBER, MARKER, DASH, CENSORED, WORDS } Meaning;

/* `decimal` is DECIMAL_POINT or DECIMAL_COMMA. A CENSORED cell's number is its bound. */
Meaning cell_meaning(Cell cell, int decimal, double *number);

/* Under either convention. */
bool is_number(Cell cell);
bool is_words(Cell cell);

static inline size_t cell_length(Cell cell)
{
    return (size_t)(cell.end - cell.begin);
}

static inline Cell whole_text(const char *text)
{
    return (Cell){text, text + strlen(text), false};
}

static inline bool cell_has(Cell cell, const char *part)
{
    return memmem(cell.begin, cell_length(cell), part, strlen(part)) != NULL;
}

static inline bool cell_is(Cell cell, const char *text)
{
    return cell_length(cell) == strlen(text) && memcmp(cell.begin, text, strlen(text)) == 0;
}

bool is_digits(Cell cell);

/* Whether letters, digits and other marks come in the same places, as in codes of one kind. */
bool same_pattern(Cell a, Cell b);

/* Writes the cell's text and a NUL, in at most its length + 1 bytes. Returns what follows. */
char *cell_copy(Cell cell, char *to);
const char *cell_text(const void *owner, Cell cell);

Cell cell_trimmed(Cell cell);
