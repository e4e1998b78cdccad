/* Deciding which columns are numbers, and how those numbers are written. */
#include <fnmatch.h>
#include <glib.h>

#include "sheet.h"

enum { SAMPLED_CELLS = 20000, FEWEST_SAMPLED = 32, CONVINCING = 20 };

static void tally_digits(Tally *tally, Cell cell)
{
    size_t length = cell_length(cell);
    tally->shortest = tally->digits++ ? wf_min(tally->shortest, length) : length;
    tally->longest = wf_max(tally->longest, length);
    tally->padded += length > 1 && *cell.begin == '0';
    tally->numbers++;
    tally->bare += !cell_is(cell, "0");
}

static void tally_cell(Tally *tally, Cell cell)
{
    tally->lengthy += cell_length(cell) > sizeof(uint64_t);
    if (is_digits(cell)) {
        tally_digits(tally, cell);
        return;
    }
    double with_point = 0, with_comma = 0;
    Meaning point = cell_meaning(cell, DECIMAL_POINT, &with_point);
    Meaning comma = cell_meaning(cell, DECIMAL_COMMA, &with_comma);
    bool by_point = point == NUMBER || point == CENSORED;
    bool by_comma = comma == NUMBER || comma == CENSORED;
    tally->numbers += point == NUMBER || comma == NUMBER;
    tally->fractions += (point == NUMBER && with_point != floor(with_point)) ||
                        (point != NUMBER && comma == NUMBER);
    if ((by_point && with_point != 0) || (by_comma && with_comma != 0))
        ++*(cell_has(cell, "%") ? &tally->percents : &tally->bare);
    tally->words += point == WORDS && comma == WORDS;
    tally->point_only += by_point && !by_comma;
    tally->comma_only += by_comma && !by_point;
    if (by_point && by_comma && with_point != with_comma) {
        tally->either++;
        tally->either_comma += cell_has(cell, ",");
        tally->either_round += cell.end[-1] == '0';
        tally->either_at = tally->either_at ? tally->either_at : cell.begin;
    }
}

static void tally_row(Sheet *sheet, const char *at)
{
    size_t j = 0;
    do {
        Cell cell = take_cell(&sheet->records, &at);
        if (j < sheet->width && !is_listed_missing(sheet->options, cell))
            tally_cell(&sheet->field[j].tally, cell);
    } while (++j < sheet->width && take_separator(&sheet->records, &at));
}

static bool is_listed(WfTexts patterns, const char *name)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (strcmp(patterns.item[i], name) == 0 || fnmatch(patterns.item[i], name, 0) == 0)
            return true;
    return false;
}

static bool check_listed(Sheet *sheet, WfTexts patterns)
{
    /* Of several files, only some may have the column. */
    for (size_t i = 0; sheet->options->path.count == 1 && i < patterns.count; i++)
        if (!strpbrk(patterns.item[i], "*?[") && sheet_column(sheet, patterns.item[i]) < 0)
            return false;
    return true;
}

/* A column stays numbers even if most cells are not, so that mistyped cells are errors. */
static Kind kind_of(const Sheet *sheet, const Field *field)
{
    const Tally *t = &field->tally;
    if (is_listed(sheet->options->numbers, field->name))
        return AS_NUMBERS;
    bool annotation = sheet->american && fnmatch("*[0-9P][EM]A", field->name, 0) == 0;
    if (is_listed(sheet->options->text, field->name) || annotation ||
        (sheet->layer && sheet->layer->is_text[field - sheet->field]))
        return AS_TEXT;
    if (field->unnamed && t->numbers + t->words == 0)
        return LEFT_OUT;
    if (t->words > 3 * t->numbers)
        return AS_TEXT;
    bool whole = t->digits > 0 && t->digits == t->numbers;
    bool padded = t->padded > 0 && t->shortest == t->longest &&
                  (t->padded > 1 || t->longest > 3 || field == sheet->field);
    if (whole && padded)
        return AS_CODES;
    return t->numbers > 0 && names_codes(field->name) && !t->fractions ? AS_CODES : AS_NUMBERS;
}

/* Among whole numbers below 1,000, commas that always have three digits after them are grouping:
 * a decimal that is not padded to three places would not end in 0, nor be so regular. */
static bool shows_grouping(const Tally *t)
{
    return t->digits > 0 && t->longest <= 3 && (t->either_round > 0 || t->either >= CONVINCING);
}

static int decimal_of_file(const Sheet *sheet, const Field **doubtful)
{
    size_t point = 0, comma = 0, commas = 0, points = 0;
    for (const Field *f = sheet->field; f < sheet->field + sheet->width; f++) {
        const Tally *t = &f->tally;
        if (f->kind != AS_NUMBERS)
            continue;
        size_t grouped =
            shows_grouping(t) && t->either > CONVINCING * (t->point_only + t->comma_only)
                ? t->either
                : 0;
        point += t->point_only + (t->either_comma ? grouped : 0);
        comma += t->comma_only + (t->either_comma ? 0 : grouped);
        commas += t->either_comma;
        points += t->either - t->either_comma;
        *doubtful =
            t->either && (!*doubtful || (t->either_comma && !(*doubtful)->tally.either_comma))
                ? f
                : *doubtful;
    }
    /* One mistyped "1,23" must not turn a file's thousands into decimals. */
    if (comma > point && (comma > 1 || commas == 0 || sheet->records.separator == ';'))
        return DECIMAL_COMMA;
    if (point > 0 && point >= comma)
        return DECIMAL_POINT;
    if (commas == 0 && sheet->records.separator != ';')
        *doubtful = NULL;
    return points > 0 && !*doubtful ? DECIMAL_POINT : ASK;
}

static bool choose_decimal(Sheet *sheet)
{
    const Field *doubtful = NULL;
    int told =
        sheet->american && !sheet->options->decimal ? DECIMAL_POINT : sheet->options->decimal;
    int decimal = told ? told : decimal_of_file(sheet, &doubtful);
    if (decimal == ASK && doubtful) {
        const char *at = doubtful->tally.either_at;
        const char *start = at - (at > sheet->records.bytes.begin && at[-1] == '"');
        return sheet_problem(sheet, at,
                             "column '%s' holds '%s', which could have grouped thousands or three "
                             "decimals; set decimal=point if the file's decimal mark is '.', or "
                             "decimal=comma if it is ','",
                             doubtful->name,
                             excerpt(sheet->call, take_cell(&sheet->records, &start)));
    }
    for (Field *f = sheet->field; f < sheet->field + sheet->width; f++) {
        /* Coordinates often keep their points in a file of decimal commas. */
        bool own_point = !told && 2 * f->tally.point_only > f->tally.numbers;
        f->decimal = own_point ? DECIMAL_POINT : decimal;
    }
    return true;
}

bool survey(Sheet *sheet, bool complete)
{
    size_t wanted = wf_max(FEWEST_SAMPLED, SAMPLED_CELLS / wf_max(sheet->width, 1));
    size_t stride = complete ? 1 : wf_chunks(sheet->rows, wanted);
    sheet->complete = stride == 1;
    for (size_t j = 0; j < sheet->width; j++)
        sheet->field[j].tally = (Tally){0};
    for (size_t i = 0; i < sheet->rows; i += stride)
        tally_row(sheet, sheet->row[i]);
    for (Field *f = sheet->field; f < sheet->field + sheet->width; f++) {
        f->kind = kind_of(sheet, f);
        f->percent = f->tally.percents > f->tally.bare;
    }
    return check_listed(sheet, sheet->options->text) &&
           check_listed(sheet, sheet->options->numbers) && choose_decimal(sheet);
}
