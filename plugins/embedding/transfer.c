#include "transfer.h"

#include <string.h>

enum { NEAREST, NYSTROM };
static const char *const KERNELS[] = {"inverse", "gaussian", "exponential",
                                      "cauchy",  "constant", NULL};

typedef struct {
    const WfTable *transfer, *variables;
} Results;

/* Takes the tables that embedding.fit packed. */
static bool unpack(WfCall *call, Transfer *t)
{
    if (t->model->count != 1 || strcmp(t->model->stages->use, "embedding.transfer") != 0)
        return wf_fail(call, "this model is not a fitted map; diffusion-transfer saves one");
    for (const WfSetting *s = t->model->stages->settings; s->key; s++) {
        const WfTable **slot = strcmp(s->key, "reference") == 0      ? &t->reference
                               : strcmp(s->key, "vectors") == 0      ? &t->vectors
                               : strcmp(s->key, "values") == 0       ? &t->values
                               : strcmp(s->key, "denominators") == 0 ? &t->denominators
                                                                     : NULL;
        if (!slot || !s->value || wf_type(s->value) != WF_TABLE)
            return wf_fail(call, "the model has '%s', which a fitted map should not", s->key);
        *slot = s->value;
    }
    return true;
}

/* Turns each target area's distances into the steps of a walk into the reference. */
static const double *walk_in(WfCall *call, const Transfer *t, const Shared *shared,
                             const WfNeighbours *near)
{
    const char *bandwidth = isnan(t->bandwidth) ? NULL : wf_number_text(call, t->bandwidth);
    const WfSimilarity *similarity = wf_result(
        wf_invoke(call, wf_format(call, "kernel.%s", KERNELS[t->kernel]),
                  WF_SETTINGS({"distance", .value = wf_distance_new(call, shared->reference)},
                              {bandwidth ? "bandwidth" : NULL, bandwidth})),
        "similarity");
    if (!similarity)
        return NULL;
    size_t k = near->k;
    double *steps = WF_NEW(call, double, near->rows *k);
    for (size_t i = 0; i < near->rows; i++) {
        double *step = steps + i * k, total = 0;
        for (size_t e = i * k; e < i * k + k; e++)
            similarity->kernel(
                similarity->args,
                &(WfPairs){1, &near->distance[e], &near->index[e], &near->index[e], call, 0},
                &steps[e]);
        /* Under 1/d, identical areas take all the weight. */
        bool identical = isinf(step[0]);
        for (size_t e = 0; e < k; e++)
            total += step[e] = identical ? isinf(step[e]) != 0 : step[e];
        if (!isnormal(total)) {
            wf_fail(call, "area '%s' is beyond the kernel's reach; widen 'bandwidth'",
                    shared->target->keys->id[i]);
            return NULL;
        }
        for (size_t e = 0; e < k; e++)
            step[e] /= total;
    }
    return steps;
}

/* v(y) = sum p(y, x) v(x) / (1 - eigenvalue) */
static bool extend(WfCall *call, const Transfer *t, const Shared *shared, const WfNeighbours *near,
                   WfTable *table)
{
    if (!t->values)
        return wf_fail(call,
                       "the Nystrom extension needs the eigenvalues of laplacian.random_walk; "
                       "use that, or the method nearest");
    WfTexts names = wf_column_names(call, t->vectors->columns, t->vectors->width);
    const uint32_t *row = wf_keys_require(call, wf_keys_new(call, NULL, names.count, names.item),
                                          t->values->keys, "the eigenvalues");
    const double *value = row ? wf_table_numbers(call, t->values, "eigenvalue") : NULL;
    const double *steps = value ? walk_in(call, t, shared, near) : NULL;
    const WfColumn *imaginary = wf_table_find(t->values, "imaginary");
    for (size_t c = 0; steps && c < names.count; c++) {
        if (fabs(1 - value[row[c]]) < 1e-6 ||
            (imaginary && imaginary->numbers && imaginary->numbers[row[c]] != 0))
            return wf_fail(call,
                           "%s cannot be extended, since its eigenvalue is 1 or complex; ask for "
                           "fewer vectors",
                           names.item[c]);
        const double *known = t->vectors->columns[c].numbers;
        double *v = wf_table_add_numbers(table, names.item[c], WF_EMBEDDING);
        for (size_t e = 0; e < near->rows * near->k; e++)
            v[e / near->k] += steps[e] * known[near->index[e]] / (1 - value[row[c]]);
    }
    return steps != NULL;
}

