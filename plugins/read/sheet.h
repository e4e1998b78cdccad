/* Delimited text on its way to being a table. Each stage fills in its own part. */
#pragma once

#include "records.h"

/* What a survey of the rows found in one column. */
typedef struct {
    size_t numbers, fractions, words;
    size_t lengthy;                /* cells of more than eight bytes */
    size_t percents, bare;         /* numbers other than 0, with and without a % sign */
    size_t digits, padded;         /* cells of digits alone; those with a leading zero */
    size_t shortest, longest;      /* of those */
    size_t point_only, comma_only; /* numbers that can be read in only one way */
    size_t either, either_comma, either_round; /* as 1.234 or 1,234; as 1,234; as 1,230 */
    const char *either_at;
} Tally;

typedef enum { AS_NUMBERS, AS_TEXT, AS_CODES, LEFT_OUT } Kind;

typedef struct {
    const char *name, *label;
    bool unnamed;
    Tally tally;
    Kind kind;
    int decimal;  /* ASK while no cell has shown it */
    bool percent; /* whether most of its numbers have a % sign */
} Field;

typedef struct {
    WfCall *call;
    const char *path;
    const Options *options;
    const Layer *layer; /* set if a map declared the fields, so that there is no layout to find */

    /* find_layout */
    Records records;
    const char *header; /* where it starts, or NULL */
    size_t rows, width;
    const char **row;
    Field *field;
    bool american; /* from data.census.gov */

    /* survey */
    bool complete; /* whether every row was looked at */

    /* choose_id */
    ptrdiff_t id; /* or -1 */
    bool is_long;

    const char *problem; /* why the latest stage returned false */
    WfTexts notes;       /* of the latest attempt */
} Sheet;

bool find_layout(Sheet *sheet, Bytes bytes);
bool survey(Sheet *sheet, bool complete);
bool choose_id(Sheet *sheet);
const WfTable *fill_table(Sheet *sheet);
const WfTable *pivot(Sheet *sheet, const WfTable *table);

/* Records the problem, with the file and the line of `at` (which may be NULL); returns false. */
bool sheet_problem(Sheet *sheet, const char *at, const char *format, ...) WF_PRINTF(3, 4);

/* The line of a file, or the feature of a map, counting from 1. */
size_t sheet_place(const Sheet *sheet, const char *at);

WfTexts sheet_names(const Sheet *sheet);

/* The named column; -1, with the problem recorded, if there is none. */
ptrdiff_t sheet_column(Sheet *sheet, const char *name);

/* A cell's text, cut short for a message. */
const char *excerpt(const void *owner, Cell cell);

/* Whether a heading says that its column holds codes. */
bool names_codes(const char *heading);

/* Whether the user listed this cell as meaning "missing". */
bool is_listed_missing(const Options *options, Cell cell);

/* The cells of a workbook's sheet or a map's layer, for a sheet that has its first three members.
 */
const WfTable *read_layer(Sheet *sheet, const Layer *layer, bool workbook);

/* Runs all the stages on a sheet that has its first four members. NULL if the call fails. */
const WfTable *read_sheet(Sheet *sheet, Bytes bytes);
