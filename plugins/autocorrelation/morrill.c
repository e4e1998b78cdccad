#include <string.h>

#include "field.h"

typedef struct {
    WF_LINKED_FIELDS;
    const char *y, *x;
} Args;

typedef struct {
    const WfTable *summary;
} Results;

static const double *counts_of(WfCall *call, const WfTable *data, const char *name, double *total)
{
    const double *count = wf_table_numbers(call, data, name);
    for (size_t i = 0; count && i < data->rows; i++) {
        if (count[i] < 0)
            wf_fail(call, "'%s' is negative in '%s', but must be a count", name, data->keys->id[i]);
        *total += count[i];
    }
    if (count && *total == 0)
        wf_fail(call, "'%s' is zero everywhere", name);
    return wf_failed(call) ? NULL : count;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (strcmp(a->y, a->x) == 0)
        return wf_fail(call, "y and x are both '%s'; name two groups", a->y);
    WfLinked matched = WF_LINKED(call, a, WF_ISLANDS_KEEP);
    const WfGraph *graph = matched.graph;
    double all_y = 0, all_x = 0, index = 0, contrast = 0, weight = 0;
    const double *y = graph ? counts_of(call, matched.data, a->y, &all_y) : NULL;
    const double *x = y ? counts_of(call, matched.data, a->x, &all_x) : NULL;
    if (!x)
        return false;
    WfTexts empty = {0};
    double *share = WF_NEW(call, double, graph->rows);
    for (size_t i = 0; i < graph->rows; i++)
        share[i] = y[i] / (y[i] + x[i]);
    for (size_t i = 0; i < graph->rows; i++) {
        index += fabs(y[i] / all_y - x[i] / all_x) / 2;
        if (y[i] + x[i] == 0)
            wf_texts_add(call, &empty, graph->keys->id[i]);
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++) {
            double difference = fabs(share[i] - share[graph->to[e]]);
            contrast += isnan(difference) ? 0 : graph->weight[e] * difference;
            weight += isnan(difference) ? 0 : graph->weight[e];
        }
    }
    if (weight == 0)
        return wf_fail(call, "no two neighbours both have people of these groups");
    if (empty.count)
        wf_note(call, "left out the links of %s with nobody of either group: %s",
                wf_counted(call, empty.count, "area"), wf_list(call, empty, NAMES_SHOWN));
    contrast /= weight;
    wf_finding(call, "The index of dissimilarity is %.4f, or %.4f once adjusted for neighbours.",
               index, index - contrast);
    ((Results *)results)->summary =
        wf_table_of_measures(call, (WfMeasured[]){{"dissimilarity", index},
                                                  {"adjustment", contrast},
                                                  {"adjusted", index - contrast},
                                                  {0}});
    return true;
}

const WfOp autocorrelation_morrill = {
    .name = "autocorrelation.morrill",
    .revision = 1,
    .summary = "The index of dissimilarity, less the contrast between neighbouring areas.",
    .formula = "ID - sum w_ij |p_i - p_j| / sum w_ij, with p = y / (y + x)",
    .citation = "Morrill (1991), On the measure of geographic segregation",
    .example =
        "morrill: {use: autocorrelation.morrill, data: census, y: born_abroad, x: born_here, "
        "graph: touching}",
    WF_ARGS(Args, WF_LINKED_KEYS(Args, "The counts.", "binary"),
            WF_PARAM(Args, y, "The column of one group."), WF_PARAM(Args, x, "That of the other.")),
    WF_RESULTS(Results, WF_RESULT(Results, summary, "dissimilarity, adjustment and adjusted.")),
    .run = run,
};
