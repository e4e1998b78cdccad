/* Rows that add up other rows. */
#include <glib.h>

#include "areas.h"

enum { TRIED_COLUMNS = 4, MOST_PAIRED = 1000, TELLING_SUM = 1000, MANY_ROWS = 8 };

/* Counts that were rounded or perturbed for privacy add up only nearly. */
static constexpr double NEARLY = 0.005;
static constexpr double CLOSELY = 1e-4;

const WfTable *without_rows(WfCall *call, const WfTable *table, const bool *marked)
{
    uint32_t *rows = WF_NEW(call, uint32_t, table->rows), count = 0;
    for (uint32_t i = 0; i < table->rows; i++)
        if (!marked[i])
            rows[count++] = i;
    return count == table->rows ? table : wf_table_subset(call, table, count, rows);
}

static bool says_total(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text ? text : "", -1);
    return g_strv_contains(WF_NAMES("total", "totals", "total:", "grand total", "column total",
                                    "sum", "all areas", "insgesamt", "gesamt", "totaal"),
                           lower);
}

static bool is_called_total(const WfTable *table, size_t row)
{
    for (size_t j = 0; !*table->keys->id[row] && j < table->width; j++)
        if (table->columns[j].text && says_total(table->columns[j].text[row]))
            return true;
    return says_total(table->keys->id[row]);
}

static double sum_of(const double *x, size_t count, size_t *largest)
{
    double sum = 0, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += isnan(x[i]) ? 0 : x[i];
        *largest = x[i] > most ? i : *largest;
        most = x[i] > most ? x[i] : most;
    }
    return sum;
}

/* Twins are each the sum of the other, and in a series that doubles the last nearly is. */
static bool adds_up_trivially(const double *x, size_t count, size_t row, bool exactly)
{
    for (size_t i = 0; i < count; i++)
        if (i != row && (x[i] == x[row] || (!exactly && 2 * x[i] == x[row])))
            return true;
    return false;
}

/* The less that a match could be chance, the fewer columns need to match. */
static bool is_sum_of_others(const WfTable *table, size_t row)
{
    size_t columns = 0, near = 0, exact = 0, largest = 0;
    double size = 0;
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        if (!c->numbers || !(c->numbers[row] > 0))
            continue;
        double own = c->numbers[row],
               gap = fabs(sum_of(c->numbers, table->rows, &largest) - 2 * own);
        columns++;
        if (gap <= NEARLY * own && adds_up_trivially(c->numbers, table->rows, row, gap == 0))
            continue;
        near += gap <= NEARLY * own;
        exact += gap <= CLOSELY * own;
        size += gap <= NEARLY * own ? own : 0;
    }
    const WfKeys *keys = table->keys;
    bool at_edge = row == keys->order[0] || row == keys->order[table->rows - 1];
    if (!*keys->id[row] || (at_edge && table->rows >= MANY_ROWS))
        return (near > 1 && 4 * near >= columns) ||
               (exact > 0 && size >= TELLING_SUM && columns < 4) || (exact > 0 && !*keys->id[row]);
    return near > 1 && 2 * near >= columns && table->rows > 2 &&
           (table->rows > 5 || (exact > 1 && size >= TELLING_SUM));
}

static size_t find_total(const WfTable *table)
{
    size_t tried = 0, variables = 0;
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        variables += c->numbers != NULL;
        if (!c->numbers || (variables > TRIED_COLUMNS && table->rows > MOST_PAIRED))
            continue;
        size_t row = 0;
        double sum = sum_of(c->numbers, table->rows, &row), own = c->numbers[row];
        if (own > 0 && fabs(sum - 2 * own) <= NEARLY * own && tried++ < TRIED_COLUMNS &&
            is_sum_of_others(table, row))
            return row;
    }
    size_t first = table->keys->order[0], last = table->keys->order[table->rows - 1];
    if (variables == 0 || table->rows < 3)
        return WF_NO_ROW;
    return is_called_total(table, last) ? last : is_called_total(table, first) ? first : WF_NO_ROW;
}

