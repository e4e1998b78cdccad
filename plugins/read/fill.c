/* Parsing the rows into columns, on all threads. A tile of rows is taken a column at a time, with a
 * cursor in each row: the cells of a column do not wait for each other, and are stored in order. */
#include <glib.h>

#include "sheet.h"

enum { TILE = 64, CACHE_LINE = 64, PAGE = 4096, TOUCHED_AT_ONCE = 1 << 22 };

typedef enum { SOUND, RAGGED, TOO_LONG, NOT_A_NUMBER, IS_DASH, IS_CENSORED, UNFORESEEN } Fault;

/* The earliest fault that a thread has met. */
typedef struct {
    Fault fault;
    const char *record;
    size_t column;
    Cell cell;
} Finding;

typedef struct {
    Finding found;
    size_t markers, dashes, censored;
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
    Finding *found = &tile->scratch->found;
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
    tile->scratch->markers += meaning == MARKER;
    tile->scratch->dashes += meaning == DASH;
    tile->scratch->censored += meaning == CENSORED;
    if (meaning == DASH && options->dash == DASH_ZERO)
        return 0;
    return meaning == NUMBER || (meaning == CENSORED && options->censored == CENSORED_BOUND)
               ? number
               : NAN;
}

/* Reads one to seven digits and the separator after them from eight bytes, without a branch on
 * their number. Returns the bytes taken, or 0 if the cell is anything else. */
static inline size_t short_count(const char *at, char separator, double *number)
{
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t digits = GUINT64_FROM_LE(bytes) ^ 0x3030303030303030U;
    uint64_t others = ((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U;
    size_t length = (size_t)__builtin_ctzll(others | UINT64_C(1) << 63) / 8;
    if (length == 0 || at[length] != separator)
        return 0;
    digits <<= 64 - 8 * length;
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    *number = (int32_t)(digits * (1 + (UINT64_C(10000) << 32)) >> 32);
    return length + 1;
}

/* The same for digits, a point and digits. Both sides of the division are exact, so it rounds
 * correctly. There must be 16 bytes to read. */
static inline size_t short_decimal(const char *at, char separator, double *number)
{
    static const double TEN_TO[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    double whole = 0, fraction = 0;
    size_t before = short_count(at, '.', &whole);
    size_t after = before ? short_count(at + before, separator, &fraction) : 0;
    if (after == 0)
        return 0;
    *number = (whole * TEN_TO[after - 1] + fraction) / TEN_TO[after - 1];
    return before + after;
}

/* A number with nothing about it to judge. Returns the bytes taken, or 0. */
static size_t plain_number(const Sheet *sheet, size_t column, const char *at, double *number)
{
    const Records *records = &sheet->records;
    int decimal = sheet->field[column].decimal;
    if (decimal == DECIMAL_COMMA || (decimal == ASK && records->separator == ';'))
        return 0;
    const char *stop = wf_number_scan(at, records->bytes.end, number);
    if (!stop || stop == records->bytes.end || *number < -1e8)
        return 0;
    if (column + 1 == sheet->width)
        return *stop == '\n' || *stop == '\r' ? (size_t)(stop - at) : 0;
    return *stop == records->separator ? (size_t)(stop - at) + 1 : 0;
}

WF_VECTORISED static void fill_numbers(Tile *tile, size_t column)
{
    const Sheet *sheet = tile->filler->sheet;
    double *numbers = tile->filler->numbers[column] + tile->first;
    const char *end = sheet->records.bytes.end, separator = sheet->records.separator;
    bool quick = sheet->options->missing.count == 0, inner = quick && column + 1 < sheet->width;
    bool points = inner && sheet->field[column].decimal == DECIMAL_POINT;
    for (size_t r = 0, count = tile->count; r < count; r++) {
        const char *at = tile->at[r];
        __builtin_prefetch(at + CACHE_LINE);
        size_t taken = inner && end - at >= 8 ? short_count(at, separator, &numbers[r]) : 0;
        if (!taken && points && end - at >= 16)
            taken = short_decimal(at, separator, &numbers[r]);
        if (G_LIKELY(taken) || (quick && (taken = plain_number(sheet, column, at, &numbers[r]))))
            tile->at[r] = at + taken;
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

static void fill_tile(void *context, WfRange rows)
{
    const Filler *filler = context;
    Tile tile = {filler, filler->scratch[rows.thread], rows.begin, rows.end - rows.begin};
    memcpy(tile.at, filler->record + rows.begin, tile.count * sizeof *tile.at);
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

/* Threads that reach a new page together would each clear one, so each takes its own first. */
static void touch_pages(void *context, WfRange bytes)
{
    for (size_t i = bytes.begin; i < bytes.end; i += PAGE)
        ((volatile char *)context)[i] = 0;
}

static void add_columns(Filler *filler)
{
    const Sheet *sheet = filler->sheet;
    WfTable *table = filler->table;
    size_t variables = 0;
    for (size_t j = 0; j < sheet->width; j++)
        variables += sheet->field[j].kind == AS_NUMBERS;
    double *cells = wf_alloc(table, variables, sheet->rows * sizeof *cells);
    wf_parallel(sheet->call, variables * sheet->rows * sizeof *cells, TOUCHED_AT_ONCE, touch_pages,
                cells);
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

static bool gather_findings(const Filler *filler)
{
    Sheet *sheet = filler->sheet;
    Scratch all = {0};
    for (int t = 0; t < wf_threads(); t++) {
        const Scratch *own = filler->scratch[t];
        if (own->found.fault && (!all.found.fault || own->found.record < all.found.record))
            all.found = own->found;
        all.markers += own->markers;
        all.dashes += own->dashes;
        all.censored += own->censored;
    }
    const Options *options = sheet->options;
    note_cells(sheet, all.markers, "marked cell", "missing");
    note_cells(sheet, all.dashes, "'-' cell", options->dash == DASH_ZERO ? "zero" : "missing");
    note_cells(sheet, all.censored, "censored cell",
               options->censored == CENSORED_BOUND ? "the bound" : "missing");
    if (!all.found.fault)
        return true;
    explain(sheet, all.found);
    if (all.found.fault == IS_DASH && all.censored && !options->censored)
        sheet->problem = wf_format(sheet->call,
                                   "%s. Other cells are bounds such as '250,000+', so set "
                                   "censored=bound or censored=missing too",
                                   sheet->problem);
    return false;
}

/* Every cell needs a separator, so a file too small for its table has a short row. */
static bool can_hold_table(Sheet *sheet)
{
    Row row = {0};
    for (size_t i = 0; sheet->rows * sheet->width > size_of(sheet->records.bytes) + 1; i++) {
        resplit_row(sheet->call, &sheet->records, sheet->row[i], &row);
        if (row.count < sheet->width)
            return explain(sheet, (Finding){RAGGED, sheet->row[i]});
    }
    return true;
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
    if (gather_findings(&filler))
        return filler.table;
    wf_release(call, filler.table);
    return NULL;
}
