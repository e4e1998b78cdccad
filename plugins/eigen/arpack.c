#include <arpack.h>
#include <cblas.h>

#include "lanczos.h"

/* How far the wanted values' error bounds have come towards the tolerance. */
static double progress(const Arpack *a, double tolerance)
{
    const double *bound = a->small + a->at[6] - 1;
    double done = 0;
    for (int c = a->size - a->count; c < a->size; c++)
        done += bound[c] > 0 ? fmin(1, fmax(0, log(bound[c]) / log(tolerance))) : 0;
    return done / a->count;
}

static bool lock_top(Operator *op, size_t count, double *start, double *values)
{
    WfCall *call = op->problem->call;
    double tolerance = op->problem->request->tolerance, done = 0;
    Arpack a = arpack_new(op, count, start);
    do {
        dsaupd_c(&a.request, "I", a.n, "LA", a.count, tolerance, a.start, a.size, a.v, a.n,
                 a.control, a.at, a.work, a.small, a.room, &a.info);
        done = fmax(done, progress(&a, tolerance));
        if (op->locked == 1)
            wf_progress(call, 0.1 + 0.7 * done);
    } while (arpack_serve(op, &a));
    if (a.info == 0)
        dseupd_c(1, "A", WF_NEW(start, int, a.size), values, operator_lock(op, count), a.n, 0, "I",
                 a.n, "LA", a.count, tolerance, a.start, a.size, a.v, a.n, a.control, a.at, a.work,
                 a.small, a.room, &a.info);
    wf_release(call, start);
    return arpack_converged(op, &a);
}

static bool solve_lanczos(const Problem *problem, Eigenpairs *pairs)
{
    WfCall *call = problem->call;
    size_t n = problem->rows;
    Operator op = operator_new(problem);
    if (!lock_filtered(&op, lock_top))
        return false;
    *pairs = eigenpairs_new(call, op.locked - 1, 0);
    pairs->vectors = op.basis + n;
    for (size_t c = 0; c < pairs->count; c++) {
        const double *v = pairs->vectors + c * n;
        banded_multiply(call, (Product){op.matrix, -1, 1, v, NULL, op.scratch});
        pairs->real[c] = 1 - cblas_ddot((int)n, v, 1, op.scratch, 1);
    }
    operator_restore(&op, pairs);
    return true;
}

bool solve_arpack(const Problem *problem, Eigenpairs *pairs)
{
    return problem->matrix->directed       ? solve_arnoldi(problem, pairs)
           : too_small_to_iterate(problem) ? solve_dense(problem, pairs)
                                           : solve_lanczos(problem, pairs);
}

static bool run(WfCall *call, const void *args, void *results)
{
    return find_spectrum(call, args, solve_arpack, results);
}

const WfOp eigen_arpack = {
    .name = "eigen.arpack",
    .revision = 2,
    .summary = "The eigenvectors of a Laplacian's smallest positive eigenvalues, by ARPACK.",
    .details = "Runs ARPACK's symmetric solver on a Chebyshev polynomial of the matrix, then "
               "searches again for copies of repeated eigenvalues. A directed graph goes to "
               "eigen.arnoldi. With under 100 areas, or under four for each vector, the dense "
               "solver is used.",
    .citation = "Lehoucq, Sorensen and Yang (1998), ARPACK Users' Guide",
    .example = "few: {use: eigen.arpack, laplacian: laplacian, count: 4}",
    WF_ARGS(Request, SPECTRUM_KEYS, ITERATION_KEYS),
    SPECTRUM_RESULTS,
    .run = run,
};
