#include "cell.h"

#include <glib.h>

enum { LONGEST_NUMBER = 400 };

#define NO_BREAK_SPACE "\xc2\xa0"
#define MINUS_SIGN "\xe2\x88\x92"

static const char *const MARKERS[] = {
    "NA", "N/A", "#N/A", "n.a.", "NaN", "null", "None", "<NA>", "\\N", ".",   "..",    "...",
    "…",  ":",   "[x]",  "[c]",  "[z]", "[u]",  "(X)",  "*",    "**",  "***", "*****", NULL,
};
static const char *const DASHES[] = {"-", "–", "—", MINUS_SIGN, NULL};
static const char *const SPACES[] = {" ", NO_BREAK_SPACE, "\xe2\x80\xaf", "\xe2\x80\x89", NULL};
static const char *const BLANKS[] = {" ", "\t", "\r", "\n", NO_BREAK_SPACE, "\xe2\x80\x8b", NULL};
static const char *const UNITS[] = {"%", "£", "$", "€", NULL};

/* The US Census Bureau's API gives these in place of an estimate. */
static const double NO_ESTIMATE[] = {-999999999, -888888888, -666666666,
                                     -555555555, -333333333, -222222222};

static bool skip_start(Cell *cell, const char *const *any)
{
    for (; *any; any++) {
        if (cell->begin == cell->end || *cell->begin != **any)
            continue;
        size_t length = strlen(*any);
        if (cell_length(*cell) >= length && memcmp(cell->begin, *any, length) == 0) {
            cell->begin += length;
            return true;
        }
    }
    return false;
}

static bool skip_end(Cell *cell, const char *const *any)
{
    for (; *any; any++) {
        size_t length = strlen(*any);
        if (cell_length(*cell) >= length && memcmp(cell->end - length, *any, length) == 0) {
            cell->end -= length;
            return true;
        }
    }
    return false;
}

Cell cell_trimmed(Cell cell)
{
    while (cell.begin < cell.end && !g_ascii_isgraph(*cell.begin) && skip_start(&cell, BLANKS))
        continue;
    while (cell.begin < cell.end && !g_ascii_isgraph(cell.end[-1]) && skip_end(&cell, BLANKS))
        continue;
    return cell;
}

static bool is_any(Cell cell, const char *const *any)
{
    for (; *any; any++)
        if (cell.begin < cell.end && (*cell.begin | ' ') == (**any | ' ') && /* in either case */
            cell_length(cell) == strlen(*any) &&
            g_ascii_strncasecmp(cell.begin, *any, cell_length(cell)) == 0)
            return true;
    return false;
}

static size_t copy_digits(Cell *cell, char **to)
{
    const char *first = cell->begin;
    while (cell->begin < cell->end && g_ascii_isdigit(*cell->begin))
        *(*to)++ = *cell->begin++;
    return (size_t)(cell->begin - first);
}

/* The digits before the decimal mark, which may be in groups of three, or in India's of two. */
static bool copy_whole_part(Cell *cell, int decimal, char **to)
{
    const char *const *marks = WF_NAMES(decimal == DECIMAL_COMMA ? "." : ",", "'", "’");
    const char *first = cell->begin;
    size_t lead = copy_digits(cell, to), group = 0;
    while (skip_start(cell, marks) || skip_start(cell, SPACES)) {
        group = copy_digits(cell, to);
        if (lead < 1 || lead > 3 || *first == '0' || group < 2 || group > 3)
            return false;
    }
    return group != 2;
}

static bool read_number(Cell cell, int decimal, double *number)
{
    char plain[LONGEST_NUMBER + 1], *to = plain;
    if (cell_length(cell) > LONGEST_NUMBER)
        return false;
    if (skip_end(&cell, UNITS))
        skip_end(&cell, SPACES);
    bool unit = skip_start(&cell, UNITS + 1);
    if (skip_start(&cell, DASHES))
        *to++ = '-';
    else
        skip_start(&cell, WF_NAMES("+"));
    if (unit || skip_start(&cell, UNITS + 1))
        skip_start(&cell, SPACES);
    if (!copy_whole_part(&cell, decimal, &to))
        return false;
    if (skip_start(&cell, WF_NAMES(decimal == DECIMAL_COMMA ? "," : "."))) {
        *to++ = '.';
        copy_digits(&cell, &to);
    }
    if (cell.begin < cell.end && g_ascii_tolower(*cell.begin) != 'e')
        return false;
    to = mempcpy(to, cell.begin, cell_length(cell));
    return wf_number_scan(plain, to, number) == to;
}

Meaning cell_meaning(Cell cell, int decimal, double *number)
{
    if (cell.begin == cell.end)
        return BLANK;
    if ((decimal != DECIMAL_COMMA && wf_number_scan(cell.begin, cell.end, number) == cell.end) ||
        read_number(cell, decimal, number)) {
        for (size_t i = 0; *number < 0 && i < G_N_ELEMENTS(NO_ESTIMATE); i++)
            if (*number == NO_ESTIMATE[i])
                return MARKER;
        return NUMBER;
    }
    if (is_any(cell, DASHES))
        return DASH;
    if (is_any(cell, MARKERS))
        return MARKER;
    bool bounded = skip_start(&cell, WF_NAMES("<=", ">=", "<", ">", "≤", "≥")) ||
                   skip_end(&cell, WF_NAMES("+", "-"));
    return bounded && read_number(cell_trimmed(cell), decimal, number) ? CENSORED : WORDS;
}

bool is_number(Cell cell)
{
    double number = 0;
    return cell_meaning(cell, DECIMAL_POINT, &number) == NUMBER ||
           cell_meaning(cell, DECIMAL_COMMA, &number) == NUMBER;
}

bool is_words(Cell cell)
{
    double number = 0;
    return cell_meaning(cell, DECIMAL_POINT, &number) == WORDS &&
           cell_meaning(cell, DECIMAL_COMMA, &number) == WORDS;
}

bool is_digits(Cell cell)
{
    for (const char *c = cell.begin; c < cell.end; c++)
        if (!g_ascii_isdigit(*c))
            return false;
    return cell.begin < cell.end;
}

bool same_pattern(Cell a, Cell b)
{
    bool same = cell_length(a) == cell_length(b), digit = false;
    for (size_t i = 0; same && i < cell_length(a); i++) {
        char x = a.begin[i], y = b.begin[i];
        digit |= g_ascii_isdigit(x);
        same = x == y || (g_ascii_isdigit(x) && g_ascii_isdigit(y)) ||
               (g_ascii_isalpha(x) && g_ascii_isalpha(y));
    }
    return same && digit;
}

char *cell_copy(Cell cell, char *to)
{
    for (const char *c = cell.begin; c < cell.end; c++) {
        bool more = c + 1 < cell.end;
        c += more && ((cell.quoted && *c == '"' && c[1] == '"') || (*c == '\r' && c[1] == '\n'));
        *to++ = (char)(*c == '\r' ? '\n' : *c);
    }
    *to++ = '\0';
    return to;
}

const char *cell_text(const void *owner, Cell cell)
{
    g_autofree char *text = g_malloc(cell_length(cell) + 1);
    cell_copy(cell, text);
    return wf_text(owner, text);
}
