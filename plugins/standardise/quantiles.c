/* A quicksort that descends only to where the wanted quantiles lie. */
#include <string.h>

#include "robust.h"

enum { FEW = 64, DEEPEST = 100, REACH = 3 };

typedef struct {
    WfCall *call;
    double *x;
    size_t count;
    WfNumbers shares;
} Job;

/* By every definition, a quantile is made of the numbers within REACH of this position. */
static bool is_wanted(const Job *job, size_t begin, size_t end)
{
    for (size_t s = 0; s < job->shares.count; s++) {
        size_t at = (size_t)(job->shares.item[s] * (double)job->count);
        if (at + REACH >= begin && at < end + REACH)
            return true;
    }
    return false;
}

/* Moves the numbers below the pivot to the front, with no branch to mispredict. */
static size_t partition(double *x, size_t count, double pivot)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double moved = x[i];
        x[i] = x[below];
        x[below] = moved;
        below += moved < pivot;
    }
    return below;
}

static void sort_wanted(const Job *job, size_t begin, size_t end, int depth)
{
    double *x = job->x + begin;
    size_t count = end - begin;
    if (count < 2 || !is_wanted(job, begin, end))
        return;
    if (count <= FEW || depth == DEEPEST) {
        const double *sorted = wf_sorted(job->call, x, count);
        memcpy(x, sorted, count * sizeof *x);
        wf_release(job->call, sorted);
        return;
    }
    double a = x[count / 4], b = x[count / 2], c = x[count - count / 4];
    double pivot = fmax(fmin(a, b), fmin(fmax(a, b), c));
    size_t below = partition(x, count, pivot);
    sort_wanted(job, begin, begin + below, depth + 1);
    /* If the pivot is the least, its ties are set aside. */
    below = below ? below : partition(x, count, nextafter(pivot, INFINITY));
    sort_wanted(job, begin + below, end, depth + 1);
}

void sort_around(WfCall *call, double *x, size_t count, WfNumbers shares)
{
    sort_wanted(&(Job){call, x, count, shares}, 0, count, 0);
}

double *sorted_around(const WfSample *column, WfNumbers shares)
{
    double *copy = WF_NEW(column->call, double, column->count);
    memcpy(copy, column->x, column->count * sizeof *copy);
    sort_around(column->call, copy, column->count, shares);
    return copy;
}
