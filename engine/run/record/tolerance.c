#include "run/record/tolerance.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "run/record/published.h"

/* Below this, numbers such as residuals are rounding error on both sides. */
static constexpr double NEGLIGIBLE = 1e-9;

static bool near(double a, double b, double size)
{
    return (isnan(a) && isnan(b)) || fabs(a - b) <= WF_TOLERANCE * size + NEGLIGIBLE;
}

/* Whether the texts are the same but for the last digits of fractions. Leaves both at the first
 * difference. Whole numbers, and digits within words, may be ids and must be the same. */
static bool texts_agree(const char **a, const char **b)
{
    const char *a_end = *a + strlen(*a), *b_end = *b + strlen(*b);
    for (bool in_word = false; **a || **b;) {
        double x = 0, y = 0;
        const char *a_stop = in_word ? NULL : wf_number_scan(*a, a_end, &x);
        const char *b_stop = a_stop ? wf_number_scan(*b, b_end, &y) : NULL;
        if (b_stop && (x != floor(x) || y != floor(y)) && near(x, y, fmax(fabs(x), fabs(y)))) {
            *a = a_stop;
            *b = b_stop;
            continue;
        }
        if (**a != **b)
            return false;
        in_word = g_ascii_isalnum(**a) || **a == '.';
        ++*a;
        ++*b;
    }
    return true;
}

/* Whether two parts of JSON files agree, however they are laid out. `size` is the largest number of
 * the list that they are in. */
static bool json_agrees(WfCall *call, const char *key, json_t *a, json_t *b, double size)
{
    if (json_is_real(a) && json_is_real(b)) {
        double x = json_real_value(a), y = json_real_value(b);
        return (x == floor(x) && y == floor(y) ? x == y : near(x, y, fmax(size, fabs(x)))) ||
               wf_fail(call, "%s under '%s' is now %s", wf_number_text(call, x), key,
                       wf_number_text(call, y));
    }
    size_t items = json_array_size(a), members = json_object_size(a);
    if (items != json_array_size(b) || members != json_object_size(b) ||
        (items + members == 0 && !json_equal(a, b)))
        return wf_fail(call, "'%s' has changed", key);
    double largest = 0;
    for (size_t i = 0; i < items; i++)
        largest = fmax(largest, fabs(json_real_value(json_array_get(a, i))));
    bool agree = true;
    for (size_t i = 0; agree && i < items; i++)
        agree = json_agrees(call, key, json_array_get(a, i), json_array_get(b, i), largest);
    json_t *member = NULL;
    json_object_foreach (a, key, member)
        agree = agree && json_agrees(call, key, member, json_object_get(b, key), 0);
    return agree;
}

static json_t *read_json(WfCall *call, const char *path)
{
    return wf_json_own(call, json_load_file(path, JSON_DECODE_INT_AS_REAL, NULL));
}

/* NULL if the column holds anything but numbers. */
static const double *numbers_in(WfCall *call, const WfColumn *column, size_t rows)
{
    double *numbers = column->numbers ? NULL : WF_NEW(call, double, rows);
    for (size_t i = 0; numbers && i < rows; i++) {
        numbers[i] = NAN;
        if (column->role == WF_CLASS ||
            (column->text[i] && !wf_number_parse(column->text[i], &numbers[i])))
            return NULL;
    }
    return numbers ? numbers : column->numbers;
}

static const json_t *subspace_of(const json_t *record, const char *name)
{
    const json_t *steps = json_object_get(record, "steps");
    for (size_t s = 0; s < json_array_size(steps); s++) {
        const json_t *groups = json_object_get(json_array_get(steps, s), "subspaces");
        for (size_t g = 0; g < json_array_size(groups); g++)
            for (size_t m = 0; m < json_array_size(json_array_get(groups, g)); m++)
                if (g_strcmp0(json_string_value(json_array_get(json_array_get(groups, g), m)),
                              name) == 0)
                    return json_array_get(groups, g);
    }
    return NULL;
}

