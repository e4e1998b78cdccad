#include "common.h"

typedef struct {
    const WfTable *data;
    double threshold;
} Args;

typedef struct {
    const WfTable *correlations, *pairs;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfTable *variables = wf_table_variables(call, a->data);
    const WfTable *r = variables ? correlations_of(call, variables) : NULL;
    if (!r)
        return false;
    size_t width = variables->width, count = 0;
    size_t *cell = WF_NEW(call, size_t, 0);
    double *weakness = WF_NEW(call, double, 0);
    for (size_t i = 0; i < width; i++)
        for (size_t j = i + 1; j < width; j++)
            if (fabs(r->columns[i].numbers[j]) >= a->threshold - ROUNDING) {
                cell = wf_grow(call, cell, count + 1, sizeof *cell);
                weakness = wf_grow(call, weakness, count + 1, sizeof *weakness);
                cell[count] = i * width + j;
                weakness[count++] = -fabs(r->columns[i].numbers[j]);
            }
    const uint32_t *order = wf_order(call, weakness, count);
    WfTable *pairs = wf_table_new(call, wf_keys_numbered(call, NULL, count));
    wf_keep(pairs, r->keys);
    const char **first = wf_table_add_text(pairs, "a", WF_PLAIN);
    const char **second = wf_table_add_text(pairs, "b", WF_PLAIN);
    double *strength = wf_table_add_numbers(pairs, "r", WF_PLAIN);
    for (size_t p = 0; p < count; p++) {
        size_t i = cell[order[p]] / width, j = cell[order[p]] % width;
        first[p] = r->keys->id[i];
        second[p] = r->keys->id[j];
        strength[p] = r->columns[i].numbers[j];
    }
    *(Results *)results = (Results){r, pairs};
    return true;
}

const WfOp variables_correlate = {
    .name = "variables.correlate",
    .revision = 2,
    .summary = "The Pearson correlation of each variable with each, and the strongest pairs.",
    .example = "overlap: {use: variables.correlate, data: census, threshold: 0.9}",
    WF_ARGS(Args, WF_PORT(Args, data, "The variables."),
            WF_PARAM(Args, threshold, "The least |r| of a pair that is listed.", WF_DEFAULT("0.8"),
                     WF_AT_LEAST(0), WF_AT_MOST(1))),
    WF_RESULTS(Results, WF_RESULT(Results, correlations, "One row and one column a variable."),
               WF_RESULT(Results, pairs, "The strong pairs, strongest first.")),
    .run = run,
};
