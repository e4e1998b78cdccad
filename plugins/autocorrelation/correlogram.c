#include "global.h"

typedef struct {
    const WfTable *data;
    const WfGraph *graph;
    const char *variable;
    int unmatched, orders;
    PERMUTATION_FIELDS;
} Args;

/* At a high order many areas have no neighbours. They stay in n, so that all orders share a mean
 * and a variance. */
static bool test_order(WfCall *call, const Args *a, const Field *field, int order, double *cells)
{
    const WfResults *ring = order > 1
                                ? wf_invoke(call, "weights.order",
                                            WF_SETTINGS({"graph", .value = field->graph},
                                                        {"order", wf_format(call, "%d", order)}))
                                : NULL;
    const WfGraph *graph =
        order > 1 ? wf_result(ring, "graph") : wf_graph_scale(call, field->graph, WF_STYLE_BINARY);
    if (!graph || !graph->start[graph->rows])
        return false;
    Pairing pairing = pairing_of(call, graph, WF_STYLE_ROW);
    wf_release(call, ring);
    GlobalArgs test = {.permutations = a->permutations, .seed = a->seed, .sides = a->sides};
    test_variable(call, &test, &MORAN, &pairing, field->data->columns[0].numbers, cells);
    cells[CELLS] = (double)pairing.pairs->start[pairing.pairs->rows];
    wf_release(call, pairing.pairs);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Field field;
    if (!wf_table_column(call, a->data, a->variable) ||
        !field_of(call, UNSCALED(call, a), (WfTexts){1, (const char *[]){a->variable}}, &field) ||
        !keep_varying(call, &field))
        return false;
    double (*cells)[CELLS + 1] = wf_alloc(call, (size_t)a->orders, sizeof *cells);
    int reached = 0;
    while (reached < a->orders && test_order(call, a, &field, reached + 1, cells[reached]))
        reached++;
    if (reached < a->orders && !wf_failed(call))
        wf_note(call, "no two areas are more than %s apart",
                wf_counted(call, (size_t)reached, "link"));
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, "order", (size_t)reached));
    const char *headings[CELLS + 1] = {"i", "expected", "z", "p", [CELLS] = "pairs"};
    for (size_t c = 0; c <= CELLS; c++) {
        double *column =
            headings[c] ? wf_table_add_numbers(table, headings[c], WF_STATISTIC) : NULL;
        for (int order = 0; column && order < reached; order++)
            column[order] = cells[order][c];
    }
    ((TableResult *)results)->data = table;
    return !wf_failed(call);
}

const WfOp autocorrelation_correlogram = {
    .name = "autocorrelation.correlogram",
    .revision = 2,
    .summary = "Moran's I between neighbours of each order, to show how far likeness reaches.",
    .details = "Each order's weights are row-standardised.",
    .example = "reach: {use: autocorrelation.correlogram, data: census, variable: students, "
               "graph: touching}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."), WF_PARAM(Args, variable, "Its column."),
            WF_PORT(Args, graph, "First-order neighbours."), WF_UNMATCHED_KEY(Args),
            WF_PARAM(Args, orders, "The highest order.", WF_DEFAULT("5"), WF_AT_LEAST(1),
                     WF_AT_MOST(100)),
            PERMUTATION_PARAMS(Args)),
    WF_RESULTS(TableResult,
               WF_RESULT(TableResult, data, "For each order: i, expected, z, p and pairs.")),
    .run = run,
};
