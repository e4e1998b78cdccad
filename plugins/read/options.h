#pragma once

#include <wardflow/plugin.h>

enum { ASK }; /* the first of each choice below: stop if the file leaves it open */
enum { COMMA = 1 };
enum { DECIMAL_POINT = 1, DECIMAL_COMMA };
enum { DASH_ZERO = 1, DASH_MISSING };
enum { CENSORED_BOUND = 1, CENSORED_MISSING };
enum { PERCENT_POINTS = 1, PERCENT_FRACTION };
enum { TOTALS_DROP, TOTALS_KEEP };

enum { MOST_COLUMNS = 100000, MOST_CELL_BYTES = 1 << 20, NAMED = 8 };

/* The keys of read.table. Zeros ask for everything to be found from the file. */
typedef struct {
    WfFiles path;
    const char *id, *sheet, *encoding;
    int separator, decimal;
    double header;
    int header_rows;
    WfTexts text, numbers, missing;
    int dash, censored, percent, totals;
    WfTexts level, pivot;
    const char *values;
    WfFile labels;
    const char *label_column;
    int unmatched;
} Options;

#define SEPARATOR_NAMES "auto", "comma", "semicolon", "tab", "bar"
#define SEPARATORS "?,;\t|"
