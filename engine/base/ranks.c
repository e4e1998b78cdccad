/* Order statistics. */
#include <float.h>
#include <math.h>
#include <wardflow/maths.h>

double *wf_sorted(const void *owner, const double *x, size_t count)
{
    double *sorted = WF_NEW(owner, double, count);
    const uint32_t *order = wf_order(sorted, x, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = x[order[i]];
    wf_release(sorted, order);
    return sorted;
}

double *wf_ranks(const void *owner, const double *x, size_t count)
{
    double *ranks = WF_NEW(owner, double, count);
    const uint32_t *order = wf_order(ranks, x, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && x[order[end]] == x[order[first]];)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[order[i]] = (double)(first + 1 + end) / 2;
    }
    wf_release(ranks, order);
    return ranks;
}

/* The k-th smallest, counting from 1, with the ends repeated beyond. */
static double smallest(const double *sorted, size_t count, double k)
{
    return sorted[(size_t)fmin(fmax(k, 1), (double)count) - 1];
}

double wf_quantile(const double *sorted, size_t count, double p, int type)
{
    const double offset[] = {0, 0, -0.5, 0, 0.5, p, 1 - p, (p + 1) / 3, p / 4 + 0.375};
    double position = (double)count * p + offset[type - 1];
    /* 0.1 x 30 means 3, though it is not quite that in binary. */
    if (fabs(position - round(position)) <= 4 * DBL_EPSILON * position)
        position = round(position);
    double k = floor(position), share = position - k;
    if (type <= 3)
        share = share > 0 ? 1 : type == 2 ? 0.5 : type == 3 && fmod(k, 2) != 0;
    double below = smallest(sorted, count, k), above = smallest(sorted, count, k + 1);
    return share == 1 ? above : below + share * (above - below);
}
