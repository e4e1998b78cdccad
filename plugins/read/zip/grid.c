#include "grid.h"

#include <glib.h>

#include "../options.h"

/* A number in the file can stand for any run of blank rows, each of which takes work to read. */
enum { ROW_COST = 60 };

bool grid_put(Grid *grid, size_t column, const char *text, size_t length, bool is_number)
{
    Archive *archive = grid->archive;
    if (length == 0)
        return true;
    if (column < grid->filled)
        return wf_fail(archive->call, "%s is damaged: its cells are out of order", archive->path);
    if (column >= MOST_COLUMNS)
        return wf_fail(archive->call, "%s: there are more than the limit of %s", archive->path,
                       wf_counted(archive->call, MOST_COLUMNS, "column"));
    if (!spend(archive, (double)(column - grid->filled + length + 1)))
        return false;
    Cells *cells = &grid->cells;
    cells->owner = archive;
    for (; grid->filled < column; grid->filled++)
        cells_add(cells, "", 0, ',');
    g_autofree char *with_comma =
        is_number && grid->decimal_comma ? g_strdelimit(g_strndup(text, length), ".", ',') : NULL;
    cells_add(cells, with_comma ? with_comma : text, length, ',');
    grid->filled++;
    return true;
}

void grid_end_row(Grid *grid, size_t times)
{
    grid->row = wf_grow(grid->archive, grid->row, grid->rows + 1, sizeof *grid->row);
    grid->row[grid->rows++] = (GridRow){grid->cells.size, grid->filled, times};
    grid->width = wf_max(grid->width, grid->filled);
    grid->filled = 0;
}

/* Every row that has a cell is made as wide as the widest. */
static size_t padding(const Grid *grid, const GridRow *row)
{
    return row->cells ? grid->width - row->cells : 0;
}

static Cells squared(const Grid *grid)
{
    const GridRow *end = grid->row + grid->rows;
    while (end[-1].cells == 0)
        end--;
    double size = 0, blanks = 0;
    size_t start = 0;
    for (const GridRow *row = grid->row; row < end; start = row++->end) {
        size += (double)row->times * (double)(row->end - start + padding(grid, row) + 1);
        blanks += row->cells ? 0 : (double)row->times;
    }
    Cells all = {grid->archive->call};
    if (!spend(grid->archive, size + ROW_COST * blanks))
        return all;
    char *at = all.text = WF_NEW(all.owner, char, (size_t)size);
    start = 0;
    for (const GridRow *row = grid->row; row < end; start = row++->end)
        for (size_t t = 0; t < row->times; t++) {
            at = mempcpy(at, grid->cells.text + start, row->end - start);
            at = (char *)memset(at, ',', padding(grid, row)) + padding(grid, row);
            *at++ = '\n';
        }
    all.size = (size_t)(at - all.text);
    return all;
}

void grid_end_sheet(Grid *grid, const char *name, bool was_read, Layers *sheets)
{
    WfCall *call = grid->archive->call;
    if (grid->width || !was_read) {
        Layer *sheet = layers_add(call, sheets, name);
        sheet->cells = grid->width ? squared(grid) : sheet->cells;
    }
    wf_release(grid->archive, grid->cells.text);
    wf_release(grid->archive, grid->row);
    *grid = (Grid){grid->archive, grid->decimal_comma};
}
