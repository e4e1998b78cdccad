#include <arpack.h>
#include <cblas.h>

#include "spectrum.h"

typedef struct {
    const WfLaplacian *laplacian;
    int count, iterations;
    double tolerance;
} Args;

/* y = S x, with the known vector's eigenvalue moved from 1 to -1. */
static void multiply(WfCall *call, const WfGraph *form, const double *known, const double *x,
                     double *y)
{
    int n = (int)form->rows;
    wf_graph_multiply(call, form, x, y);
    cblas_daxpy(n, -2 * cblas_ddot(n, known, 1, x, 1), known, 1, y, 1);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t rows = a->laplacian->keys->count, count = (size_t)a->count;
    const WfGraph *form = symmetric_form(call, a->laplacian, count);
    if (!form)
        return false;
    int n = (int)rows, basis = (int)wf_min(rows, 2 * count + 20), room = basis * (basis + 8);
    double *known = WF_NEW(call, double, rows), *start = WF_NEW(call, double, rows);
    WfRandom random = wf_random(call, 0, 0);
    for (size_t i = 0; i < rows; i++) {
        known[i] = sqrt(a->laplacian->degree[i]);
        start[i] = wf_random_unit(&random) - 0.5;
    }
    cblas_dscal(n, 1 / cblas_dnrm2(n, known, 1), known, 1);

    double *v = WF_NEW(call, double, rows *(size_t)basis), *work = WF_NEW(call, double, 3 * rows);
    double *small = WF_NEW(call, double, room), *values = WF_NEW(call, double, count);
    int request = 0, info = 1, control[11] = {1, 0, a->iterations, 1, 0, 0, 1}, at[14];
    for (;;) {
        dsaupd_c(&request, "I", n, "LA", a->count, a->tolerance, start, basis, v, n, control, at,
                 work, small, room, &info);
        if (request != 1 && request != -1)
            break;
        multiply(call, form, known, work + at[0] - 1, work + at[1] - 1);
    }
    if (info == 0)
        dseupd_c(1, "A", WF_NEW(call, int, basis), values, v, n, 0, "I", n, "LA", a->count,
                 a->tolerance, start, basis, v, n, control, at, work, small, room, &info);
    if (info != 0)
        return wf_fail(call,
                       "ARPACK did not converge: %d of %d vectors after %d iterations; raise "
                       "'iterations'",
                       control[4], a->count, a->iterations);
    for (size_t c = 0; c < count / 2; c++)
        cblas_dswap(n, v + c * rows, 1, v + (count - 1 - c) * rows, 1);
    finish_spectrum(call, a->laplacian, v, count, results);
    return true;
}

const WfOp eigen_arpack = {
    .name = "eigen.arpack",
    .revision = 1,
    .summary =
        "The eigenvectors of a Laplacian's smallest positive eigenvalues, by Lanczos iteration.",
    .example = "few: {use: eigen.arpack, laplacian: laplacian, count: 4}",
    WF_ARGS(Args, WF_PORT(Args, laplacian, "The Laplacian."),
            WF_PARAM(Args, count, "How many vectors.", WF_DEFAULT("10"), WF_AT_LEAST(1)),
            WF_PARAM(Args, tolerance, "The residual to reach.", WF_DEFAULT("1e-11"), WF_ABOVE(0)),
            WF_PARAM(Args, iterations, "The most restarts.", WF_DEFAULT("1000"), WF_AT_LEAST(1))),
    SPECTRUM_RESULTS,
    .run = run,
};
