/* Telling the notes under a table from its last rows. */
#include <glib.h>

#include "layout.h"

enum { MOST_NOTE_ROWS = 200 };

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

size_t find_notes(const Sheet *sheet, const Opening *o, size_t first)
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
