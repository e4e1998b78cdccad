#include "lanczos.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum { SURVEY_STEPS = 30, HIGHEST_DEGREE = 99, MOST_PROBES = 100000 };
static constexpr double GROWTH = 3; /* the log of the filter's value at the top */
static constexpr double MISS_CHANCE = 1e-4;
static constexpr double EXHAUSTED = 1e-9;
static constexpr double JUST_BELOW = 1e-5;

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

/* Makes the operator a polynomial that damps all but the top of the spectrum. One product with it
 * then does the work of many, which spares ARPACK most of its own dense arithmetic.
 *
 * The recurrence is a Gauss quadrature of the density of eigenvalues (Golub and Meurant 2010), so
 * its weights show where to cut to leave well more than the wanted number above. */
static void choose_filter(Operator *op)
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

/* A yes is certain. A no is wrong with a chance of about 1 in 10,000 if there is such a value.
 *
 * The Lanczos polynomials p, taken at the bound, are a Sturm sequence: one turns negative as soon
 * as a Ritz value passes it. Until then an eigenvector above the bound makes up at most 1 / p of
 * the start, where chance would give it 1 / sqrt(rows). */
static bool has_value_above(const Operator *op, double bound, const double *start)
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

/* One Krylov space holds one vector of each eigenvalue, so ARPACK can miss the copies of a repeated
 * one. They are looked for from fresh starts, among what is orthogonal to all found so far. The
 * search reaches just below the last value until that is known to be repeated too. */
static bool lock_missed(Operator *op, Locker *lock, size_t count, double *values)
{
    while (op->locked < op->problem->rows) {
        size_t found = op->locked - 1;
        double last = locked_value(op, values, count), below = last * (1 - JUST_BELOW);
        bool tied = found > count && locked_value(op, values, count + 1) > below;
        double bound = tied ? last * (1 + SAME_VALUE) : below;
        double *start = operator_start(op, op->locked);
        if (!has_value_above(op, bound, start))
            break;
        if (!lock(op, 1, start, values + found))
            return false;
        if (values[found] <= bound)
            break;
    }
    return true;
}

bool lock_filtered(Operator *op, Locker *lock)
{
    size_t count = (size_t)op->problem->request->count;
    double *values = WF_NEW(op->problem->call, double, 2 * op->problem->rows);
    choose_filter(op);
    if (!lock(op, count, operator_start(op, 1), values))
        return false;
    if (locked_value(op, values, count) <= 1) { /* the filter cut into what is wanted */
        operator_unfilter(op);
        op->locked = 1;
        if (!lock(op, count, operator_start(op, 1), values))
            return false;
    }
    return lock_missed(op, lock, count, values);
}
