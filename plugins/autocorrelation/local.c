#include "local.h"

enum { FDR, NO_CONTROL };

bool local_of(WfCall *call, const LocalArgs *a, Local *local)
{
    Field *field = &local->field;
    if (!wf_table_column(call, a->data, a->variable) ||
        !field_of(call, WF_LINKED(call, a, WF_ISLANDS_DROP),
                  (WfTexts){1, (const char *[]){a->variable}}, field) ||
        !(local->x = wf_table_numbers(call, field->data, a->variable)) ||
        !keep_varying(call, field))
        return false;
    const WfGraph *graph = field->graph;
    double *lag = WF_NEW(call, double, graph->rows);
    local->z = z_scores(call, local->x, graph->rows);
    local->lag = lag;
    wf_graph_multiply(call, graph, local->z, lag);

    const WfKeys *keys = a->study ? a->study->keys : field->all;
    const uint32_t *among_all = wf_keys_require(call, keys, field->all, "the data and weights");
    uint32_t *row = WF_NEW(call, uint32_t, keys->count);
    for (size_t i = 0; among_all && i < keys->count; i++) {
        uint32_t r = field->row[among_all[i]];
        row[i] = r == WF_NO_ROW || graph->start[r] == graph->start[r + 1] ? WF_NO_ROW : r;
    }
    local->table = wf_table_new(call, keys);
    local->row = row;
    return among_all != NULL;
}

/* By the exact mean and variance of a weighted sum drawn without replacement from the others. */
static double analytic_p(const Local *local, size_t r)
{
    const WfGraph *graph = local->field.graph;
    double others = (double)graph->rows - 1, sum = 0, squares = 0, z = local->z[r];
    for (size_t e = graph->start[r]; e < graph->start[r + 1]; e++) {
        sum += graph->weight[e];
        squares += graph->weight[e] * graph->weight[e];
    }
    double mean = -z / others, spread = (others + 1 - z * z) / others - mean * mean;
    double variance = spread * (others * squares - sum * sum) / (others - 1);
    return variance > 1e-12 * squares ? normal_p((local->lag[r] - sum * mean) / sqrt(variance)) : 1;
}

/* Benjamini and Hochberg (1995). Returns the number of tests, which leaves out the missing. */
static size_t adjust(WfCall *call, const double *p, size_t n, double *adjusted)
{
    double *key = WF_NEW(call, double, n), least = 1;
    size_t tests = 0;
    for (size_t i = 0; i < n; i++) {
        key[i] = isnan(p[i]) ? 2 : p[i];
        tests += !isnan(p[i]);
        adjusted[i] = NAN;
    }
    const uint32_t *order = wf_order(call, key, n);
    for (size_t rank = tests; rank > 0; rank--)
        adjusted[order[rank - 1]] = least =
            fmin(least, p[order[rank - 1]] * (double)tests / (double)rank);
    return tests;
}

static void check_resolution(WfCall *call, const LocalArgs *a, const double *adjusted, size_t n,
                             size_t tests)
{
    double smallest = permutation_p((Tails){0}, a->permutations, a->sides);
    double needed = ceil(smallest * (double)tests / a->alpha);
    bool found = false;
    for (size_t i = 0; i < n; i++)
        found |= adjusted[i] <= a->alpha;
    if (!found && needed > 1)
        wf_note(
            call,
            "%s permutations are too few for false-discovery control: no p can be below %.2g, "
            "so nothing is found unless %s areas reach that. A single area would need %s",
            wf_count(call, (size_t)a->permutations), smallest, wf_count(call, (size_t)needed),
            wf_count(call, (size_t)(smallest * (a->permutations + 1) * (double)tests / a->alpha)));
}

const double *add_p_values(WfCall *call, const LocalArgs *a, const Local *local, const double *flat)
{
    size_t n = local->table->rows;
    const Tails *tails =
        conditional_tails(call, local->field.graph, local->z, local->lag, a->permutations, a->seed);
    double *p = wf_table_add_numbers(local->table, "p", WF_STATISTIC);
    double *adjusted = wf_table_add_numbers(local->table, "p_fdr", WF_STATISTIC);
    for (size_t i = 0; i < n; i++) {
        uint32_t r = local->row[i];
        p[i] = r == WF_NO_ROW         ? NAN
               : flat && flat[r] == 0 ? 1
               : a->permutations      ? permutation_p(tails[r], a->permutations, a->sides)
                                      : analytic_p(local, r);
    }
    size_t tests = adjust(call, p, n, adjusted);
    if (a->control == FDR)
        check_resolution(call, a, adjusted, n, tests);
    return a->control == FDR ? adjusted : p;
}
