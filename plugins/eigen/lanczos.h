/* For an undirected graph: what short runs of the plain Lanczos recurrence add to ARPACK. */
#pragma once

#include "krylov.h"

/* Finds and locks at least `count` of the operator's top eigenvectors, and gives their values. */
typedef bool Locker(Operator *op, size_t count, double *start, double *values);

/* Locks the vectors that were asked for, with every copy of a repeated eigenvalue. */
bool lock_filtered(Operator *op, Locker *lock);
