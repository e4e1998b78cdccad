#include <arpack.h>
#include <cblas.h>
#include <string.h>

#include "lanczos.h"

/* Locks the Schur vectors of the operator's rightmost eigenvalues, and gives their real parts. A
 * complex pair is kept whole, so there may be one more than count. */
static bool lock_rightmost(Operator *op, size_t count, double *start, double *real)
{
    double tolerance = op->problem->request->tolerance;
    Arpack a = arpack_new(op, count, start);
    do
        dnaupd_c(&a.request, "I", a.n, "LR", a.count, tolerance, a.start, a.size, a.v, a.n,
                 a.control, a.at, a.work, a.small, a.room, &a.info);
    while (arpack_serve(op, &a));
    if (a.info == 0)
        dneupd_c(1, "P", WF_NEW(start, int, a.size), real, WF_NEW(start, double, a.size), a.v, a.n,
                 0, 0, WF_NEW(start, double, 3 * a.size), "I", a.n, "LR", a.count, tolerance,
                 a.start, a.size, a.v, a.n, a.control, a.at, a.work, a.small, a.room, &a.info);
    size_t found = (size_t)a.control[4];
    if (a.info == 0)
        memcpy(operator_lock(op, found), a.v, found * op->problem->rows * sizeof(double));
    wf_release(op->problem->call, start);
    return arpack_converged(op, &a);
}

/* The locked vectors span an invariant subspace; these are the eigenpairs within it. */
static bool solve_within(const Operator *op, Eigenpairs *pairs)
{
    WfCall *call = op->problem->call;
    size_t rows = op->problem->rows, size = op->locked;
    int n = (int)rows, m = (int)size;
    double *small = wf_alloc(call, size * size, sizeof *small);
    for (size_t c = 0; c < size; c++) {
        banded_multiply(call, (Product){op->matrix, 1, 0, op->basis + c * rows, NULL, op->scratch});
        cblas_dgemv(CblasColMajor, CblasTrans, n, m, 1, op->basis, n, op->scratch, 1, 0,
                    small + c * size, 1);
    }
    if (!solve_general(call, small, size, pairs))
        return false;
    double *vectors = wf_alloc(call, pairs->count * rows, sizeof *vectors);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, (int)pairs->count, m, 1, op->basis, n,
                pairs->vectors, m, 0, vectors, n);
    pairs->vectors = vectors;
    operator_restore(op, pairs);
    return true;
}

/* A polynomial would lift the wrong complex eigenvalues, so there is no filter. Copies of a
 * repeated eigenvalue may be missing: it goes on until nothing better turns up. */
static bool lock_directed(Operator *op)
{
    const Problem *problem = op->problem;
    double *real = WF_NEW(problem->call, double, 2 * problem->rows);
    if (!lock_rightmost(op, problem->wanted, operator_start(op, op->locked), real))
        return false;
    wf_progress(problem->call, 0.6);
    for (bool better = true; better;) {
        size_t found = op->locked - 1;
        double last = locked_value(op, real, problem->wanted);
        if (!lock_rightmost(op, 1, operator_start(op, op->locked), real + found))
            return false;
        better = real[found] > last + SAME_VALUE;
    }
    return true;
}

bool solve_arnoldi(const Problem *problem, Eigenpairs *pairs)
{
    if (too_small_to_iterate(problem))
        return solve_dense(problem, pairs);
    Operator op = operator_new(problem);
    return (problem->matrix->directed ? lock_directed(&op) : lock_filtered(&op, lock_rightmost)) &&
           solve_within(&op, pairs);
}

static bool run(WfCall *call, const void *args, void *results)
{
    return find_spectrum(call, args, solve_arnoldi, results);
}

const WfOp eigen_arnoldi = {
    .name = "eigen.arnoldi",
    .revision = 2,
    .summary = "The same by ARPACK's non-symmetric solver, which a directed graph needs.",
    .details = "Eigenvalues are ordered by their real parts, and a directed graph's have a column "
               "'imaginary'. A complex pair's two columns hold the real and the imaginary part of "
               "its vector, turned to be orthogonal, and each scaled to unit length.",
    .citation = "Lehoucq, Sorensen and Yang (1998), ARPACK Users' Guide",
    .example = "general: {use: eigen.arnoldi, laplacian: laplacian, count: 4}",
    WF_ARGS(Request, SPECTRUM_KEYS, ITERATION_KEYS),
    SPECTRUM_RESULTS,
    .run = run,
};
