/* Finding the table among titles, blank rows and footnotes. */
#include "layout.h"

enum { MOST_PREAMBLE = 8 };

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

/* Words under every number column's name, and nothing under the first name. */
static bool is_units(const Opening *o, size_t i)
{
    Row row = o->row[i];
    return i + 1 < o->count && is_heading(o, i) && cell_length(row.cell[0]) == 0 &&
           count_in_number_columns(o, row, is_number) == 0;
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
    note_skipped(sheet, 0, o->record[top], "above");
    note_skipped(sheet, end, records->count, "below");
    sheet->row = WF_NEW(sheet->call, const char *, records->count);
    for (size_t r = first; r < end; r++)
        if (!records->has_blanks || !is_blank_record(records, records->start[r]))
            sheet->row[sheet->rows++] = records->start[r];
    return sheet->rows > 0 || sheet_problem(sheet, NULL, "there are no rows of data");
}

bool find_layout(Sheet *sheet, Bytes bytes)
{
    WfCall *call = sheet->call;
    int chosen = sheet->options->separator;
    char separator = (char)(chosen ? SEPARATORS[chosen] : find_separator(call, bytes));
    sheet->records = split_all_records(call, bytes, separator);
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
