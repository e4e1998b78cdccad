#include "faults.h"

static bool explain(Sheet *sheet, Finding found)
{
    WfCall *call = sheet->call;
    Row row = split_row(call, &sheet->records, found.record);
    if (found.fault == RAGGED || row.count < sheet->width || row.span > sheet->width)
        return sheet_problem(
            sheet, found.record, "the row has %s, but the header has %zu",
            wf_counted(call, row.span > sheet->width ? row.span : row.count, "cell"), sheet->width);
    const char *name = sheet->field[found.column].name;
    if (found.fault == TOO_LONG)
        return sheet_problem(sheet, found.record, "a cell of '%s' is past the limit of 1 MiB",
                             name);
    const char *why = "which is not a number";
    if (found.fault == IS_DASH)
        why = "which is zero in Scotland's census and missing in the US ACS; set dash=zero or "
              "dash=missing";
    else if (found.fault == IS_CENSORED)
        why = "which is a bound, not a value; set censored=bound to use it as the value, or "
              "censored=missing";
    else if (found.fault == MIXED_UNITS)
        why = "but some of its numbers have a % sign and some do not; set percent=fraction if 5% "
              "is the others' 0.05, or percent=points if it is their 5";
    else if (is_number(found.cell))
        why = "whose decimal mark is not that of the other numbers; correct it, or set "
              "decimal=point or decimal=comma";
    else if (found.record == sheet->row[0] && !is_number(cell_of(row, sheet->width - 1)))
        why = "which is not a number; if this row holds names, set header to its line, or "
              "header_rows=2 to join it to the row above";
    else if (sheet->field[found.column].tally.words > 1)
        why = "which is not a number; correct it, list it under 'missing', or list the column "
              "under 'text'";
    return sheet_problem(sheet, found.cell.begin, "column '%s' holds '%s', %s", name,
                         excerpt(call, found.cell), why);
}

static void note_cells(Sheet *sheet, size_t count, const char *what, const char *taken)
{
    if (count)
        wf_texts_add(
            sheet->call, &sheet->notes,
            wf_format(sheet->call, "read %s as %s", wf_counted(sheet->call, count, what), taken));
}

void merge_findings(Findings *all, const Findings *more)
{
    if (more->found.fault && (!all->found.fault || more->found.record < all->found.record))
        all->found = more->found;
    all->markers += more->markers;
    all->dashes += more->dashes;
    all->censored += more->censored;
}

bool judge_findings(Sheet *sheet, const Findings *all)
{
    const Options *options = sheet->options;
    note_cells(sheet, all->markers, "marked cell", "missing");
    note_cells(sheet, all->dashes, "'-' cell", options->dash == DASH_ZERO ? "zero" : "missing");
    note_cells(sheet, all->censored, "censored cell",
               options->censored == CENSORED_BOUND ? "the bound" : "missing");
    if (!all->found.fault)
        return true;
    explain(sheet, all->found);
    if (all->found.fault == IS_DASH && all->censored && !options->censored)
        sheet->problem = wf_format(sheet->call,
                                   "%s. Other cells are bounds such as '250,000+', so set "
                                   "censored=bound or censored=missing too",
                                   sheet->problem);
    return false;
}

bool can_hold_table(Sheet *sheet)
{
    Row row = {0};
    for (size_t i = 0; sheet->rows * sheet->width > size_of(sheet->records.bytes) + 1; i++) {
        resplit_row(sheet->call, &sheet->records, sheet->row[i], &row);
        if (row.count < sheet->width)
            return explain(sheet, (Finding){RAGGED, sheet->row[i]});
    }
    return true;
}
