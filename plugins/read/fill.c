/* Parsing the rows into columns, on all threads. A tile of rows is taken a column at a time, with a
 * cursor in each row: the cells of a column do not wait for each other, and are stored in order. */
#include <glib.h>

#include "faults.h"
#include "short_numbers.h"

enum { TILE = 64, CACHE_LINE = 64 };

typedef struct {
    Findings findings;
    char *text;
} Scratch;

typedef struct {
    Sheet *sheet;
    WfTable *table;
    const char **record; /* for each row of the table */
    double **numbers;    /* for each column, or NULL */
    const char ***text;
    Scratch **scratch; /* for each thread */
} Filler;

typedef struct {
    const Filler *filler;
    Scratch *scratch;
    size_t first, count;
    const char *at[TILE];
} Tile;

static void report(Tile *tile, size_t r, size_t column, Cell cell, Fault fault)
{
    Finding *found = &tile->scratch->findings.found;
    const char *record = tile->filler->record[tile->first + r];
    if (!found->fault || record < found->record)
        *found = (Finding){fault, record, column, cell};
}

/* After a row's last column, there may be only empty cells. */
static Cell next_cell(Tile *tile, size_t r, size_t column)
{
    const Sheet *sheet = tile->filler->sheet;
    const Records *records = &sheet->records;
    Cell cell = take_cell(records, &tile->at[r]);
    bool last = column + 1 == sheet->width, sound = last || take_separator(records, &tile->at[r]);
    while (last && take_separator(records, &tile->at[r]))
        sound &= cell_length(take_cell(records, &tile->at[r])) == 0;
    if (!sound || cell_length(cell) > MOST_CELL_BYTES)
        report(tile, r, column, cell, sound ? TOO_LONG : RAGGED);
    return cell;
}

/* 5% beside 0.07 could be either of two things; 0 is the same in both. */
static double in_units(Tile *tile, size_t r, size_t column, Cell cell, double number)
{
    const Sheet *sheet = tile->filler->sheet;
    bool signed_percent = cell_has(cell, "%");
    if (sheet->options->percent == ASK && number != 0 &&
        signed_percent != sheet->field[column].percent)
        report(tile, r, column, cell, MIXED_UNITS);
    return signed_percent && sheet->options->percent == PERCENT_FRACTION ? number / 100 : number;
}

static double any_number(Tile *tile, size_t r, size_t column)
{
    const Sheet *sheet = tile->filler->sheet;
    const Options *options = sheet->options;
    int decimal = sheet->field[column].decimal;
    Cell cell = next_cell(tile, r, column);
    double number = NAN;
    Meaning meaning =
        is_listed_missing(options, cell) ? MARKER : cell_meaning(cell, decimal, &number);
    bool marked = cell_has(cell, ",") || (sheet->records.separator == ';' && cell_has(cell, "."));
    if (decimal == ASK && marked && meaning == NUMBER && !sheet->complete)
        report(tile, r, column, cell, UNFORESEEN);
    if (meaning == WORDS || (meaning == DASH && !options->dash) ||
        (meaning == CENSORED && !options->censored))
        report(tile, r, column, cell,
               meaning == WORDS  ? NOT_A_NUMBER
               : meaning == DASH ? IS_DASH
                                 : IS_CENSORED);
    if (meaning == NUMBER || meaning == CENSORED)
        number = in_units(tile, r, column, cell, number);
    tile->scratch->findings.markers += meaning == MARKER;
    tile->scratch->findings.dashes += meaning == DASH;
    tile->scratch->findings.censored += meaning == CENSORED;
    if (meaning == DASH && options->dash == DASH_ZERO)
        return 0;
    return meaning == NUMBER || (meaning == CENSORED && options->censored == CENSORED_BOUND)
               ? number
               : NAN;
}

/* The decimal mark that can be taken on trust in this column, or NUL. */
static char plain_mark(const Sheet *sheet, size_t column)
{
    int decimal = sheet->field[column].decimal;
    if (decimal == DECIMAL_COMMA)
        return ',';
    return decimal == ASK && sheet->records.separator == ';' ? '\0' : '.';
}

