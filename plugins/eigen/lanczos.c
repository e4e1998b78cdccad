#include "lanczos.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum { SURVEY_STEPS = 30, HIGHEST_DEGREE = 99, MOST_PROBES = 100000 };
static const double GROWTH = 3; /* the log of the filter's value at the top */
static const double MISS_CHANCE = 1e-4, EXHAUSTED = 1e-9;

typedef struct {
    const Operator *op;
    double *block, *last, *now, *next;
    double alpha, beta;
} Lanczos;

static Lanczos lanczos_new(const Operator *op, const double *start)
{
    size_t n = op->problem->rows;
    double *block = WF_NEW(op->problem->call, double, 3 * n);
    memcpy(block + n, start, n * sizeof *start);
    return (Lanczos){op, block, block, block + n, block + 2 * n};
}

static void step(Lanczos *l)
{
    int n = (int)l->op->problem->rows;
    double *next = l->next;
    operator_apply(l->op, l->now, next);
    cblas_daxpy(n, -l->beta, l->last, 1, next, 1);
    l->alpha = cblas_ddot(n, next, 1, l->now, 1);
    cblas_daxpy(n, -l->alpha, l->now, 1, next, 1);
    l->beta = fmax(sqrt(cblas_ddot(n, next, 1, next, 1)), 1e-100);
    cblas_dscal(n, 1 / l->beta, next, 1);
    l->next = l->last;
    l->last = l->now;
    l->now = next;
}

/* The recurrence is a Gauss quadrature of the density of eigenvalues (Golub and Meurant 2010), so
 * its weights show where to cut to leave well more than the wanted number above. */
void choose_filter(Operator *op)
{
    const Problem *problem = op->problem;
    double node[SURVEY_STEPS], beside[SURVEY_STEPS], z[SURVEY_STEPS][SURVEY_STEPS];
    Lanczos l = lanczos_new(op, operator_start(op, 0));
    /* Unshifted, the known vector's place at 0 is inside the spectrum, where errors do not grow. */
    op->shift = 0;
    int steps = 0;
    do {
        step(&l);
        node[steps] = l.alpha;
        beside[steps++] = l.beta;
    } while (steps < SURVEY_STEPS && l.beta > EXHAUSTED);
    wf_release(problem->call, l.block);
    operator_unfilter(op);
    if (LAPACKE_dstev(LAPACK_COL_MAJOR, 'V', steps, node, beside, z[0], SURVEY_STEPS))
        return;
    int cut = steps - 1;
    for (double above = 0; cut > 0 && above < 1.5 * problem->request->count + 8; cut--)
        above += (double)problem->rows * z[cut][0] * z[cut][0];
    if (cut < steps / 2 || steps < SURVEY_STEPS)
        return;
    double low = node[0] - 0.01 * (node[cut] - node[0]);
    op->scale = 2 / (node[cut] - low);
    op->shift = -1 - op->scale * low;
    op->degree =
        (int)fmin(GROWTH / acosh(op->scale * node[steps - 1] + op->shift), HIGHEST_DEGREE) | 1;
}

/* The Lanczos polynomials p, taken at the bound, are a Sturm sequence: one turns negative as soon
 * as a Ritz value passes it. Until then an eigenvector above the bound makes up at most 1 / p of
 * the start, where chance would give it 1 / sqrt(rows). */
bool has_value_above(const Operator *op, double bound, const double *start)
{
    Lanczos l = lanczos_new(op, start);
    double p = 1, before = 0, enough = sqrt((double)op->problem->rows) / MISS_CHANCE;
    for (int steps = 0; p > 0 && p < enough && steps < MOST_PROBES; steps++) {
        double carried = l.beta * before;
        step(&l);
        before = p;
        p = ((bound - l.alpha) * p - carried) / l.beta;
    }
    wf_release(op->problem->call, l.block);
    return p < enough;
}
