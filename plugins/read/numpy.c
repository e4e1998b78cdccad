/* NumPy's .npy format: a magic string, a Python dictionary, and the array's bytes. */
#include <glib.h>

#include "options.h"
#include "source.h"

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1 << 16, CACHE_LINE = 64 };

typedef struct {
    char kind; /* f, i, u or b */
    bool big_endian, by_column;
    size_t size, rows, width;
    const unsigned char *cells;
    double *numbers;
} Array;

static uint64_t integer_at(const unsigned char *at, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    if (size == sizeof bits) {
        memcpy(&bits, at, sizeof bits);
        return big_endian ? GUINT64_FROM_BE(bits) : GUINT64_FROM_LE(bits);
    }
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | at[big_endian ? i : size - 1 - i];
    return bits;
}

static double number_at(const Array *array, size_t place)
{
    union {
        uint64_t bits;
        double number;
    } wide = {integer_at(array->cells + place * array->size, array->size, array->big_endian)};
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)wide.bits};
    size_t unused = 64 - 8 * array->size;
    if (array->kind == 'f')
        return array->size == sizeof(double) ? wide.number : narrow.number;
    return array->kind == 'i' ? (double)((int64_t)(wide.bits << unused) >> unused)
                              : (double)wide.bits;
}

static void copy_rows(void *context, WfRange rows)
{
    const Array array = *(const Array *)context, *a = &array;
    size_t down = a->by_column ? 1 : a->width, across = a->by_column ? a->rows : 1;
    bool as_ours = a->kind == 'f' && a->size == sizeof(double) &&
                   a->big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN);
    /* The processor foresees a walk along the rows, but not one down the columns. */
    for (size_t at = rows.begin * down * a->size; at < rows.end * down * a->size; at += CACHE_LINE)
        (void)*(const volatile unsigned char *)(a->cells + at);
    for (size_t j = 0; j < a->width; j++) {
        double *column = a->numbers + j * a->rows;
        for (size_t i = rows.begin; as_ours && i < rows.end; i++)
            memcpy(column + i, a->cells + (i * down + j * across) * sizeof(double), sizeof(double));
        for (size_t i = rows.begin; !as_ours && i < rows.end; i++)
            column[i] = number_at(a, i * down + j * across);
    }
}

static size_t group_number(const GMatchInfo *match, int group, size_t otherwise)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

static bool parse_header(const char *header, Array *array)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?=.*'descr': *'([<>|])(f(?=[48])|[iub])([1248])')"
                    "(?=.*'shape': *\\((\\d{1,10}),(?: *(\\d{1,10}),?)?\\))",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, header, 0, &match))
        return false;
    g_autofree char *order = g_match_info_fetch(match, 1), *kind = g_match_info_fetch(match, 2);
    *array = (Array){*kind,
                     *order == '>',
                     strstr(header, "True") != NULL,
                     group_number(match, 3, 0),
                     group_number(match, 4, 0),
                     group_number(match, 5, 1)};
    return true;
}

static const char *find_array(WfCall *call, Bytes bytes, Array *array)
{
    const unsigned char *file = (const unsigned char *)bytes.begin;
    size_t size = size_of(bytes), start = LENGTH_AT + 4;
    if (size < start)
        return "the .npy file is cut short";
    start -= file[VERSION_AT] == 1 ? 2 : 0;
    size_t length = integer_at(file + LENGTH_AT, start - LENGTH_AT, false);
    if (length > wf_min(size - start, LONGEST_HEADER))
        return "the .npy file is damaged or cut short";
    if (!parse_header(wf_text_n(call, bytes.begin + start, length), array))
        return "the array must hold real numbers, in one or two dimensions";
    if (array->width > MOST_COLUMNS)
        return wf_format(call, "there are more than the limit of %s",
                         wf_counted(call, MOST_COLUMNS, "column"));
    if (array->rows == 0 || array->width == 0)
        return "the array is empty";
    array->cells = file + start + length;
    bool whole = array->rows * array->width * array->size <= size - start - length;
    return whole && array->rows < WF_NO_ROW ? NULL : "the .npy file is cut short";
}

const WfTable *read_numpy(WfCall *call, const Source *source)
{
    Array array = {0};
    const char *problem = find_array(call, source->bytes, &array);
    if (problem) {
        wf_fail(call, "%s: %s", source->path, problem);
        return NULL;
    }
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, "row", array.rows));
    array.numbers = wf_cells_new(call, table, array.rows, array.width);
    wf_parallel(call, array.rows, 256, copy_rows, &array);
    for (size_t j = 0; j < array.width; j++)
        wf_table_add(table, (WfColumn){.name = wf_format(call, "x%zu", j + 1),
                                       .numbers = array.numbers + j * array.rows});
    return table;
}
