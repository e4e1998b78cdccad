/* What the eigensolvers share. Each finds the rightmost eigenvalues of one matrix S, which is
 * symmetric if the graph is undirected. For the normalised Laplacians S = D^-1/2 W D^-1/2, which is
 * similar to I - L; for the unnormalised one S = I - L / max D. Its eigenvalues lie within 1 of 0,
 * and the one at 1, which says nothing, is left out. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfLaplacian *laplacian;
    int count, time, iterations;
    double tolerance;
} Request;

typedef struct {
    const WfTable *vectors, *values;
} Spectrum;

typedef struct {
    WfCall *call;
    const Request *request;
    const WfGraph *matrix; /* S */
    const double *known;   /* the unit eigenvector of 1 */
    size_t rows;
    size_t wanted; /* one more than was asked for, to tell whether the last is repeated */
} Problem;

/* Eigenpairs of S in any order, the vectors one after another. As in LAPACK, a complex pair is held
 * as its real part and then its imaginary part. */
typedef struct {
    size_t count;
    double *real, *imaginary, *vectors;
} Eigenpairs;

/* Finds the pairs asked for, and the next if it may be equal to the last; or fails the call. */
typedef bool Solver(const Problem *problem, Eigenpairs *pairs);
Solver solve_dense, solve_arnoldi, solve_arpack;

bool find_spectrum(WfCall *call, const Request *request, Solver *solve, Spectrum *spectrum);

Eigenpairs eigenpairs_new(WfCall *call, size_t count, size_t rows);

/* All eigenpairs of a general matrix, which is destroyed, but for the rightmost. */
bool solve_general(WfCall *call, double *by_column, size_t rows, Eigenpairs *pairs);

/* Eigenvalues closer than this count as one. */
static constexpr double SAME_VALUE = 1e-9;

#define SPECTRUM_KEYS                                                                              \
    WF_PORT(Request, laplacian, "The Laplacian."),                                                 \
        WF_PARAM(Request, count, "How many vectors.", WF_DEFAULT("10"), WF_AT_LEAST(1)),           \
        WF_PARAM(Request, time,                                                                    \
                 "Diffusion time: each vector is multiplied by (1 - eigenvalue)^time, or by "      \
                 "exp(-eigenvalue time) if the Laplacian is unnormalised.",                        \
                 WF_DEFAULT("0"), WF_AT_LEAST(0))

#define ITERATION_KEYS                                                                             \
    WF_PARAM(Request, tolerance, "The relative tolerance.", WF_DEFAULT("1e-10"), WF_ABOVE(0),      \
             WF_AT_MOST(1e-3)),                                                                    \
        WF_PARAM(Request, iterations, "The most restarts.", WF_DEFAULT("1000"), WF_AT_LEAST(1))

#define SPECTRUM_RESULTS                                                                           \
    WF_RESULTS(Spectrum,                                                                           \
               WF_RESULT(Spectrum, vectors, "ev1, ev2 and so on, of unit length at time 0."),      \
               WF_RESULT(Spectrum, values, "Each vector's eigenvalue and residual."))
