#include "bounds.h"

#include <string.h>

enum { MOST_GROUPS = 128 };

static constexpr double ROUNDING = 1e-6; /* covers that of a stored upper bound */

Bounds bounds_new(const void *owner, const Problem *p)
{
    size_t n = p->data->rows, k = p->k;
    size_t group_size = wf_chunks(k, (size_t)PANEL * MOST_GROUPS) * PANEL;
    size_t groups = wf_chunks(k, group_size);
    return (Bounds){.groups = groups,
                    .group_size = group_size,
                    .surveyed = WF_NEW(owner, double, k * p->data->width),
                    .moved = WF_NEW(owner, bool, k),
                    .travel = WF_NEW(owner, double, k),
                    .most_travel = WF_NEW(owner, float, k + PANEL),
                    .least_travel = WF_NEW(owner, float, k),
                    .leave = WF_NEW(owner, float, k + PANEL),
                    .join = WF_NEW(owner, float, k),
                    .rows = WF_NEW(owner, Word, k * p->grid->stride),
                    .panels = panels_new(owner, p->grid, k),
                    .ages = WF_NEW(owner, Age, groups),
                    .upper = WF_NEW(owner, float, n),
                    .lower = WF_NEW(owner, uint16_t, wf_chunks(n, BLOCK) * groups * BLOCK)};
}

void bounds_survey(Bounds *b, const Tally *t)
{
    const Grid *grid = t->p.grid;
    size_t width = grid->width;
    double farthest = 0;
    for (size_t c = 0; c < t->p.k; c++) {
        double *centre = t->centres + c * width, *before = b->surveyed + c * width;
        double step = sqrt(wf_squared_distance(centre, before, width)) * grid->scale;
        memcpy(before, centre, width * sizeof *centre);
        grid_round(grid, centre, b->rows + c * grid->stride);
        panels_put(grid, b->panels, c, b->rows + c * grid->stride);

        double mass = t->mass[c], most = t->hartigan ? t->p.heaviest : 0;
        float join = (float)sqrt(mass / (mass + most));
        double shrinkage = join < b->join[c] ? 1 - (double)join / b->join[c] : 0;
        b->join[c] = join;
        b->leave[c] = mass > most ? (float)sqrt(mass / (mass - most)) : INFINITY;
        if (t->hartigan && t->members[c] == 1)
            b->leave[c] = 1; /* it cannot leave, so any factor will do */
        b->moved[c] = step > 0;
        b->travel[c] += step;
        b->most_travel[c] = (float)(b->travel[c] * (1 + ROUNDING));
        b->least_travel[c] = (float)(b->travel[c] * (1 - ROUNDING));
        farthest = fmax(farthest, step + shrinkage * 2 * GRID_RADIUS);
        if ((c + 1) % b->group_size == 0 || c + 1 == t->p.k) {
            Age *age = &b->ages[c / b->group_size];
            age->travel += fmin(farthest, INT16_MAX - 1);
            age->whole = (uint16_t)(uint64_t)age->travel;
            farthest = 0;
        }
    }
}

void bounds_reset(Bounds *b, const Tally *t)
{
    size_t n = t->p.data->rows;
    bounds_survey(b, t);
    for (size_t c = 0; c < t->p.k; c++) {
        b->travel[c] = b->most_travel[c] = b->least_travel[c] = 0;
        b->moved[c] = true;
    }
    memset(b->ages, 0, b->groups * sizeof(Age));
    for (size_t i = 0; i < n; i++)
        b->upper[i] = INFINITY;
    memset(b->lower, 0, wf_chunks(n, BLOCK) * b->groups * BLOCK * sizeof(uint16_t));
}

void bounds_forget(Bounds *b, size_t row, size_t class)
{
    size_t group = class / b->group_size;
    b->upper[row] = INFINITY;
    *lower_bound(b, row, group) = to_store(0, b->ages[group].whole);
}
