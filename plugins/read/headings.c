/* Naming the columns. */
#include <glib.h>

#include "layout.h"

/* A heading on one line, whatever breaks it had. */
static const char *heading_text(WfCall *call, Cell cell)
{
    char *text = (char *)cell_text(call, cell), *to = text;
    for (const char *c = text; *c; c++) {
        bool broken = *c == '\n' || *c == '\t';
        while (broken && to > text && to[-1] == ' ')
            to--;
        *to++ = (char)(broken ? ' ' : *c);
    }
    *to = '\0';
    return text;
}

/* In an upper row of headings, each stands over the blank cells to its right. */
static void add_headings(Sheet *sheet, Row row, bool upper)
{
    const char *heading = "";
    for (size_t j = 0; j < sheet->width; j++) {
        Cell cell = cell_of(row, j);
        if (cell_length(cell) || !upper)
            heading = heading_text(sheet->call, cell);
        const char **name = &sheet->field[j].name;
        if (*heading)
            *name = *name ? wf_format(sheet->call, "%s: %s", *name, heading) : heading;
    }
}

bool name_fields(Sheet *sheet, const Row *headings, size_t count, size_t width)
{
    sheet->width = width;
    for (size_t h = 0; h < count; h++) {
        sheet->width = wf_max(sheet->width, headings[h].span);
        for (size_t j = 0; j < headings[h].span; j++)
            if (cell_length(headings[h].cell[j]) > MOST_CELL_BYTES)
                return sheet_problem(sheet, sheet->header, "a heading is past the limit of 1 MiB");
    }
    if (sheet->width > MOST_COLUMNS)
        return sheet_problem(sheet, sheet->header, "there are more than the limit of %s",
                             wf_counted(sheet->call, MOST_COLUMNS, "column"));
    sheet->field = WF_NEW(sheet->call, Field, sheet->width);
    for (size_t h = 0; h < count; h++)
        add_headings(sheet, headings[h], h + 1 < count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < sheet->width; j++) {
        Field *field = &sheet->field[j];
        field->unnamed = count > 0 && !field->name;
        if (!field->name)
            field->name = wf_format(sheet->call, count ? "column %zu" : "x%zu", j + 1);
        if (!g_hash_table_add(seen, (void *)field->name))
            return sheet_problem(sheet, sheet->header,
                                 "two columns are named '%s'; rename one, or if the names take "
                                 "two rows, set header to the first and header_rows=2",
                                 field->name);
    }
    return true;
}

/* data.census.gov puts a row of labels under the names. */
bool take_labels(Sheet *sheet, Row row)
{
    bool labels = false;
    for (size_t j = 0; j < sheet->width; j++) {
        sheet->american |= strcmp(sheet->field[j].name, "GEO_ID") == 0;
        labels |= cell_has(cell_of(row, j), "!!") || cell_is(cell_of(row, j), "Geography");
    }
    for (size_t j = 0; sheet->american && labels && j < sheet->width; j++)
        sheet->field[j].label = heading_text(sheet->call, cell_of(row, j));
    return sheet->american && labels;
}
