/* A sheet's filled cells, as they arrive, made into text with one record for each row. */
#pragma once

#include "archive.h"

typedef struct {
    size_t end, cells, times;
} GridRow;

/* Start from {archive, decimal_comma}. */
typedef struct {
    Archive *archive;
    bool decimal_comma;
    Cells cells;          /* rows, each up to its last filled cell */
    size_t filled, width; /* cells in this row, and in the widest */
    size_t rows;
    GridRow *row;
} Grid;

/* Columns count from 0, and must increase within a row. These return false if the call fails. */
bool grid_put(Grid *grid, size_t column, const char *text, size_t length, bool is_number);

/* The row stands for so many that are alike. */
void grid_end_row(Grid *grid, size_t times);

/* Lists the sheet, unless it was read and is empty, and starts the grid afresh. */
void grid_end_sheet(Grid *grid, const char *name, bool was_read, Layers *sheets);