static bool run(WfCall *call, const void *args, void *results)
{
    Transfer t = *(const Transfer *)args;
    if (t.model && (t.reference || t.vectors || t.values))
        return wf_fail(
            call, "the 'model' holds its own reference, vectors and values; give one or the other");
    if (t.model && !unpack(call, &t))
        return false;
    if (!t.reference || !t.vectors)
        return wf_fail(call, "give a 'model', or else 'reference' and 'vectors'");
    Shared shared = {0};
    t.vectors = wf_table_variables(call, t.vectors);
    if (!t.vectors || !share_variables(call, &t, &shared))
        return false;
    size_t k = t.method == NYSTROM ? (size_t)t.k : 1, n = shared.target->rows;
    const WfNeighbours *near = wf_nearest(call, shared.target, shared.reference, k);
    if (!near)
        return false;
    WfTable *table = wf_table_new(call, shared.target->keys);
    wf_keep(table, t.vectors->keys);
    const char **match = wf_table_add_text(table, "match", WF_PLAIN);
    double *distance = wf_table_add_numbers(table, "distance", WF_PLAIN);
    uint32_t *nearest = WF_NEW(call, uint32_t, n);
    for (size_t i = 0; i < n; i++) {
        nearest[i] = near->index[i * k];
        match[i] = t.vectors->keys->id[nearest[i]];
        distance[i] = near->distance[i * k];
    }
    for (size_t c = 0; t.method == NEAREST && c < t.vectors->width; c++)
        wf_table_add_from(table, t.vectors, &t.vectors->columns[c], nearest);
    const double *sorted = wf_sorted(call, distance, n);
    wf_finding(call, "Matched %s on %s, at a median distance of %.3g (the greatest is %.3g).",
               wf_counted(call, n, "area"),
               wf_counted(call, shared.variables->rows, "shared variable"),
               wf_quantile(sorted, n, 0.5, 7), sorted[n - 1]);
    *(Results *)results = (Results){table, shared.variables};
    return t.method == NEAREST || extend(call, &t, &shared, near, table);
}

const WfOp embedding_transfer = {
    .name = "embedding.transfer",
    .revision = 1,
    .summary = "Gives other areas the vector entries of the most similar areas of a reference.",
    .details =
        "Areas are compared by Euclidean distance on the variables that both tables have and "
        "that vary in the reference. Both are scaled by the reference's means and deviations.",
    .citation =
        "Barter and Gross (2019), Manifold cities: social variables of urban areas in the UK",
    .example =
        "coloured: {use: embedding.transfer, data: census, reference: census, vectors: spectrum}",
    WF_ARGS(Transfer, WF_PORT(Transfer, data, "The target: the areas to colour."),
            WF_PORT(Transfer, model, "From embedding.fit, in place of the next four.", WF_OPTIONAL),
            WF_PORT(Transfer, reference, "The variables that the map was made from, unscaled.",
                    WF_OPTIONAL),
            WF_PORT(Transfer, vectors, "The map's vectors.", WF_OPTIONAL),
            WF_PORT(Transfer, values, "Their eigenvalues, for nystrom.", WF_OPTIONAL),
            WF_PORT(Transfer, denominators,
                    "If the reference is in percentages, to make the target's.", WF_OPTIONAL),
            WF_PORT(Transfer, crosswalk,
                    "Two columns that pair the target's names with the reference's.", WF_OPTIONAL),
            WF_PARAM(Transfer, missing, "A policy of table.missing, for the target.", WF_OPTIONAL),
            WF_PARAM(Transfer, method,
                     "Copy from the nearest area, or extend smoothly from the k nearest.",
                     WF_CHOICES("nearest", "nystrom")),
            WF_PARAM(Transfer, k, "For nystrom: how many.", WF_DEFAULT("10"), WF_AT_LEAST(1)),
            WF_PARAM(Transfer, kernel, "For nystrom: how they are weighed.", .choices = KERNELS),
            WF_PARAM(Transfer, bandwidth, "That kernel's bandwidth. By default, automatic.",
                     WF_OPTIONAL, WF_ABOVE(0))),
    WF_RESULTS(
        Results, WF_RESULT(Results, transfer, "Each area's match, its distance, and the vectors."),
        WF_RESULT(Results, variables, "The variables that were compared, and their scaling.")),
    .run = run,
};