/* The combination of the group's columns in `table` that is nearest to target. */
static const double *project(WfCall *call, const WfTable *table, const json_t *group,
                             const double *target)
{
    size_t n = table->rows, count = json_array_size(group);
    double *basis = WF_NEW(call, double, 2 * n * count), *weights = WF_NEW(call, double, n + count);
    for (size_t m = 0; m < count; m++) {
        const char *name = json_string_value(json_array_get(group, m));
        const WfColumn *column = name ? wf_table_find(table, name) : NULL;
        const double *x = column ? numbers_in(call, column, n) : NULL;
        for (size_t i = 0; x && i < n; i++)
            basis[m * n + i] = basis[(count + m) * n + i] = isnan(x[i]) ? 0 : x[i];
    }
    for (size_t i = 0; i < n; i++)
        weights[i] = isnan(target[i]) ? 0 : target[i];
    lapack_int rank = 0;
    LAPACKE_dgelsy(LAPACK_COL_MAJOR, (int)n, (int)count, 1, basis, (int)n, weights,
                   (int)(n + count), WF_NEW(call, lapack_int, count), 1e-12, &rank);
    double *nearest = WF_NEW(call, double, n);
    for (size_t m = 0; m < count; m++)
        for (size_t i = 0; i < n; i++)
            nearest[i] += isnan(target[i]) ? NAN : weights[m] * basis[(count + m) * n + i];
    return nearest;
}

static bool columns_agree(WfCall *call, const json_t *record, const WfTable *a, const WfTable *b,
                          size_t j)
{
    const WfColumn *ours = &a->columns[j], *theirs = &b->columns[j];
    const double *x = numbers_in(call, ours, a->rows), *y = numbers_in(call, theirs, a->rows);
    const json_t *group = x && y ? subspace_of(record, ours->name) : NULL;
    y = group ? project(call, b, group, x) : y;
    double size = 0;
    for (size_t i = 0; x && i < a->rows; i++)
        size = fmax(size, fabs(x[i]));
    for (size_t i = 0; i < a->rows; i++) {
        const char *first = ours->text && ours->text[i] ? ours->text[i] : "";
        const char *second = theirs->text && theirs->text[i] ? theirs->text[i] : "";
        if (x && y ? !near(x[i], y[i], size) : strcmp(first, second) != 0)
            return wf_fail(call, "'%s' of row '%s' was %s, and is now %s", ours->name,
                           a->keys->id[i], x && y ? wf_number_text(call, x[i]) : first,
                           x && y ? wf_number_text(call, y[i]) : second);
    }
    return true;
}

static bool tables_agree(WfCall *call, const json_t *record, const WfTable *a, const WfTable *b)
{
    if (!a || !b)
        return false;
    if (a->rows != b->rows || a->width != b->width)
        return wf_fail(call, "it had %zu rows and %zu columns, and now has %zu and %zu", a->rows,
                       a->width, b->rows, b->width);
    bool agree = wf_keys_require(call, a->keys, b->keys, "the rerun") != NULL;
    for (size_t j = 0; agree && j < a->width; j++)
        agree =
            strcmp(a->columns[j].name, b->columns[j].name) == 0
                ? columns_agree(call, record, a, b, j)
                : wf_fail(call, "column '%s' is now '%s'", a->columns[j].name, b->columns[j].name);
    return agree;
}

static const WfTable *read_any(WfCall *call, const char *path)
{
    return wf_result(wf_invoke(call, "read.table", WF_SETTINGS({"path", .items = {1, &path}})),
                     "data");
}

bool wf_outputs_agree(WfCall *call, const json_t *record, const json_t *output, const char *folder,
                      const char *other_folder)
{
    const char *name = wf_json_get(output, "name");
    if (wf_published_is_delimited(name)) {
        const WfTable *published = wf_published_read(call, folder, output);
        return tables_agree(call, record, published, wf_published_read(call, other_folder, output));
    }
    const char *paths[2] = {wf_format(call, "%s/%s", folder, name),
                            wf_format(call, "%s/%s", other_folder, name)};
    if (g_str_has_suffix(name, ".json"))
        return json_agrees(call, name, read_json(call, paths[0]), read_json(call, paths[1]), 0);
    g_autofree char *first = NULL, *second = NULL;
    size_t size = 0;
    if (!g_file_get_contents(paths[0], &first, &size, NULL) ||
        !g_file_get_contents(paths[1], &second, NULL, NULL))
        return wf_fail(call, "it cannot be read");
    if (strlen(first) != size) {
        const WfTable *published = read_any(call, paths[0]);
        return published && tables_agree(call, record, published, read_any(call, paths[1]));
    }
    const char *a = first, *b = second;
    return texts_agree(&a, &b) || wf_fail(call, "'%.30s' is now '%.30s'", a, b);
}
