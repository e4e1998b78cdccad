#include "local.h"

enum { FDR, NO_CONTROL };
enum { COARSE = 10 }; /* a p that rests on fewer draws in its tail than this */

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

typedef struct {
    const Local *local;
    const bool *wanted;
    double *p;
} Testing;

static void test_analytically(void *context, WfRange areas)
{
    const Testing *t = context;
    for (size_t i = areas.begin; i < areas.end; i++)
        if (t->local->row[i] != WF_NO_ROW && t->wanted[t->local->row[i]])
            t->p[i] = analytic_p(t->local, t->local->row[i]);
}

/* Benjamini and Hochberg (1995). A missing p is no test. */
static void adjust(WfCall *call, const double *p, size_t n, double *adjusted)
{
    double *key = WF_NEW(call, double, n), least = 1;
    size_t tests = 0;
    for (size_t i = 0; i < n; i++) {
        key[i] = isnan(p[i]) ? 2 : p[i];
        tests += !isnan(p[i]);
        adjusted[i] = NAN;
    }
    const uint32_t *order = wf_order(call, key, n);
    for (size_t rank = tests; rank > 0; rank--) {
        double own = p[order[rank - 1]] * (double)tests / (double)rank;
        adjusted[order[rank - 1]] = least = own < least ? own : least;
    }
    wf_release(call, key);
    wf_release(call, order);
}

/* The areas that no draw has equalled, and yet are not significant: only more draws can tell. */
static size_t count_undecided(const Local *local, const bool *wanted, const Tails *tails,
                              const double *adjusted, double alpha)
{
    size_t count = 0;
    for (size_t i = 0; i < local->table->rows; i++) {
        uint32_t r = local->row[i];
        count += r != WF_NO_ROW && wanted[r] && smaller_tail(tails[r]) == 0 && adjusted[i] > alpha;
    }
    return count;
}

/* While some are undecided, the coarse p-values are replaced, from ten times as many fresh draws.
 * About a tenth as many areas are left each time, so the rounds cost much the same. */
static void permute(WfCall *call, const LocalArgs *a, const Local *local, bool *wanted, double *p,
                    double *adjusted)
{
    Tails *tails = WF_NEW(call, Tails, local->field.graph->rows);
    for (int draws = a->permutations;; draws = 10 * draws + 9) {
        /* The first round takes in the buffer, so that it changes no draws. */
        conditional_tails(call, local, draws == a->permutations ? NULL : wanted, draws, a->seed,
                          tails);
        for (size_t i = 0; i < local->table->rows; i++) {
            uint32_t r = local->row[i];
            if (r != WF_NO_ROW && wanted[r]) {
                p[i] = permutation_p(tails[r], draws, a->sides);
                wanted[r] = smaller_tail(tails[r]) < COARSE;
            }
        }
        adjust(call, p, local->table->rows, adjusted);
        size_t undecided = count_undecided(local, wanted, tails, adjusted, a->alpha);
        if (a->control != FDR || undecided == 0)
            return;
        if (10 * draws + 9 > MOST_PERMUTATIONS) {
            wf_note(call,
                    "%s permutations, the most that are drawn, leave %s undecided; "
                    "with permutations = 0, p has no lower limit",
                    wf_count(call, (size_t)draws), wf_counted(call, undecided, "area"));
            return;
        }
    }
}

const double *add_p_values(WfCall *call, const LocalArgs *a, const Local *local, const double *flat)
{
    double *p = wf_table_add_numbers(local->table, "p", WF_STATISTIC);
    double *adjusted = wf_table_add_numbers(local->table, "p_fdr", WF_STATISTIC);
    bool *wanted = WF_NEW(call, bool, local->field.graph->rows);
    for (size_t i = 0; i < local->table->rows; i++) {
        uint32_t r = local->row[i];
        p[i] = r == WF_NO_ROW ? NAN : 1;
        if (r != WF_NO_ROW)
            wanted[r] = !flat || flat[r] != 0;
    }
    if (a->permutations) {
        permute(call, a, local, wanted, p, adjusted);
    } else {
        wf_parallel(call, local->table->rows, AREAS_AT_ONCE, test_analytically,
                    &(Testing){local, wanted, p});
        adjust(call, p, local->table->rows, adjusted);
    }
    return a->control == FDR ? adjusted : p;
}
