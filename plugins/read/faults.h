/* What the cells showed as they were parsed, and what to tell the user about it. */
#pragma once

#include "sheet.h"

typedef enum {
    SOUND,
    RAGGED,
    TOO_LONG,
    NOT_A_NUMBER,
    IS_DASH,
    IS_CENSORED,
    MIXED_UNITS,
    UNFORESEEN
} Fault;

/* The earliest fault that a thread has met. */
typedef struct {
    Fault fault;
    const char *record;
    size_t column;
    Cell cell;
} Finding;

typedef struct {
    Finding found;
    size_t markers, dashes, censored;
} Findings;

void merge_findings(Findings *all, const Findings *more);

/* Notes the cells that were not plain numbers. False, with the problem recorded, on a fault. */
bool judge_findings(Sheet *sheet, const Findings *all);

/* Every cell needs a separator, so a file too small for its table has a short row. */
bool can_hold_table(Sheet *sheet);
