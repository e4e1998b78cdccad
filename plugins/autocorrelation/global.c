#include "global.h"

enum { FINDINGS_SHOWN = 5 };

/* The weight from j back to i. Since i only rises, each row j is read through once. */
static double weight_back(const WfGraph *graph, uint32_t *passed, uint32_t j, uint32_t i)
{
    size_t e = graph->start[j] + passed[j], end = graph->start[j + 1];
    while (e < end && graph->to[e] < i)
        e++;
    passed[j] = (uint32_t)(e - graph->start[j]);
    return e < end && graph->to[e] == i ? graph->weight[e] : 0;
}

/* Rows are scaled on the way, which leaves an undirected graph with no links back to look up. */
Pairing pairing_of(WfCall *call, const WfGraph *graph, WfStyle style)
{
    graph = style == WF_STYLE_ROW ? graph : wf_graph_scale(call, graph, style);
    size_t n = graph->rows, count = 0;
    WfGraph *pairs =
        wf_graph_new(call, graph->keys, graph->start[n] / (graph->directed ? 1 : 2), true);
    double *margin = WF_NEW(pairs, double, n), *divisor = WF_NEW(pairs, double, n);
    uint32_t *passed = WF_NEW(divisor, uint32_t, graph->directed ? n : 0);
    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (size_t e = graph->start[i]; style == WF_STYLE_ROW && e < graph->start[i + 1]; e++)
            sum += graph->weight[e];
        divisor[i] = sum > 0 ? sum : 1;
    }
    Sums sums = {0};
    for (uint32_t i = 0; i < n; i++) {
        double own = 0;
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            uint32_t j = graph->to[e];
            double back = graph->directed ? weight_back(graph, passed, j, i) : graph->weight[e];
            if (graph->weight[e] == 0 || (j <= i && back > 0))
                continue;
            double both = graph->weight[e] / divisor[i] + back / divisor[j];
            pairs->to[count] = j;
            pairs->weight[count++] = both;
            own += both;
            margin[j] += both;
            sums.s1 += both * both;
        }
        margin[i] += own;
        sums.s0 += own;
        pairs->start[i + 1] = count;
    }
    for (size_t i = 0; i < n; i++)
        sums.s2 += margin[i] * margin[i];
    wf_release(pairs, divisor);
    return (Pairing){pairs, margin, sums};
}

Expectation under_randomisation(const Pairing *pairing, Sums y)
{
    Sums w = pairing->sums;
    double n = (double)pairing->pairs->rows, two = n * (n - 1), three = two * (n - 2);
    double mean = w.s0 * y.s0 / two, square = w.s1 * y.s1 / (2 * two);
    if (n > 2)
        square += (w.s2 - 2 * w.s1) * (y.s2 - 2 * y.s1) / (4 * three);
    if (n > 3)
        square += (w.s0 * w.s0 + w.s1 - w.s2) * (y.s0 * y.s0 + y.s1 - y.s2) / (three * (n - 3));
    double variance = square - mean * mean;
    return (Expectation){mean, variance > 1e-13 * square ? variance : 0};
}

double z_of(double observed, Expectation expected)
{
    return expected.variance > 0 ? (observed - expected.mean) / sqrt(expected.variance) : NAN;
}

Tails tails_of(const Pairing *pairing, const double *draws, int permutations)
{
    double rounding = 1e-11 * pairing->sums.s0;
    Tails tails = {0};
    for (int p = 1; p <= permutations; p++) {
        tails.above += draws[p] >= draws[0] - rounding;
        tails.below += draws[p] <= draws[0] + rounding;
    }
    return tails;
}

void test_variable(WfCall *call, const GlobalArgs *a, const Statistic *statistic,
                   const Pairing *pairing, const double *x, double cells[CELLS])
{
    double n = (double)pairing->pairs->rows, fourth_powers = 0;
    double *z = z_scores(call, x, pairing->pairs->rows);
    for (size_t i = 0; i < pairing->pairs->rows; i++)
        fourth_powers += z[i] * z[i] * z[i] * z[i];
    double *draws = draw_sums(call, pairing, statistic->measure, z, a->permutations, a->seed);
    Expectation expected = under_randomisation(pairing, statistic->sums(n, fourth_powers));
    /* The variance is linear in the kurtosis, so a normal sample's mean kurtosis gives its own. */
    Expectation normal =
        under_randomisation(pairing, statistic->sums(n, n * 3 * (n - 1) / (n + 1)));
    double scale = statistic->scale(n, pairing->sums.s0);
    cells[VALUE] = scale * draws[0];
    cells[EXPECTED] = scale * expected.mean;
    cells[Z] = z_of(draws[0], expected);
    cells[Z_NORMAL] = z_of(draws[0], normal);
    cells[P] = cells[P_ANALYTIC] = normal_p(cells[Z]);
    if (a->permutations)
        cells[P] =
            permutation_p(tails_of(pairing, draws, a->permutations), a->permutations, a->sides);
    wf_release(call, z);
    wf_release(call, draws);
}

bool run_global(WfCall *call, const GlobalArgs *a, const Statistic *statistic, TableResult *result)
{
    Field field;
    if (!field_of(call, UNSCALED(call, a), a->variables, &field) || !keep_varying(call, &field))
        return false;
    Pairing pairing = pairing_of(call, field.graph, a->style);
    WfTexts names = wf_column_names(call, field.data->columns, field.data->width);
    const char *headings[CELLS] = {statistic->column, "expected", "z", "p",
                                   "p_analytic",      "z_normal"};
    WfTable *table = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    double *column[CELLS], cells[CELLS];
    for (size_t c = 0; c < CELLS; c++)
        column[c] = wf_table_add_numbers(table, headings[c], WF_STATISTIC);
    for (size_t v = 0; v < names.count && !wf_failed(call); v++) {
        test_variable(call, a, statistic, &pairing, field.data->columns[v].numbers, cells);
        for (size_t c = 0; c < CELLS; c++)
            column[c][v] = cells[c];
        if (names.count <= FINDINGS_SHOWN)
            wf_finding(call, "%s of %s is %.4f, where chance would give %.4f (p = %.3g).",
                       statistic->title, names.item[v], cells[VALUE], cells[EXPECTED], cells[P]);
        wf_progress(call, (double)(v + 1) / (double)names.count);
    }
    result->data = table;
    return !wf_failed(call);
}
