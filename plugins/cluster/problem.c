#include "problem.h"

#include <glib.h>

size_t distinct_rows(const WfMatrix *data, size_t enough)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < data->rows && g_hash_table_size(seen) < enough; i++) {
        double *row = g_new(double, data->width);
        for (size_t j = 0; j < data->width; j++)
            row[j] = wf_row(data, i)[j] + 0.0; /* -0 is 0 */
        g_hash_table_add(seen, g_bytes_new_take(row, data->width * sizeof *row));
    }
    return g_hash_table_size(seen);
}

bool problem_init(Problem *problem, WfCall *call, const WfMatrix *data, const double *weight,
                  size_t k)
{
    size_t distinct = distinct_rows(data, k);
    if (distinct < k)
        return wf_fail(call, "cannot make %s classes from %s; ask for fewer", wf_count(call, k),
                       wf_counted(call, distinct, "distinct area"));
    const Grid *grid = grid_new(call, data);
    *problem = (Problem){call, data, weight, grid, k};
    for (size_t i = 0; grid && i < data->rows; i++) {
        problem->heaviest = fmax(problem->heaviest, weight[i]);
        problem->total +=
            weight[i] * wf_squared_distance(wf_row(data, i), grid->origin, data->width);
    }
    return grid != NULL;
}

bool check_counts(WfCall *call, WfNumbers counts)
{
    for (size_t l = 0; l < counts.count; l++)
        if (counts.item[l] < 1 || counts.item[l] > INT32_MAX ||
            counts.item[l] != floor(counts.item[l]))
            return wf_fail(call, "a number of classes must be whole and at least 1, not %g",
                           counts.item[l]);
    return true;
}

bool check_levels(WfCall *call, WfNumbers counts, WfTexts names)
{
    if (!check_counts(call, counts))
        return false;
    for (size_t l = 0; l < names.count; l++)
        if (wf_texts_find(names, names.item[l]) != (ptrdiff_t)l)
            return wf_fail(call, "two levels are called '%s'", names.item[l]);
    return (counts.count > 0 && counts.count <= names.count) ||
           wf_fail(call, "there are %s; give from 1 to %zu, or more `names` for them",
                   wf_counted(call, counts.count, "level"), names.count);
}

WfClasses *classes_of(WfCall *call, const WfKeys *keys, const char *name, const uint32_t *label,
                      size_t k)
{
    WfClasses *classes = wf_classes_new(call, keys);
    wf_classes_add_labels(classes, name, label, k);
    return classes;
}

const WfClasses *complete_classes(WfCall *call, const WfClasses *classes, const WfKeys *keys)
{
    if (!(classes = wf_classes_for(call, classes, keys)))
        return NULL;
    const WfLevel *lowest = &classes->levels[classes->depth - 1];
    bool *used = WF_NEW(call, bool, lowest->count);
    for (size_t i = 0; i < classes->rows && !wf_failed(call); i++)
        if (lowest->of[i] == WF_NO_CLASS)
            wf_fail(call, "area '%s' is in no class; leave such areas out", keys->id[i]);
        else
            used[lowest->of[i]] = true;
    for (size_t c = 0; c < lowest->count && !wf_failed(call); c++)
        if (!used[c])
            wf_fail(call, "class %s holds none of the areas", lowest->code[c]);
    return wf_failed(call) ? NULL : classes;
}
