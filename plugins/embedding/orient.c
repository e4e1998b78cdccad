#include <wardflow/plugin.h>

typedef struct {
    const WfTable *vectors, *data;
    WfTexts by;
} Args;

typedef struct {
    const WfTable *vectors;
} Results;

typedef struct {
    WfTable *result;
    const WfTable *variables; /* one for each vector, on the same rows */
    double *r;
} Job;

WF_VECTORISED static double correlation(const double *x, const double *y, size_t n)
{
    WfMoments a = wf_moments(x, n), b = wf_moments(y, n);
    if (a.sd == 0 || b.sd == 0)
        return NAN;
    double per_a = 1 / a.sd, per_b = 1 / b.sd;
    WfQuad sums = {0};
    size_t i = 0;
    for (; i + 4 <= n; i += 4)
        sums += ((*(const WfQuad *)(x + i) - a.mean) * per_a) *
                ((*(const WfQuad *)(y + i) - b.mean) * per_b);
    for (; i < n; i++)
        sums[0] += ((x[i] - a.mean) * per_a) * ((y[i] - b.mean) * per_b);
    return (sums[0] + sums[1] + sums[2] + sums[3]) / (double)n;
}

static void orient(void *context, WfRange vector)
{
    const Job *job = context;
    size_t c = vector.begin, n = job->result->rows;
    const double *v = job->result->columns[c].numbers;
    job->r[c] = correlation(v, job->variables->columns[c].numbers, n);
    if (!(job->r[c] < 0))
        return;
    double *turned = WF_NEW(job->result, double, n);
    for (size_t i = 0; i < n; i++)
        turned[i] = 0 - v[i];
    job->result->columns[c].numbers = turned;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const uint32_t *rows = wf_keys_require(call, a->vectors->keys, a->data->keys, "the data");
    if (!rows)
        return false;
    if (a->vectors->rows == 0)
        return wf_fail(call, "the vectors have no rows");
    WfTable *vectors = wf_table_new(call, a->vectors->keys),
            *variables = wf_table_new(call, vectors->keys);
    for (const WfColumn *c = a->vectors->columns; c < a->vectors->columns + a->vectors->width; c++)
        if (c->numbers)
            wf_table_add_from(vectors, a->vectors, c, NULL);
        else
            wf_note(call, "left out the text column %s", c->name);
    if (a->by.count > vectors->width)
        return wf_fail(call, "'by' names %zu variables for only %s", a->by.count,
                       wf_counted(call, vectors->width, "vector"));
    for (size_t c = 0; c < a->by.count; c++) {
        if (!wf_table_numbers(call, a->data, a->by.item[c]) ||
            !wf_table_numbers(call, vectors, vectors->columns[c].name))
            return false;
        wf_table_add_from(variables, a->data, wf_table_find(a->data, a->by.item[c]), rows);
    }
    double *r = WF_NEW(call, double, a->by.count);
    wf_parallel(call, a->by.count, 1, orient, &(Job){vectors, variables, r});
    for (size_t c = 0; c < a->by.count; c++) {
        const char *name = vectors->columns[c].name;
        if (isnan(r[c]))
            return wf_fail(call, "'%s' cannot orient %s, since one of them is constant",
                           a->by.item[c], name);
        if (r[c] < 0)
            wf_note(call, "turned %s round, to rise with '%s' (r = %.3f)", name, a->by.item[c],
                    -r[c]);
    }
    ((Results *)results)->vectors = vectors;
    return !wf_failed(call);
}

const WfOp embedding_orient = {
    .name = "embedding.orient",
    .revision = 1,
    .summary = "Chooses vectors' signs so that each rises with a named variable.",
    .example =
        "signed: {use: embedding.orient, vectors: spectrum, data: census, by: [students, owned]}",
    WF_ARGS(Args, WF_PORT(Args, vectors, "The vectors."), WF_PORT(Args, data, "The variables."),
            WF_PARAM(Args, by, "A variable for the first vector, one for the second, and so on.")),
    WF_RESULTS(Results, WF_RESULT(Results, vectors, "The same vectors, some turned round.")),
    .run = run,
};
