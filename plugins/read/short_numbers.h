/* Nearly every cell of a census table is a short number. These are read four at a time. */
#pragma once

#include "records.h"

/* Reads the cell at each of up to 64 cursors, and steps over its separator, if it is at most seven
 * digits and decimal marks after any minus sign. Returns a bit for each that was read. */
uint64_t take_short_numbers(const Records *records, char mark, const char **at, size_t count,
                            double *numbers);