/* A number with nothing about it to judge. Returns the bytes taken, or 0. */
static size_t plain_number(const Sheet *sheet, size_t column, const char *at, double *number)
{
    const Records *records = &sheet->records;
    if (plain_mark(sheet, column) != '.')
        return 0;
    const char *stop = wf_number_scan(at, records->bytes.end, number);
    if (!stop || stop == records->bytes.end || *number < -1e8)
        return 0;
    if (column + 1 == sheet->width)
        return *stop == '\n' || *stop == '\r' ? (size_t)(stop - at) : 0;
    return *stop == records->separator ? (size_t)(stop - at) + 1 : 0;
}

static void fill_numbers(Tile *tile, size_t column)
{
    const Sheet *sheet = tile->filler->sheet;
    const Field *field = &sheet->field[column];
    double *numbers = tile->filler->numbers[column] + tile->first;
    bool quick = sheet->options->missing.count == 0 && (!field->percent || sheet->options->percent);
    uint64_t left = tile->count < TILE ? (UINT64_C(1) << tile->count) - 1 : UINT64_MAX;
    if (quick && column + 1 < sheet->width && 2 * field->tally.lengthy <= field->tally.numbers)
        left &= ~take_short_numbers(&sheet->records, plain_mark(sheet, column), tile->at,
                                    tile->count, numbers);
    for (; left; left &= left - 1) {
        size_t r = (size_t)__builtin_ctzll(left);
        __builtin_prefetch(tile->at[r] + CACHE_LINE);
        size_t taken = quick ? plain_number(sheet, column, tile->at[r], &numbers[r]) : 0;
        if (taken)
            tile->at[r] += taken;
        else
            numbers[r] = any_number(tile, r, column);
    }
}

/* The tile's texts are stored as one piece, since each store takes a lock. */
static void store_texts(const void *owner, Scratch *scratch, const Cell *cells, size_t count,
                        const char **texts)
{
    size_t room = 0, offset[TILE];
    for (size_t r = 0; r < count; r++)
        room += cell_length(cells[r]) + 1;
    char *to = scratch->text = wf_grow(scratch, scratch->text, room, 1);
    for (size_t r = 0; r < count; r++) {
        offset[r] = (size_t)(to - scratch->text);
        to = cell_copy(cells[r], to);
    }
    const char *stored = wf_text_n(owner, scratch->text, (size_t)(to - scratch->text));
    for (size_t r = 0; r < count; r++)
        texts[r] = stored[offset[r]] ? stored + offset[r] : NULL;
}

static void fill_text(Tile *tile, size_t column)
{
    const Filler *filler = tile->filler;
    bool empty = filler->sheet->field[column].kind == LEFT_OUT;
    Cell cells[TILE] = {0};
    for (size_t r = 0; r < tile->count; r++) {
        cells[r] = next_cell(tile, r, column);
        if (empty && !filler->sheet->complete && cell_length(cells[r]))
            report(tile, r, column, cells[r], UNFORESEEN);
    }
    if (filler->text[column])
        store_texts(filler->table, tile->scratch, cells, tile->count,
                    filler->text[column] + tile->first);
}

/* Asked for together, the rows' first bytes come from memory side by side. */
static void fetch_rows(const char *const *row, size_t count)
{
    for (size_t r = 0; r < count; r++)
        (void)*(const volatile char *)row[r];
}

static void fill_tile(void *context, WfRange rows)
{
    const Filler *filler = context;
    Tile tile = {filler, filler->scratch[rows.thread], rows.begin, rows.end - rows.begin};
    memcpy(tile.at, filler->record + rows.begin, tile.count * sizeof *tile.at);
    fetch_rows(tile.at, tile.count);
    for (size_t j = 0, width = filler->sheet->width; j < width; j++) {
        /* There are too many columns for the processor to foresee the stores. */
        for (size_t i = rows.begin; j + 1 < width && filler->numbers[j + 1] && i < rows.end;
             i += CACHE_LINE / sizeof(double))
            __builtin_prefetch(filler->numbers[j + 1] + i, 1);
        if (filler->numbers[j])
            fill_numbers(&tile, j);
        else
            fill_text(&tile, j);
    }
}

