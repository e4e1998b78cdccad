#include "tally.h"

#include <string.h>

Tally tally_new(const void *owner, const Problem *p)
{
    size_t cells = p->k * p->data->width;
    return (Tally){.p = *p,
                   .members = WF_NEW(owner, size_t, p->k),
                   .mass = WF_NEW(owner, double, p->k),
                   .sums = WF_NEW(owner, double, cells),
                   .centres = WF_NEW(owner, double, cells)};
}

WF_VECTORISED static void count_in(Tally *t, size_t row, size_t class, int sign)
{
    size_t width = t->p.data->width;
    const double *x = wf_row(t->p.data, row), weight = sign * t->p.weight[row];
    double *sum = t->sums + class * width;
    for (size_t j = 0; j < width; j++)
        sum[j] += weight * x[j];
    t->mass[class] += weight;
    t->members[class] += (size_t)sign;
    if (t->members[class] == 0) {
        t->mass[class] = 0;
        memset(sum, 0, width * sizeof *sum);
    }
}

WF_VECTORISED static void recentre(Tally *t, size_t class)
{
    size_t width = t->p.data->width;
    double mass = t->mass[class];
    for (size_t j = class * width; mass > 0 && j < (class + 1) * width; j++)
        t->centres[j] = t->sums[j] / mass;
}

/* Apart, because the compiler exports a vectorised function that is not static. */
void tally_recentre(Tally *t, size_t class)
{
    recentre(t, class);
}

void tally_count(Tally *t)
{
    size_t n = t->p.data->rows, k = t->p.k;
    memset(t->sums, 0, k * t->p.data->width * sizeof(double));
    for (size_t c = 0; c < k; c++)
        t->mass[c] = (double)(t->members[c] = 0);
    for (size_t i = 0; i < n; i++) {
        prefetch_row(t->p.data, wf_min(i + AHEAD, n - 1));
        count_in(t, i, t->label[i], 1);
    }
    for (size_t c = 0; c < k; c++)
        recentre(t, c);
}

void tally_move(Tally *t, Move move)
{
    count_in(t, move.row, t->label[move.row], -1);
    count_in(t, move.row, move.to, 1);
    t->label[move.row] = move.to;
}

/* What the centres leave of the total, unless the subtraction would lose digits that matter. */
double tally_sum_of_squares(const Tally *t)
{
    const Grid *grid = t->p.grid;
    double within = t->p.total, size = 0;
    for (size_t c = 0; c < t->p.k; c++) {
        const double *centre = t->centres + c * grid->width;
        within -= t->mass[c] * wf_squared_distance(centre, grid->origin, grid->width);
        for (size_t j = 0; j < grid->width; j++)
            size += t->mass[c] * fabs(centre[j] * (centre[j] - grid->origin[j]));
    }
    if (100 * within > t->p.total + size)
        return within;
    within = 0;
    for (size_t i = 0; i < t->p.data->rows; i++)
        within += t->p.weight[i] * squared_to(t, i, t->label[i]);
    return within;
}
