#include "sheet.h"

#include <glib.h>

#include "source.h"

enum { QUOTED_BYTES = 60 };

size_t sheet_place(const Sheet *sheet, const char *at)
{
    size_t feature = 0;
    while (sheet->layer && feature < sheet->rows && sheet->row[feature] <= at)
        feature++;
    return sheet->layer ? feature : line_of(&sheet->records, at);
}

bool sheet_problem(Sheet *sheet, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    WfCall *call = sheet->call;
    size_t line = at ? sheet_place(sheet, at) : 0;
    const char *place = !at            ? ""
                        : sheet->layer ? wf_format(call, ": feature %zu", line)
                                       : wf_format(call, ":%zu", line);
    sheet->problem = wf_format(call, "%s%s: %s", sheet->path, place, cause);
    return false;
}

WfTexts sheet_names(const Sheet *sheet)
{
    WfTexts names = {0};
    for (size_t j = 0; j < sheet->width; j++)
        wf_texts_add(sheet->call, &names, sheet->field[j].name);
    return names;
}

ptrdiff_t sheet_column(Sheet *sheet, const char *name)
{
    WfTexts names = sheet_names(sheet);
    ptrdiff_t found = wf_texts_find(names, name);
    if (found >= 0)
        return found;
    const char *hint = wf_suggest(sheet->call, name, names);
    sheet_problem(sheet, NULL, "no column '%s'%s%s", name, *hint ? hint : "; there are ",
                  *hint ? "" : wf_list(sheet->call, names, NAMED));
    return -1;
}

const char *excerpt(const void *owner, Cell cell)
{
    bool cut = cell_length(cell) > QUOTED_BYTES;
    if (cut)
        cell.end = g_utf8_find_prev_char(cell.begin, cell.begin + QUOTED_BYTES);
    return wf_format(owner, "%s%s", cell_text(owner, cell), cut ? "..." : "");
}

bool is_listed_missing(const Options *options, Cell cell)
{
    for (size_t i = 0; i < options->missing.count; i++)
        if (cell_is(cell, options->missing.item[i]))
            return true;
    return false;
}

static const WfTable *attempt(Sheet *sheet, bool complete)
{
    sheet->notes = (WfTexts){0};
    const WfTable *table = survey(sheet, complete) && choose_id(sheet) ? fill_table(sheet) : NULL;
    return table && sheet->is_long ? pivot(sheet, table) : table;
}

/* A sample of the rows nearly always foretells the rest. If not, every row has its say. */
const WfTable *read_sheet(Sheet *sheet, Bytes bytes)
{
    const WfTable *table = NULL;
    if (find_layout(sheet, bytes)) {
        table = attempt(sheet, false);
        if (!table && !sheet->complete)
            table = attempt(sheet, true);
    }
    if (!table)
        wf_fail(sheet->call, "%s", sheet->problem);
    for (size_t i = 0; table && i < sheet->notes.count; i++)
        wf_note(sheet->call, "%s: %s", sheet->path, sheet->notes.item[i]);
    return table;
}

const WfTable *read_layer(Sheet *sheet, const Layer *layer, bool workbook)
{
    Options *options = WF_NEW(sheet->call, Options, 1);
    *options = *sheet->options;
    options->separator = COMMA;
    options->decimal = workbook && options->decimal ? options->decimal : DECIMAL_POINT;
    sheet->options = options;
    sheet->layer = workbook ? NULL : layer;
    Bytes bytes = cells_bytes(&layer->cells);
    return decode_text(sheet->call, sheet->call, sheet->path, options->encoding, &bytes)
               ? read_sheet(sheet, bytes)
               : NULL;
}
