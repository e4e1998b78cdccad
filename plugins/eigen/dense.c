#include <cblas.h>
#include <lapacke.h>
#include <string.h>

#include "spectrum.h"

enum { MOST_AREAS = 10000, MOST_DIRECTED = 4000 };

bool solve_general(WfCall *call, double *by_column, size_t rows, Eigenpairs *pairs)
{
    int n = (int)rows;
    *pairs = eigenpairs_new(call, rows, rows);
    if (LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'V', n, by_column, n, pairs->real, pairs->imaginary,
                      NULL, 1, pairs->vectors, n))
        return wf_fail(call, "LAPACK did not converge");
    size_t top = 0;
    for (size_t p = 0; p < rows; p++) {
        /* Rounding can part a repeated real eigenvalue into a complex pair. */
        if (fabs(pairs->imaginary[p]) < SAME_VALUE)
            pairs->imaginary[p] = 0;
        top = pairs->real[p] > pairs->real[top] ? p : top;
    }
    size_t after = --pairs->count - top;
    memmove(pairs->real + top, pairs->real + top + 1, after * sizeof(double));
    memmove(pairs->imaginary + top, pairs->imaginary + top + 1, after * sizeof(double));
    memmove(pairs->vectors + top * rows, pairs->vectors + (top + 1) * rows,
            after * rows * sizeof(double));
    return true;
}

bool solve_dense(const Problem *problem, Eigenpairs *pairs)
{
    WfCall *call = problem->call;
    const WfGraph *s = problem->matrix;
    size_t rows = s->rows, most = s->directed ? MOST_DIRECTED : MOST_AREAS;
    if (rows > most)
        return wf_fail(call,
                       "the dense solver takes at most %s, not %s; use eigen.subspace, for fewer "
                       "vectors than a quarter of the areas",
                       wf_counted(call, most, "area"), wf_count(call, rows));
    double *cells = wf_alloc(call, rows * rows, sizeof *cells);
    for (size_t i = 0; i < rows; i++)
        for (size_t e = s->start[i]; e < s->start[i + 1]; e++)
            cells[s->to[e] * rows + i] += s->weight[e];
    if (s->directed)
        return solve_general(call, cells, rows, pairs);

    /* Moves the known eigenvalue from 1 to -2, below all others. */
    int n = (int)rows;
    cblas_dsyr(CblasColMajor, CblasLower, n, -3, problem->known, 1, cells, n);
    *pairs = eigenpairs_new(call, problem->wanted, rows);
    pairs->real = WF_NEW(call, double, rows);
    lapack_int found = 0;
    return (LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', n, cells, n, 0, 0,
                           n - (int)problem->wanted + 1, n, 0, &found, pairs->real, pairs->vectors,
                           n, WF_NEW(call, lapack_int, 2 * rows)) == 0 &&
            (size_t)found == problem->wanted) ||
           wf_fail(call, "LAPACK did not converge");
}

static bool run(WfCall *call, const void *args, void *results)
{
    return find_spectrum(call, args, solve_dense, results);
}

const WfOp eigen_dense = {
    .name = "eigen.dense",
    .revision = 1,
    .summary = "A Laplacian's first eigenvectors by LAPACK's direct method, as a check.",
    .details = "Holds the whole matrix, so it takes at most 10,000 areas, or 4,000 if the graph "
               "is directed.",
    .example = "direct: {use: eigen.dense, laplacian: laplacian, count: 4}",
    WF_ARGS(Request, SPECTRUM_KEYS),
    SPECTRUM_RESULTS,
    .run = run,
};
