/* Choosing the column that identifies the rows. */
#include <glib.h>

#include "sheet.h"

enum { MOST_CANDIDATES = 24, MOST_WORDS = 6, CODE_LENGTH = 4, FEW_ROWS = 10 };

/* The last word of a heading, in lower case: "AreaKey" gives "key", and "GEOID20" "geoid". */
static char *last_word(const char *heading, size_t *words)
{
    const char *word = heading, *end = heading;
    bool aside = false;
    for (const char *c = heading; *c; c++) {
        aside = *c == '[' || *c == '(' || (aside && *c != ']' && *c != ')');
        if (aside || !g_ascii_isalpha(*c))
            continue;
        if (c != end || c == heading || (g_ascii_isupper(*c) && g_ascii_islower(c[-1]))) {
            word = c;
            ++*words;
        }
        end = c + 1;
    }
    return g_ascii_strdown(word, end - word);
}

bool names_codes(const char *heading)
{
    size_t words = 0;
    g_autofree char *word = last_word(heading, &words);
    g_autofree char *whole = g_ascii_strdown(heading, -1);
    const char *const *endings = WF_NAMES("id", "cd", "key", "fips", "fipsno", "geoid", "fid",
                                          "objectid", "polyid", "zip", "zcta", "ags", "insee");
    const char *const *places =
        WF_NAMES("date", "state", "county", "tract", "block group", "ward", "district", "zone",
                 "oa", "lsoa", "msoa", "geography", "statefp", "countyfp", "tractce");
    return g_strv_contains(places, whole) || g_str_has_prefix(whole, "id_") ||
           g_str_has_prefix(whole, "code_") ||
           (words <= MOST_WORDS &&
            (g_strv_contains(endings, word) || g_str_has_suffix(word, "code")));
}

/* What the first rows show of a column that might be the id. */
typedef struct {
    size_t column, distinct;
    bool coded;    /* its cells have digits and no spaces */
    bool counting; /* each is one more than the one before */
} Candidate;

static Candidate examine(const Sheet *sheet, size_t column, size_t rows)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t coded = 0, counted = 0;
    double previous = NAN, number = 0;
    for (size_t i = 0; i < rows; i++) {
        Cell cell = cell_at(&sheet->records, sheet->row[i], column);
        char *text = g_strndup(cell.begin, cell_length(cell));
        coded += strpbrk(text, "0123456789") && !strchr(text, ' ');
        counted += wf_number_parse(text, &number) && number == previous + 1;
        previous = number;
        g_hash_table_add(seen, text);
    }
    g_hash_table_remove(seen, "");
    return (Candidate){column, g_hash_table_size(seen), 2 * coded > rows, counted + 1 == rows};
}

typedef struct {
    Sheet *sheet;
    size_t rows; /* that were examined */
    size_t count;
    Candidate item[MOST_CANDIDATES];
    size_t variables;
} Choice;

static bool mostly_distinct(const Choice *choice, const Candidate *c)
{
    return 2 * c->distinct > choice->rows;
}

/* Codes rank above names and row numbers, and names count only ahead of the numbers. Zero cannot be
 * the id. */
static int rank_of(const Choice *choice, const Candidate *c)
{
    const Sheet *sheet = choice->sheet;
    const Field *field = &sheet->field[c->column];
    bool leading = true;
    for (size_t j = 0; j < c->column; j++)
        leading &= sheet->field[j].kind != AS_NUMBERS || sheet->field[j].unnamed;
    if (c->distinct <= 1 && choice->rows > 1)
        return 0;
    if (c->coded && (field->tally.words > 0 || field->tally.padded > 0))
        return 3;
    if (c->coded)
        return !names_codes(field->name) ? 0 : !c->counting ? 3 : c->column == 0 ? 2 : 1;
    return leading || sheet->layer || names_codes(field->name) ? 2 : 0;
}

static const Candidate *best_candidate(const Choice *choice, bool distinct)
{
    const Candidate *best = NULL;
    for (const Candidate *c = choice->item; c < choice->item + choice->count; c++) {
        int rank = !distinct || mostly_distinct(choice, c) ? rank_of(choice, c) : 0;
        if (rank == 0)
            continue;

        /* A few repeats are a mistake in the id; many mean a coarser geography. */
        if (best && best->distinct == choice->rows && 10 * c->distinct < 9 * choice->rows)
            continue;
        bool finer =
            best && distinct && 10 * best->distinct < 9 * c->distinct && choice->rows > FEW_ROWS;
        if (!best || rank > rank_of(choice, best) || (finer && rank == rank_of(choice, best)))
            best = c;
    }
    return best;
}

/* Numbers in the first column that are whole and all different may be ids under any name. */
static bool judge_first_column(const Choice *choice)
{
    Sheet *sheet = choice->sheet;
    const Field *first = sheet->field;
    const Options *options = sheet->options;
    g_autofree char *name = g_ascii_strdown(first->name, -1);
    bool coordinate = g_strv_contains(WF_NAMES("x", "y", "x1", "easting", "northing"), name);
    if (first->kind != AS_NUMBERS || first->tally.digits != first->tally.numbers || coordinate ||
        sheet->width < 2 || wf_texts_find(options->numbers, first->name) >= 0)
        return true;
    Candidate c = examine(sheet, 0, choice->rows);
    bool even =
        first->tally.shortest == first->tally.longest && first->tally.longest >= CODE_LENGTH;
    bool place = g_strv_contains(WF_NAMES("area", "region", "row", "index", "name"), name);
    if (first->unnamed || (place && mostly_distinct(choice, &c)) ||
        (c.counting && choice->rows > FEW_ROWS))
        sheet->id = 0;
    else if (!sheet->layer && first->tally.digits &&
             (c.distinct == choice->rows || (even && 10 * c.distinct > 9 * choice->rows)))
        return sheet_problem(sheet, NULL,
                             "the whole numbers in '%s' could be ids or a variable; set id=%s, or "
                             "id=none to number the rows",
                             first->name, first->name);
    return true;
}

