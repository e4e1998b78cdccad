#include "krylov.h"

#include <cblas.h>
#include <string.h>

enum { FEWEST_ROWS = 100, SPARE_VECTORS = 12 };

void operator_unfilter(Operator *op)
{
    op->degree = 1;
    op->scale = 1;
    op->shift = 3;
}

static size_t basis_size(size_t count)
{
    return count + count / 2 + SPARE_VECTORS;
}

Operator operator_new(const Problem *problem)
{
    size_t count = (size_t)problem->request->count;
    wf_memory_require((double)(basis_size(count) + count) * (double)problem->rows * sizeof(double));
    Operator op = {problem, banded_new(problem->call, problem->matrix),
                   .scratch = WF_NEW(problem->call, double, problem->rows)};
    operator_unfilter(&op);
    double *known = operator_lock(&op, 1);
    for (size_t p = 0; p < problem->rows; p++)
        known[p] = problem->known[op.matrix->row[p]];
    return op;
}

double *operator_lock(Operator *op, size_t count)
{
    size_t n = op->problem->rows;
    op->locked += count;
    op->basis = wf_grow(op->problem->call, op->basis, op->locked * n, sizeof(double));
    return op->basis + (op->locked - count) * n;
}

double locked_value(const Operator *op, const double *values, size_t rank)
{
    size_t found = op->locked - 1;
    return wf_sorted(values, values, found)[found - rank];
}

static void project(const Operator *op, double *y)
{
    WfCall *call = op->problem->call;
    size_t n = op->problem->rows;
    double *parts = WF_NEW(call, double, op->locked);
    wf_multiply_tall(call, (WfTallProduct){true, n, op->locked, n, 1, 0, op->basis, y, parts});
    wf_multiply_tall(call, (WfTallProduct){false, n, op->locked, n, -1, 1, op->basis, parts, y});
    wf_release(call, parts);
}

void operator_apply(const Operator *op, const double *x, double *y)
{
    WfCall *call = op->problem->call;
    double *term[] = {op->scratch, y}; /* by the parity of its degree */
    banded_multiply(call, (Product){op->matrix, op->scale, op->shift, x, NULL, y});
    for (int d = 2; d <= op->degree; d++)
        banded_multiply(call, (Product){op->matrix, 2 * op->scale, 2 * op->shift, term[1 - d % 2],
                                        d == 2 ? x : term[d % 2], term[d % 2]});
    project(op, y);
}

double *operator_start(const Operator *op, uint64_t draw)
{
    size_t n = op->problem->rows;
    double *start = WF_NEW(op->problem->call, double, n);
    WfRandom random = wf_random(op->problem->call, 0, draw);
    for (size_t i = 0; i < n; i++)
        start[i] = wf_random_unit(&random) - 0.5;
    project(op, start);
    cblas_dscal((int)n, 1 / cblas_dnrm2((int)n, start, 1), start, 1);
    return start;
}

void operator_restore(const Operator *op, const Eigenpairs *pairs)
{
    size_t n = op->problem->rows;
    for (double *v = pairs->vectors; v < pairs->vectors + pairs->count * n; v += n) {
        memcpy(op->scratch, v, n * sizeof *v);
        for (size_t p = 0; p < n; p++)
            v[op->matrix->row[p]] = op->scratch[p];
    }
}

Arpack arpack_new(const Operator *op, size_t count, double *start)
{
    size_t n = op->problem->rows, size = basis_size(count), room = 3 * size * (size + 3);
    return (Arpack){.n = (int)n,
                    .count = (int)count,
                    .size = (int)size,
                    .room = (int)room,
                    .info = 1, /* start is given */
                    .control = {1, 0, op->problem->request->iterations, 1, 0, 0, 1},
                    .start = start,
                    .v = wf_alloc(start, size, n * sizeof(double)),
                    .work = WF_NEW(start, double, 3 * n),
                    .small = WF_NEW(start, double, room)};
}

bool arpack_serve(const Operator *op, const Arpack *arpack)
{
    if (arpack->request != 1 && arpack->request != -1)
        return false;
    operator_apply(op, arpack->work + arpack->at[0] - 1, arpack->work + arpack->at[1] - 1);
    return true;
}

bool arpack_converged(const Operator *op, const Arpack *arpack)
{
    WfCall *call = op->problem->call;
    if (arpack->info == 1)
        return wf_fail(call,
                       "ARPACK did not converge: it had %d of %d vectors after %s; raise "
                       "'iterations' or 'tolerance', or use eigen.dense",
                       arpack->control[4], arpack->count,
                       wf_counted(call, (size_t)op->problem->request->iterations, "iteration"));
    return arpack->info == 0 ||
           wf_fail(call, "ARPACK did not converge (its code is %d); try eigen.dense", arpack->info);
}

bool too_small_to_iterate(const Problem *problem)
{
    return problem->rows < wf_max(FEWEST_ROWS, 4 * problem->wanted);
}