const WfTable *without_total(WfCall *call, const char *path, const Options *options,
                             const WfTable *table)
{
    size_t total = options->totals == TOTALS_KEEP ? WF_NO_ROW : find_total(table);
    size_t last = table->keys->order[table->rows - 1];
    if (!*table->keys->id[last] && total != last) {
        wf_fail(call, "%s: the last row has no id in column '%s'", path, table->keys->name);
        return NULL;
    }
    if (total == WF_NO_ROW)
        return table;
    wf_note(call, "%s: left out the row '%s', the total of the others; totals=keep keeps it", path,
            table->keys->id[total]);
    bool *marked = WF_NEW(call, bool, table->rows);
    marked[total] = true;
    return without_rows(call, table, marked);
}

static bool holds_counts(const WfColumn *column, size_t rows)
{
    for (size_t i = 0; column->numbers && i < rows; i++)
        if (!(column->numbers[i] >= 0 && column->numbers[i] < 0x1p53) ||
            column->numbers[i] != floor(column->numbers[i]))
            return false;
    return column->numbers != NULL;
}

/* A random linear function of each row's counts, in the file's order: rows add up exactly when
 * their prints do. Small rows, which could add up by chance, are not `telling`. */
static uint64_t *row_prints(WfCall *call, const WfTable *table, bool *telling)
{
    uint64_t *print = WF_NEW(call, uint64_t, table->rows);
    double *size = WF_NEW(call, double, table->rows);
    WfRandom random = {0};
    size_t columns = 0;
    for (const WfColumn *c = table->columns; c < table->columns + table->width; c++) {
        if (!holds_counts(c, table->rows))
            continue;
        uint64_t weight = wf_random_bits(&random) | 1;
        columns++;
        for (size_t p = 0; p < table->rows; p++) {
            print[p] += weight * (uint64_t)c->numbers[table->keys->order[p]];
            size[p] += c->numbers[table->keys->order[p]];
        }
    }
    for (size_t p = 0; p < table->rows; p++)
        telling[p] = columns > 2 && size[p] >= TELLING_SUM;
    return print;
}

static guint hash_print(const void *print)
{
    return (guint)(*(const uint64_t *)print >> 32);
}

static GHashTable *set_of(uint64_t *prints, size_t count)
{
    GHashTable *set = g_hash_table_new(hash_print, g_int64_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(set, &prints[i]);
    return set;
}

static bool is_sum_of_two(GHashTable *rows, const uint64_t *print, size_t count, size_t p)
{
    for (size_t q = 0; count <= MOST_PAIRED && q < count; q++) {
        uint64_t rest = print[p] - print[q];
        if (print[q] && rest && rest != print[q] && g_hash_table_contains(rows, &rest))
            return true;
    }
    return false;
}

/* A larger area has a name, or a shorter code than its parts. */
static bool could_be_subtotal(const char *id, size_t longest)
{
    bool digit = false, space = false;
    const char *c = id;
    for (; *c; c++) {
        digit |= *c >= '0' && *c <= '9';
        space |= *c == ' ';
    }
    return !digit || space || (size_t)(c - id) + 1 < longest;
}

WfTexts mark_subtotals(WfCall *call, const WfTable *table, bool *marked)
{
    const WfKeys *keys = table->keys;
    size_t n = table->rows, longest = 0, suspects = 0;
    WfTexts found = {0};
    for (size_t i = 0; i < n; i++)
        longest = wf_max(longest, strlen(keys->id[i]));
    for (size_t i = 0; i < n; i++)
        suspects += could_be_subtotal(keys->id[i], longest);
    if (suspects == 0)
        return found;
    bool *telling = WF_NEW(call, bool, n);
    uint64_t *print = row_prints(call, table, telling), *before = WF_NEW(call, uint64_t, n + 1);
    for (size_t p = 0; p < n; p++)
        before[p + 1] = before[p] + print[p];
    g_autoptr(GHashTable) rows = set_of(print, n);
    g_autoptr(GHashTable) sums = set_of(before, n + 1);
    for (size_t p = 0; p < n; p++) {
        const char *id = keys->id[keys->order[p]];
        if (!telling[p] || !could_be_subtotal(id, longest))
            continue;
        uint64_t below = before[p + 1] + print[p], above = before[p] - print[p];
        bool heads = p + 2 < n && below != before[p + 2] && g_hash_table_contains(sums, &below);
        bool foots = p > 1 && above != before[p - 1] && g_hash_table_contains(sums, &above);
        marked[keys->order[p]] = heads || foots || is_sum_of_two(rows, print, n, p);
        if (marked[keys->order[p]])
            wf_texts_add(call, &found, id);
    }
    return found;
}
