#include <glib.h>

#include "records.h"

enum { JUDGED_ROWS = 60, JUDGED_CELLS = 30 };

/* A comma is at home in a number, or before a space. */
static bool holds_separator(Cell cell)
{
    for (const char *c = cell.begin; !cell.quoted && c < cell.end; c++)
        if (*c == ';' || *c == '\t' || *c == '|' ||
            (*c == ',' && c + 1 < cell.end && c[1] != ' ' && !g_ascii_isdigit(c[1])))
            return true;
    return false;
}

/* A row counts for more if its cells are numbers, and for less if they hold another separator. */
static double merit(Row row)
{
    size_t cells = wf_min(row.count, JUDGED_CELLS), numbers = 0;
    bool uncut = false;
    for (size_t j = 0; j < cells; j++) {
        numbers += is_number(row.cell[j]);
        uncut |= holds_separator(row.cell[j]);
    }
    return (uncut ? 0.5 : 1) + (double)numbers / (double)cells / 2;
}

/* The greatest merit of the rows that have any one number of cells. */
static double score(WfCall *call, Bytes bytes, char separator)
{
    const void *scratch = wf_alloc(call, 0, 0);
    Records records = split_records(scratch, bytes, separator, JUDGED_ROWS);
    size_t cells[JUDGED_ROWS];
    double merits[JUDGED_ROWS], best = 0;
    Row row = {0};
    for (size_t r = 0; r < records.count; r++) {
        resplit_row(scratch, &records, records.start[r], &row);
        cells[r] = row.count;
        merits[r] = row.span > 1 ? merit(row) : 0;
        double alike = 0;
        for (size_t other = 0; other <= r; other++)
            alike += cells[other] == cells[r] ? merits[other] : 0;
        best = fmax(best, alike);
    }
    wf_release(call, scratch);
    return best;
}

char find_separator(WfCall *call, Bytes bytes)
{
    char best = ',';
    double best_score = 0;
    for (const char *separator = &SEPARATORS[1]; *separator; separator++) {
        double found = score(call, bytes, *separator);
        if (found > best_score) {
            best_score = found;
            best = *separator;
        }
    }
    return best;
}
