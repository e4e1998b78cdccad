#include <lapacke.h>

#include "spectrum.h"

enum { MOST_AREAS = 10000 };

typedef struct {
    const WfLaplacian *laplacian;
    int count;
} Args;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->laplacian->keys->count, count = (size_t)a->count;
    if (n > MOST_AREAS)
        return wf_fail(call, "the dense solver takes at most 10,000 areas; use eigen.arpack");
    const WfGraph *form = symmetric_form(call, a->laplacian, count);
    if (!form)
        return false;
    double *negated = WF_NEW(call, double, n *n), *values = WF_NEW(call, double, n);
    double *vectors = WF_NEW(call, double, n *count);
    for (size_t i = 0; i < n; i++)
        for (size_t e = form->start[i]; e < form->start[i + 1]; e++)
            negated[i * n + form->to[e]] = -form->weight[e];
    lapack_int found = 0;
    if (LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', (int)n, negated, (int)n, 0, 0, 2,
                       a->count + 1, 0, &found, values, vectors, (int)n,
                       WF_NEW(call, lapack_int, 2 * n)))
        return wf_fail(call, "LAPACK did not converge");
    finish_spectrum(call, a->laplacian, vectors, count, results);
    return true;
}

const WfOp eigen_dense = {
    .name = "eigen.dense",
    .revision = 1,
    .summary = "The same eigenvectors by LAPACK's direct method, for up to 10,000 areas.",
    .example = "direct: {use: eigen.dense, laplacian: laplacian, count: 4}",
    WF_ARGS(Args, WF_PORT(Args, laplacian, "The Laplacian."),
            WF_PARAM(Args, count, "How many vectors.", WF_DEFAULT("10"), WF_AT_LEAST(1))),
    SPECTRUM_RESULTS,
    .run = run,
};
