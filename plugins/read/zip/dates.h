/* In xlsx a date is a count of days, which only the cell's style tells from any other number. */
#pragma once

#include "archive.h"

/* Start from {0}. */
typedef struct {
    bool from_1904;
    size_t styles;
    bool *is_date; /* for each style */
} Dates;

bool read_styles(Archive *archive, const char *member, Dates *dates);

/* As 2021-03-21, 2021-03-21T09:30:00 or 09:30:00, to be freed. NULL if the cell is no date. */
char *date_text(const Dates *dates, size_t style, const char *value);
