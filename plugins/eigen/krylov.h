/* What the two iterative solvers share. Vectors are in the banded matrix's order. */
#pragma once

#include "banded.h"
#include "spectrum.h"

/* The Chebyshev polynomial of this odd degree in scale S + shift, with the locked vectors projected
 * out. It rises with the eigenvalue wherever it is above 1. */
typedef struct {
    const Problem *problem;
    const Banded *matrix;
    int degree;
    double scale, shift;
    size_t locked;
    double *basis; /* orthonormal: the known vector, then those found */
    double *scratch;
} Operator;

/* Starts as S + 3, so that every eigenvalue is above 1 and the locked ones, at 0, are not found. */
Operator operator_new(const Problem *problem);
void operator_unfilter(Operator *op);
void operator_apply(const Operator *op, const double *x, double *y);

/* Room for count more locked vectors, to fill in. */
double *operator_lock(Operator *op, size_t count);

/* The largest but rank - 1 of the values of the vectors that were found. */
double locked_value(const Operator *op, const double *values, size_t rank);

/* A unit vector, at random but for being orthogonal to the locked ones. */
double *operator_start(const Operator *op, uint64_t draw);

/* Puts each vector back in the graph's order. */
void operator_restore(const Operator *op, const Eigenpairs *pairs);

/* ARPACK's arguments. It keeps state of its own, so only the main thread may call it. */
typedef struct {
    int n, count, size, room, request, info, control[11], at[14];
    double *start, *v, *work, *small;
} Arpack;

/* start is taken over. */
Arpack arpack_new(const Operator *op, size_t count, double *start);

/* Does what ARPACK asked for; false once it has finished. */
bool arpack_serve(const Operator *op, const Arpack *arpack);
bool arpack_converged(const Operator *op, const Arpack *arpack);

/* ARPACK needs room beyond the wanted vectors, and on a small matrix it gains nothing. */
bool too_small_to_iterate(const Problem *problem);
