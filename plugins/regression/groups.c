#include "groups.h"

#include <glib.h>
#include <string.h>

enum { MOST_SWEEPS = 10000 };

bool grouping_of(WfCall *call, const WfTable *data, const WfTable *lookup, const char *column,
                 Grouping *grouping)
{
    const WfTable *source = lookup && !wf_table_find(data, column) ? lookup : data;
    const uint32_t *row = wf_table_column(call, source, column)
                              ? wf_keys_require(call, data->keys, source->keys, "the lookup")
                              : NULL;
    if (!row)
        return false;
    const char *const *label = wf_table_text(call, source, column);
    *grouping = (Grouping){0, WF_NEW(call, uint32_t, data->rows), WF_NEW(call, double, data->rows)};
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < data->rows; i++) {
        if (!label[row[i]] || !*label[row[i]])
            return wf_fail(call, "'%s' has no group in '%s'", data->keys->id[i], column);
        const uint32_t *same = i > 0 && strcmp(label[row[i]], label[row[i - 1]]) == 0
                                   ? &grouping->of[i - 1]
                                   : g_hash_table_lookup(first, label[row[i]]);
        grouping->of[i] = same ? *same : (uint32_t)grouping->count++;
        grouping->size[grouping->of[i]]++;
        if (!same)
            g_hash_table_insert(first, (void *)label[row[i]], &grouping->of[i]);
    }
    return true;
}

bool is_nested(WfCall *call, const Grouping *inner, const Grouping *outer, size_t n)
{
    uint32_t *parent = WF_NEW(call, uint32_t, inner->count);
    for (size_t i = 0; i < n; i++)
        parent[inner->of[i]] = outer->of[i];
    for (size_t i = 0; i < n; i++)
        if (parent[inner->of[i]] != outer->of[i])
            return false;
    return true;
}

/* Returns the sum of squares that it took out. */
static double subtract_means(const Grouping *grouping, double *x, size_t n, double *mean)
{
    double removed = 0;
    for (size_t g = 0; g < grouping->count; g++)
        mean[g] = 0;
    for (size_t i = 0; i < n; i++)
        mean[grouping->of[i]] += x[i];
    for (size_t g = 0; g < grouping->count; g++) {
        mean[g] /= grouping->size[g];
        removed += grouping->size[g] * mean[g] * mean[g];
    }
    for (size_t i = 0; i < n; i++)
        x[i] -= mean[grouping->of[i]];
    return removed;
}

typedef struct {
    WfCall *call;
    const Design *design;
    const Grouping *groupings;
    size_t count;
} Job;

/* Alternating projections, on column j or, after the last, the response. */
static void sweep(void *context, WfRange column)
{
    const Job *job = context;
    size_t n = job->design->n;
    double *x = column.begin < job->design->p ? job->design->x + column.begin * n : job->design->y;
    double *mean = WF_NEW(job->call, double, n), sd = wf_moments(x, n).sd, removed = INFINITY;
    for (int round = 0; removed > 1e-26 * (double)n * sd * sd; round++) {
        if (round == MOST_SWEEPS) {
            wf_fail(job->call,
                    "the fixed effects barely overlap, and cannot be told apart; use fewer");
            break;
        }
        removed = 0;
        for (size_t g = 0; g < job->count; g++)
            removed += subtract_means(&job->groupings[g], x, n, mean);
    }
    wf_release(job->call, mean);
}

/* Two groupings share one parameter for each set of groups that areas link together. */
static size_t shared_parameters(WfCall *call, const Grouping *a, const Grouping *b, size_t n)
{
    size_t components = a->count + b->count;
    uint32_t *sets = wf_sets_new(call, components);
    for (size_t i = 0; i < n; i++)
        components -= wf_sets_join(sets, a->of[i], (uint32_t)a->count + b->of[i]);
    return components;
}

size_t absorb(WfCall *call, Design *design, const Grouping *groupings, size_t count)
{
    design->p--;
    design->name++;
    design->length++;
    design->x += design->n;
    if (!wf_parallel(call, design->p + 1, 1, sweep, &(Job){call, design, groupings, count}))
        return 0;
    size_t parameters = 0;
    for (size_t g = 0; g < count; g++) {
        size_t shared = 0;
        for (size_t earlier = 0; earlier < g; earlier++)
            shared = wf_max(shared,
                            shared_parameters(call, &groupings[earlier], &groupings[g], design->n));
        parameters += groupings[g].count - shared;
    }
    return parameters;
}
