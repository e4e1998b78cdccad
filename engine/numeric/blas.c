/* OpenBLAS's last bits change with its thread count, so it gets one; the pool supplies the rest. */
#include <cblas.h>
#include <wardflow/maths.h>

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

/* If transposed, y has room for each chunk's own part of the answer. */
static void multiply_rows(void *context, WfRange rows)
{
    const WfTallProduct *p = context;
    int count = (int)(rows.end - rows.begin), columns = (int)p->columns, lead = (int)p->lead;
    if (p->transposed)
        cblas_dgemv(CblasColMajor, CblasTrans, count, columns, p->alpha, p->a + rows.begin, lead,
                    p->x + rows.begin, 1, 0, p->y + rows.chunk * p->columns, 1);
    else
        cblas_dgemv(CblasColMajor, CblasNoTrans, count, columns, p->alpha, p->a + rows.begin, lead,
                    p->x, 1, p->beta, p->y + rows.begin, 1);
}

void wf_multiply_tall(WfCall *call, WfTallProduct product)
{
    size_t parts = wf_chunks(product.rows, ROWS_AT_ONCE) * product.columns;
    double *y = product.y;
    if (product.transposed)
        product.y = WF_NEW(call, double, parts);
    wf_parallel(call, product.rows, ROWS_AT_ONCE, multiply_rows, &product);
    if (!product.transposed)
        return;
    for (size_t j = 0; j < product.columns; j++) {
        y[j] = product.beta == 0 ? 0 : product.beta * y[j];
        for (size_t part = j; part < parts; part += product.columns)
            y[j] += product.y[part];
    }
    wf_release(call, product.y);
}

/* Stands in for BLAS's own, which is where ARPACK spends nearly all its time. */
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
    wf_multiply_tall(wf_call_new(owner), (WfTallProduct){transposed, (size_t)*m, (size_t)*n,
                                                         (size_t)*lead, *alpha, *beta, a, x, y});
}
