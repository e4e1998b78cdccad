#include "field.h"

bool field_of(WfCall *call, WfLinked matched, WfTexts columns, Field *field)
{
    const WfGraph *graph = matched.graph;
    const WfTable *data = matched.data;
    if (graph && columns.count)
        data = wf_result(
            wf_invoke(call, "table.select",
                      WF_SETTINGS({"data", .value = data}, {"columns", .items = columns})),
            "data");
    if (!graph || !data)
        return false;
    const uint32_t *row = wf_keys_match(call, data->keys, graph->keys);
    uint32_t *kept = WF_NEW(call, uint32_t, graph->rows);
    for (uint32_t i = 0; i < data->rows; i++)
        if (row[i] != WF_NO_ROW)
            kept[row[i]] = i;
    *field = (Field){wf_table_subset(call, data, graph->rows, kept), graph, data->keys, row};
    return true;
}

bool keep_varying(WfCall *call, Field *field)
{
    const WfTable *numbers = wf_table_variables(call, field->data);
    if (!numbers)
        return false;
    WfTable *varying = wf_table_new(call, numbers->keys);
    WfTexts constant = {0};
    for (const WfColumn *c = numbers->columns; c < numbers->columns + numbers->width; c++)
        if (wf_moments(c->numbers, numbers->rows).sd > 0)
            wf_table_add_from(varying, numbers, c, NULL);
        else
            wf_texts_add(call, &constant, c->name);
    const char *names = wf_list(call, constant, NAMES_SHOWN);
    if (!varying->width)
        return wf_fail(call, "a constant variable has no spatial pattern to measure: %s", names);
    if (constant.count)
        wf_note(call, "left out %s: %s", wf_counted(call, constant.count, "constant variable"),
                names);
    field->data = varying;
    return true;
}

double *z_scores(WfCall *call, const double *x, size_t n)
{
    WfMoments moments = wf_moments(x, n);
    double *z = WF_NEW(call, double, n);
    for (size_t i = 0; i < n; i++)
        z[i] = (x[i] - moments.mean) / moments.sd;
    return z;
}

double permutation_p(Tails tails, int permutations, int sides)
{
    double tail = (1.0 + (double)smaller_tail(tails)) / (permutations + 1.0);
    return permutations == 0 ? NAN : sides == FOLDED ? tail : fmin(1, 2 * tail);
}
