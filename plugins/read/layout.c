/* Finding the table among titles, blank rows and footnotes. */
#include <glib.h>

#include "sheet.h"

enum { OPENING_ROWS = 60, MOST_PREAMBLE = 8, MOST_NOTE_ROWS = 200 };

/* The first records that are not blank, and what most of them have in common. */
typedef struct {
    size_t count;
    Row row[OPENING_ROWS + 1];
    size_t record[OPENING_ROWS + 1];
    size_t span;
    bool *numeric; /* for each column of the span */
    size_t numeric_count;
} Opening;

static void read_opening(const Sheet *sheet, size_t from, Opening *o)
{
    const Records *records = &sheet->records;
    for (size_t r = from; r < records->count && o->count < OPENING_ROWS; r++) {
        if (is_blank_record(records, records->start[r]))
            continue;
        o->record[o->count] = r;
        o->row[o->count++] = split_row(o, records, records->start[r]);
    }
    /* Weighted by width, since a small table may have more lines of notes than rows. */
    for (size_t i = 0, best = 0; i < o->count; i++) {
        size_t span = o->row[i].span, alike = 0;
        for (size_t k = 0; k < o->count; k++)
            alike += o->row[k].span == span;
        size_t weight = span < 2 ? 1 : alike < 2 ? 2 : alike * wf_min(span, MOST_PREAMBLE);
        if (weight > best) {
            best = weight;
            o->span = span;
        }
    }
    o->numeric = WF_NEW(o, bool, o->span);
    for (size_t j = 0; j < o->span; j++) {
        size_t numbers = 0, words = 0;
        for (size_t i = 0; i < o->count && numbers < MOST_PREAMBLE; i++) {
            numbers += o->row[i].span == o->span && is_number(o->row[i].cell[j]);
            words += o->row[i].span == o->span && is_words(o->row[i].cell[j]);
        }
        o->numeric_count += o->numeric[j] = numbers > 0 && numbers + 2 > words;
    }
}

static size_t count_in_number_columns(const Opening *o, Row row, bool (*test)(Cell))
{
    size_t count = 0;
    for (size_t j = 0; j < wf_min(o->span, row.span); j++)
        count += o->numeric[j] && test(row.cell[j]);
    return count;
}

/* Words where the table has its numbers. */
static bool is_heading(const Opening *o, size_t i)
{
    return i < o->count && 2 * count_in_number_columns(o, o->row[i], is_words) > o->numeric_count &&
           !same_pattern(o->row[i].cell[0], cell_of(o->row[i + 1], 0));
}

static bool gap_after(const Opening *o, size_t i)
{
    return i + 1 < o->count && o->record[i + 1] > o->record[i] + 1;
}

/* Cut by commas that were meant as punctuation. */
static bool is_sentence(Row row)
{
    bool spaced = row.span > 1;
    for (size_t j = 1; j < row.span; j++)
        spaced &= !row.cell[j].quoted && row.cell[j].begin[-1] == ' ';
    return spaced || (row.span && cell_has(row.cell[0], "# "));
}

/* Above a table of two columns, settings such as "date,2011" are as wide as the table. */
static bool is_preamble(const Opening *o, size_t i)
{
    for (size_t k = i; o->span == 2 && k < wf_min(i + MOST_PREAMBLE, o->count); k++)
        if (gap_after(o, k) && is_heading(o, k + 1) && k + 2 < o->count &&
            is_number(cell_of(o->row[k + 2], 1)))
            return true;
    return false;
}

static bool is_title(const Opening *o, size_t i)
{
    Row row = o->row[i], next = o->row[i + 1];
    bool last = i + 1 == o->count;
    if (last || (row.span < wf_min(o->span, 2)) || 2 * row.filled < wf_min(o->span, next.filled))
        return !last;
    if (o->numeric_count == 0)
        return row.span < o->span || (is_sentence(row) && !is_sentence(next));
    if (!is_heading(o, i + 1))
        return (row.span + 1 < o->span && next.span < o->span) || is_preamble(o, i);
    return row.filled < next.filled || row.span < o->span ||
           (gap_after(o, i) && !gap_after(o, i + 2)) || (is_sentence(row) && !is_sentence(next)) ||
           is_preamble(o, i);
}

