/* OpenBLAS's last bits change with its thread count, so it gets one; the pool supplies the rest. */
#include <cblas.h>

#include "base/call.h"
#include "base/memory.h"

enum { ROWS_AT_ONCE = 4096 };

/* OpenBLAS asks this as it loads, and would otherwise start a thread and map 140 MB for each core.
 */
int openblas_num_threads_env(void)
{
    return 1;
}

/* For a build of it that does not ask. */
__attribute__((constructor)) static void hold_blas_to_one_thread(void)
{
    openblas_set_num_threads(1);
}

typedef struct {
    bool transposed;
    int columns, lead;
    double alpha, beta;
    const double *a, *x;
    double *y; /* if transposed, each chunk's own part of the answer */
} Product;

static void multiply_rows(void *context, WfRange rows)
{
    const Product *p = context;
    int count = (int)(rows.end - rows.begin);
    if (p->transposed)
        cblas_dgemv(CblasColMajor, CblasTrans, count, p->columns, p->alpha, p->a + rows.begin,
                    p->lead, p->x + rows.begin, 1, 0, p->y + rows.chunk * (size_t)p->columns, 1);
    else
        cblas_dgemv(CblasColMajor, CblasNoTrans, count, p->columns, p->alpha, p->a + rows.begin,
                    p->lead, p->x, 1, p->beta, p->y + rows.begin, 1);
}

/* Stands in for BLAS's own, so that a tall matrix is shared among the pool in fixed chunks. ARPACK
 * spends nearly all its time here. */
void dgemv_(const char *trans, const int *m, const int *n, const double *alpha, const double *a,
            const int *lead, const double *x, const int *x_step, const double *beta, double *y,
            const int *y_step)
{
    bool transposed = *trans != 'N' && *trans != 'n';
    if (*m <= 2 * ROWS_AT_ONCE || *n < 1 || *x_step != 1 || *y_step != 1) {
        cblas_dgemv(CblasColMajor, transposed ? CblasTrans : CblasNoTrans, *m, *n, *alpha, a, *lead,
                    x, *x_step, *beta, y, *y_step);
        return;
    }
    g_autoptr(WfOwner) owner = wf_owner_new();
    size_t columns = (size_t)*n, parts = wf_chunks((size_t)*m, ROWS_AT_ONCE) * columns;
    Product p = {transposed, *n, *lead, *alpha,
                 *beta,      a,  x,     transposed ? WF_NEW(owner, double, parts) : y};
    wf_parallel(wf_call_new(owner), (size_t)*m, ROWS_AT_ONCE, multiply_rows, &p);
    for (size_t j = 0; transposed && j < columns; j++) {
        y[j] = *beta == 0 ? 0 : *beta * y[j];
        for (size_t part = j; part < parts; part += columns)
            y[j] += p.y[part];
    }
}