/* Two columns of plain numbers could each match another file's ids, wrongly and unnoticed. */
static bool is_clear(const Choice *choice, const Candidate *best)
{
    Sheet *sheet = choice->sheet;
    WfTexts rivals = {0};
    if (best->column == 0 || sheet->field[best->column].tally.words > 0)
        return true;
    for (const Candidate *c = choice->item; c < choice->item + choice->count; c++)
        if (c->coded && c->distinct == choice->rows && rank_of(choice, c) > 0)
            wf_texts_add(sheet->call, &rivals, sheet->field[c->column].name);
    return rivals.count < 2 ||
           sheet_problem(sheet, NULL, "%s could each be the id; choose one with id=NAME%s",
                         wf_list(sheet->call, rivals, NAMED),
                         sheet->layer ? " (boundaries_id=NAME for a workflow's boundaries)" : "");
}

/* Codes that recur after most of the variables say where each row lies, not which it is. */
static bool is_grouping(const Choice *choice, const Candidate *c)
{
    size_t ahead = 0;
    for (size_t j = 0; j < c->column; j++)
        ahead += choice->sheet->field[j].kind == AS_NUMBERS;
    return !choice->sheet->is_long && !mostly_distinct(choice, c) && ahead > 1 &&
           2 * ahead > choice->variables;
}

static bool guess_id(const Choice *choice)
{
    Sheet *sheet = choice->sheet;
    const Candidate *best = sheet->is_long ? NULL : best_candidate(choice, true);
    if (!best && !sheet->layer)
        best = best_candidate(choice, false);
    if (!best && !sheet->layer && choice->count && choice->item[0].column == 0)
        best = choice->item;
    if (best && !is_grouping(choice, best)) {
        sheet->id = (ptrdiff_t)best->column;
        return sheet->is_long || is_clear(choice, best);
    }
    return sheet->width == 0 || judge_first_column(choice);
}

/* One column of numbers, and ids that each recur with the categories of another column. */
static bool looks_long(const Choice *choice)
{
    const Sheet *sheet = choice->sheet;
    for (const Candidate *c = choice->item; c < choice->item + choice->count; c++)
        if ((ptrdiff_t)c->column == sheet->id)
            return choice->variables == 1 && choice->count > 1 && !sheet->layer &&
                   !mostly_distinct(choice, c);
    return false;
}

static void settle_codes(Sheet *sheet)
{
    WfCall *call = sheet->call;
    Field *first = sheet->field;
    /* R and pandas write their row numbers under an empty heading. */
    if (sheet->id > 0 && first->unnamed && first->kind == AS_NUMBERS &&
        first->tally.digits == first->tally.numbers)
        first->kind = AS_CODES;
    WfTexts codes = {0};
    for (size_t j = 0; j < sheet->width; j++)
        if (sheet->field[j].kind == AS_CODES && (ptrdiff_t)j != sheet->id && !sheet->is_long)
            wf_texts_add(call, &codes, sheet->field[j].name);
    if (codes.count)
        wf_texts_add(call, &sheet->notes,
                     wf_format(call, "kept %s as codes, not variables; 'numbers' overrides this",
                               wf_list(call, codes, NAMED)));
    if (sheet->id >= 0)
        sheet->field[sheet->id].kind = AS_TEXT;
    if (sheet->id >= 0 && sheet->field[sheet->id].unnamed &&
        wf_texts_find(sheet_names(sheet), "id") < 0)
        sheet->field[sheet->id].name = "id";
}

bool choose_id(Sheet *sheet)
{
    const Options *options = sheet->options;
    Choice choice = {sheet, wf_min(sheet->rows, SAMPLED_ROWS)};
    sheet->id = -1;
    sheet->is_long = options->pivot.count > 0 || options->values;
    bool numbered = g_strcmp0(options->id, "none") == 0;
    if (options->id && !numbered) {
        sheet->id = sheet_column(sheet, options->id);
        if (sheet->id < 0)
            return false;
        sheet->field[sheet->id].kind = AS_TEXT;
    }
    for (size_t j = 0; j < sheet->width; j++) {
        Kind kind = sheet->field[j].kind;
        choice.variables += kind == AS_NUMBERS;
        if ((kind == AS_TEXT || kind == AS_CODES) && choice.count < MOST_CANDIDATES)
            choice.item[choice.count++] = examine(sheet, j, choice.rows);
    }
    if (!options->id && !guess_id(&choice))
        return false;
    sheet->is_long |= looks_long(&choice);
    if (sheet->is_long && sheet->id < 0)
        return sheet_problem(sheet, NULL, "a long table needs an id column; set id=NAME");
    settle_codes(sheet);
    if (!options->id)
        wf_texts_add(sheet->call, &sheet->notes,
                     sheet->id < 0 ? "found no id column, so numbered the rows"
                                   : wf_format(sheet->call, "took '%s' as the id",
                                               sheet->field[sheet->id].name));
    return true;
}