/* Numbers are headings only if they rise as years or ages do, under a word for the ids. */
static bool is_data(const Opening *o, size_t i)
{
    Row row = o->row[i];
    if (o->numeric_count == 0 || count_in_number_columns(o, row, is_words) > 0)
        return false;
    double previous = -1, number = 0;
    bool rising = !is_number(row.cell[0]) && !same_pattern(row.cell[0], cell_of(o->row[i + 1], 0));
    for (size_t j = 1; j < wf_min(o->span, row.span); j++) {
        if (!o->numeric[j] || cell_meaning(row.cell[j], DECIMAL_POINT, &number) != NUMBER)
            continue;
        rising &= is_digits(row.cell[j]) && (number > previous || fabs(number - 2000) < 200);
        previous = number;
    }
    return !rising && count_in_number_columns(o, row, is_number) > 0;
}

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

static bool name_fields(Sheet *sheet, const Row *headings, size_t count, size_t width)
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

/* Words under every number column's name, and nothing under the first name. */
static bool is_units(const Opening *o, size_t i)
{
    Row row = o->row[i];
    return i + 1 < o->count && is_heading(o, i) && cell_length(row.cell[0]) == 0 &&
           count_in_number_columns(o, row, is_number) == 0;
}

/* data.census.gov puts a row of labels under the names. */
static bool take_labels(Sheet *sheet, Row row)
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

static Cell lead_of(Row row)
{
    size_t j = 0;
    while (j + 1 < row.span && cell_length(row.cell[j]) == 0)
        j++;
    return row.cell[j];
}

static size_t count_words(Cell cell)
{
    size_t words = 1;
    for (const char *c = cell.begin; c < cell.end; c++)
        words += *c == ' ';
    return words;
}

typedef enum { DATA, NOTE_IF_APART, NOTE } Ending;

/* An area with no values, or a row that was cut short, must not pass for a note. */
static Ending judge_ending(const Sheet *sheet, const Opening *o, Row row, Cell first_id)
{
    Cell lead = lead_of(row);
    if (sheet->width < 2 || same_pattern(lead, first_id))
        return DATA;
    bool labelled = (cell_has(lead, ":") && !cell_has(first_id, ":")) ||
                    (!g_ascii_isalnum(*lead.begin) && *lead.begin != *first_id.begin &&
                     !g_unichar_isalpha(g_utf8_get_char(lead.begin)) && !is_number(lead));
    size_t numbers = count_in_number_columns(o, row, is_number);
    bool spilt = is_sentence(row) && !is_sentence(o->row[o->count / 2]);
    bool sparse = row.filled == 1 || (labelled && 2 * row.filled <= sheet->width);
    if (!spilt && (numbers > (size_t)(labelled && sparse) || (!sparse && !o->numeric_count)))
        return DATA;
    bool prose = count_words(lead) > 4 || (count_words(lead) > 1 && !cell_has(first_id, " ") &&
                                           strpbrk(cell_text(o, first_id), "0123456789"));
    if (labelled || ((prose || spilt) && (sparse || spilt)))
        return numbers && !labelled && row.span == o->span ? DATA : NOTE;
    return sparse || row.span < o->span ? NOTE_IF_APART : DATA;
}

/* The record at which the notes under the table begin. */
static size_t find_notes(const Sheet *sheet, const Opening *o, size_t first)
{
    const Records *records = &sheet->records;
    while (first < records->count && is_blank_record(records, records->start[first]))
        first++;
    if (first >= records->count)
        return records->count;
    Cell first_id = lead_of(split_row(o, records, records->start[first]));
    size_t end = records->count;
    Row row = {0};
    for (size_t r = end, judged = 0; --r > first && judged < MOST_NOTE_ROWS;) {
        if (is_blank_record(records, records->start[r])) {
            end = r;
            continue;
        }
        resplit_row(o, records, records->start[r], &row);
        Ending ending = judge_ending(sheet, o, row, first_id);
        if (ending == DATA)
            break;
        end = ending == NOTE ? r : end;
        judged++;
    }
    return end;
}