static void read_ids(void *context, WfRange rows)
{
    const Filler *filler = context;
    const Sheet *sheet = filler->sheet;
    Cell cells[TILE] = {0};
    fetch_rows(sheet->row + rows.begin, rows.end - rows.begin);
    for (size_t i = rows.begin; i < rows.end; i++)
        cells[i - rows.begin] = cell_at(&sheet->records, sheet->row[i], (size_t)sheet->id);
    const char **ids = filler->record + rows.begin;
    store_texts(filler->record, filler->scratch[rows.thread], cells, rows.end - rows.begin, ids);
    for (size_t r = 0; r < rows.end - rows.begin; r++)
        ids[r] = ids[r] ? ids[r] : "";
}

/* A last row with no id may be a total, which is for the caller to find out. */
static const WfKeys *read_keys(Filler *filler)
{
    Sheet *sheet = filler->sheet;
    WfCall *call = sheet->call;
    const char **ids = filler->record;
    if (sheet->id < 0 || sheet->is_long)
        return wf_keys_numbered(call, "row", sheet->rows);
    wf_parallel(call, sheet->rows, TILE, read_ids, filler);
    const char *name = sheet->field[sheet->id].name;
    for (size_t i = 0; i + !sheet->layer < sheet->rows; i++) {
        if (!*ids[i]) {
            sheet_problem(sheet, sheet->row[i], "the row has no id in column '%s'", name);
            return NULL;
        }
    }
    size_t twice[2];
    const WfKeys *keys = wf_keys_sorted(call, name, sheet->rows, ids, twice);
    if (!keys)
        sheet_problem(sheet, sheet->row[twice[1]],
                      "the id '%s' is repeated; it is also %s %zu. If '%s' is not the id, set "
                      "id=NAME or id=none%s",
                      ids[twice[0]], sheet->layer ? "that of feature" : "on line",
                      sheet_place(sheet, sheet->row[twice[0]]), name,
                      sheet->layer ? "" : "; for a long table, set values=NAME");
    return keys;
}

static void add_columns(Filler *filler)
{
    const Sheet *sheet = filler->sheet;
    WfTable *table = filler->table;
    size_t variables = 0;
    for (size_t j = 0; j < sheet->width; j++)
        variables += sheet->field[j].kind == AS_NUMBERS;
    double *cells = wf_cells_new(sheet->call, table, sheet->rows, variables);
    for (size_t j = 0; j < sheet->width; j++) {
        const Field *field = &sheet->field[j];
        if (field->kind == LEFT_OUT || ((ptrdiff_t)j == sheet->id && !sheet->is_long))
            continue;
        WfColumn column = {.name = field->name, .label = field->label};
        if (field->kind == AS_NUMBERS) {
            column.numbers = filler->numbers[j] = cells;
            cells += sheet->rows;
        } else {
            column.text = filler->text[j] = WF_NEW(table, const char *, sheet->rows);
        }
        wf_table_add(table, column);
    }
}

const WfTable *fill_table(Sheet *sheet)
{
    WfCall *call = sheet->call;
    Filler filler = {.sheet = sheet,
                     .record = WF_NEW(call, const char *, sheet->rows),
                     .numbers = WF_NEW(call, double *, sheet->width),
                     .text = WF_NEW(call, const char **, sheet->width),
                     .scratch = WF_NEW(call, Scratch *, (size_t)wf_threads())};
    for (int t = 0; t < wf_threads(); t++)
        filler.scratch[t] = WF_NEW(call, Scratch, 1);
    const WfKeys *keys = can_hold_table(sheet) ? read_keys(&filler) : NULL;
    if (!keys)
        return NULL;
    for (size_t p = 0; p < sheet->rows; p++)
        filler.record[keys->order[p]] = sheet->row[p];
    filler.table = wf_table_new(call, keys);
    add_columns(&filler);
    wf_parallel(call, sheet->rows, TILE, fill_tile, &filler);
    wf_release(call, filler.record);
    Findings all = {0};
    for (int t = 0; t < wf_threads(); t++)
        merge_findings(&all, &filler.scratch[t]->findings);
    if (judge_findings(sheet, &all))
        return filler.table;
    wf_release(call, filler.table);
    return NULL;
}
