/* The Rayleigh-Ritz step of a block, in doubles. */
#include <cblas.h>
#include <lapacke.h>
#include <string.h>

#include "block.h"

enum { MOST_CHUNKS = 64, ROWS_AT_ONCE = 256 };

typedef struct {
    const Block *block;
    size_t size; /* of a chunk's sums */
    double *sums;
    const double *given; /* what an earlier pass found */
} Pass;

/* Runs a task that leaves `size` sums for each chunk, and returns their totals. */
static double *total(const Block *b, WfTask *task, const double *given, size_t size)
{
    WfCall *call = b->problem->call;
    size_t grain = wf_max(wf_chunks(b->rows, MOST_CHUNKS), wf_max(ROWS_AT_ONCE, 4 * b->width));
    size_t chunks = wf_chunks(b->rows, grain);
    Pass pass = {b, size, WF_NEW(call, double, chunks *size), given};
    wf_parallel(call, b->rows, grain, task, &pass);
    for (size_t c = 1; c < chunks; c++)
        cblas_daxpy((int)size, 1, pass.sums + c * size, 1, pass.sums, 1);
    return pass.sums;
}

static void measure_known(void *context, WfRange rows)
{
    const Pass *pass = context;
    const Block *b = pass->block;
    int width = (int)b->width;
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)(rows.end - rows.begin), width, 1,
                b->vectors + rows.begin * b->width, width, b->known + rows.begin, 1, 0,
                pass->sums + rows.chunk * pass->size, 1);
}

static void remove_known(void *context, WfRange rows)
{
    const Pass *pass = context;
    const Block *b = pass->block;
    cblas_dger(CblasRowMajor, (int)(rows.end - rows.begin), (int)b->width, -1,
               b->known + rows.begin, 1, pass->given, 1, b->vectors + rows.begin * b->width,
               (int)b->width);
}

WF_VECTORISED static void multiply_rows(const Block *block, size_t begin, size_t end, size_t first)
{
    const Block b = *block;
    for (size_t p = begin; p < end; p++) {
        double sum[LANES] = {0};
        for (size_t e = b.start[p]; e < b.start[p + 1]; e++) {
            const double *soon = b.vectors + b.column[e + AHEAD / 4] * b.width + first;
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + LANES / 2);
            const double *x = b.vectors + b.column[e] * b.width + first;
            for (size_t l = 0; l < LANES; l++)
                sum[l] += b.weight[e] * x[l];
        }
        memcpy(b.images + p * b.width + first, sum, sizeof sum);
    }
}

/* The sums are V'V and then V'SV. */
static void project(void *context, WfRange rows)
{
    const Pass *pass = context;
    const Block *b = pass->block;
    int width = (int)b->width, count = (int)(rows.end - rows.begin);
    for (size_t first = 0; first < b->width; first += LANES)
        multiply_rows(b, rows.begin, rows.end, first);
    const double *v = b->vectors + rows.begin * b->width;
    const double *right[] = {v, b->images + rows.begin * b->width};
    for (size_t m = 0; m < 2; m++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, width, width, count, 1, v, width,
                    right[m], width, 0, pass->sums + (2 * rows.chunk + m) * pass->size / 2, width);
}

WF_VECTORISED static void rotate(void *context, WfRange rows)
{
    const Pass *pass = context;
    const Block *b = pass->block;
    int width = (int)b->width;
    double *turned = WF_NEW(b, double, ROWS_AT_ONCE * b->width);
    double *restrict squares = pass->sums + rows.chunk * pass->size;
    for (size_t begin = rows.begin; begin < rows.end; begin += ROWS_AT_ONCE) {
        size_t count = wf_min(ROWS_AT_ONCE, rows.end - begin);
        double *v = b->vectors + begin * b->width;
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, (int)count, width, 1,
                    pass->given, width, v, width, 0, turned, width);
        memcpy(v, turned, count * b->width * sizeof *v);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, (int)count, width, 1,
                    pass->given, width, b->images + begin * b->width, width, 0, turned, width);
        for (size_t r = 0; r < count; r++)
            for (size_t first = 0; first < b->width; first += LANES) {
                float *restrict single = b->residuals[first / LANES * b->rows + begin + r];
                for (size_t l = 0, at = r * b->width + first; l < LANES; l++, at++) {
                    double residual = turned[at] - b->values[first + l] * v[at];
                    single[l] = (float)residual;
                    squares[first + l] += residual * residual;
                }
            }
    }
    wf_release(b, turned);
}

bool block_refine(const Block *b)
{
    WfCall *call = b->problem->call;
    size_t cells = b->width * b->width;
    int width = (int)b->width;
    const double *known = total(b, measure_known, NULL, b->width);
    total(b, remove_known, known, 0);
    double *overlaps = total(b, project, NULL, 2 * cells), *rotation = overlaps + cells;
    cblas_dscal((int)cells, -1, rotation, 1); /* LAPACK gives the smallest first */
    bool solved = LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'V', 'L', width, rotation, width, overlaps,
                                width, b->values) == 0;
    cblas_dscal(width, -1, b->values, 1);
    const double *squares = total(b, rotate, rotation, b->width);
    for (size_t c = 0; c < b->width; c++)
        b->errors[c] = sqrt(squares[c]);
    wf_release(call, overlaps);
    return solved;
}