static void note_skipped(const Sheet *sheet, size_t from, size_t to, const char *where)
{
    const Records *records = &sheet->records;
    size_t count = 0, first = 0;
    for (size_t r = to; r-- > from;) {
        bool blank = is_blank_record(records, records->start[r]);
        count += !blank;
        first = blank ? first : r;
    }
    WfCall *call = sheet->call;
    if (count)
        wf_note(call, "%s: left out %s %s the table, from '%s'", sheet->path,
                wf_counted(call, count, "line"), where,
                excerpt(call, lead_of(split_row(call, records, records->start[first]))));
}

static size_t record_on_line(const Records *records, double line)
{
    Records rest = *records;
    size_t r = 0;
    for (size_t at = 1; r < records->count; r++) {
        at += line_of(&rest, records->start[r]) - 1;
        rest.bytes.begin = records->start[r];
        if ((double)at >= line)
            break;
    }
    return r;
}

static bool find_table(Sheet *sheet, Opening *o)
{
    const Options *options = sheet->options;
    const Records *records = &sheet->records;
    bool told = !isnan(options->header);
    read_opening(sheet, told ? record_on_line(records, options->header) : 0, o);
    size_t top = 0, headings = options->header == 0 ? 0 : wf_max(1, (size_t)options->header_rows);
    while (!told && top < o->count && is_title(o, top))
        top++;
    /* Of several rows of headings, the upper ones look like titles. */
    if (!told && !is_heading(o, top + 1))
        top -= wf_min(top, headings - 1);
    if (top + headings >= o->count)
        return sheet_problem(sheet, NULL, "%s",
                             o->count ? "there are no rows of data" : "the file is empty");
    sheet->header = headings ? records->start[o->record[top]] : NULL;
    if (!told && headings == 1 && is_data(o, top))
        return sheet_problem(sheet, sheet->header,
                             "the first row looks like data, not names; set header=0 if the file "
                             "has no names, or header=%zu if these are they",
                             line_of(records, sheet->header));
    /* A column may lack its name, but not where the header is simply short of a cell. */
    size_t width = headings ? wf_min(o->span, o->row[top].count) : o->span;
    if (!name_fields(sheet, o->row + top, headings, width))
        return false;
    headings += take_labels(sheet, o->row[top + headings]);
    if (headings && is_units(o, top + headings)) {
        note_skipped(sheet, o->record[top + headings], o->record[top + headings] + 1,
                     "of units in");
        headings++;
    }
    size_t first = headings ? o->record[top + headings - 1] + 1 : 0;
    size_t end = find_notes(sheet, o, first);
    sheet->row = WF_NEW(sheet->call, const char *, records->count);
    for (size_t r = first; r < end; r++)
        if (!is_blank_record(records, records->start[r]))
            sheet->row[sheet->rows++] = records->start[r];
    note_skipped(sheet, 0, o->record[top], "above");
    note_skipped(sheet, end, records->count, "below");
    return sheet->rows > 0 || sheet_problem(sheet, NULL, "there are no rows of data");
}

bool find_layout(Sheet *sheet, Bytes bytes)
{
    WfCall *call = sheet->call;
    int chosen = sheet->options->separator;
    char separator = (char)(chosen ? SEPARATORS[chosen] : find_separator(call, bytes));
    sheet->records = split_records(call, bytes, separator, WF_NO_ROW);
    if (sheet->records.unclosed)
        return sheet_problem(sheet, sheet->records.unclosed,
                             "a cell opens with a quotation mark that is never closed");
    if (sheet->layer) {
        Row names = split_row(call, &sheet->records, sheet->header = sheet->records.start[0]);
        sheet->row = sheet->records.start + 1;
        sheet->rows = sheet->records.count - 1;
        return name_fields(sheet, &names, 1, 0) &&
               (sheet->rows > 0 || sheet_problem(sheet, NULL, "there are no features"));
    }
    Opening *opening = WF_NEW(call, Opening, 1);
    bool found = find_table(sheet, opening);
    wf_release(call, opening);
    return found;
}
