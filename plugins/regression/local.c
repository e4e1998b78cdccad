#include "local.h"

/* So that the last neighbour is inside the radius, as in GWR4 and mgwr. */
static constexpr double STRETCH = 1.0000001;

Nearby *start_areas(const Local *local, WfRange areas)
{
    local->nearby[areas.thread].last = NULL;
    return &local->nearby[areas.thread];
}

double squared_radius(const Local *local, const Nearby *nearby, double bandwidth)
{
    return local->fixed ? bandwidth * bandwidth
                        : nearby->item[(size_t)bandwidth - 1].squared * (STRETCH * STRETCH);
}

void find_nearby(const Local *local, Nearby *nearby, size_t position, double bandwidth)
{
    if (!local->fixed)
        nearby_nearest(nearby, position, (size_t)bandwidth);
    if (local->fixed || local->kernel == GAUSSIAN)
        nearby_within(nearby, position,
                      kernel_reach(local) * sqrt(squared_radius(local, nearby, bandwidth)));
}

size_t weigh(const Local *local, const Nearby *nearby, double bandwidth, double *weight)
{
    double radius2 = squared_radius(local, nearby, bandwidth);
    double limit = radius2 * kernel_reach(local) * kernel_reach(local);
    size_t count = 0;
    for (; count < nearby->count && nearby->item[count].squared < limit; count++) {
        double u = nearby->item[count].squared / radius2;
        weight[count] = local->kernel == GAUSSIAN ? exp(-u / 2) : (1 - u) * (1 - u);
    }
    return count;
}

WF_VECTORISED void sum_products(const Local *local, const Nearby *nearby, const double *weight,
                                size_t count, double *sum)
{
    for (size_t first = 0; first < local->width; first += BLOCK) {
        WfQuad block[QUADS] = {0};
        for (size_t j = 0; j < count; j++) {
            const double *product =
                local->products + nearby->item[j].position * local->width + first;
            for (size_t q = 0; q < QUADS; q++)
                block[q] += weight[j] * ((const WfQuad *)product)[q];
        }
        for (size_t q = 0; q < QUADS; q++)
            ((WfQuad *)(sum + first))[q] = block[q];
    }
}

size_t cholesky(size_t p, double *sum, double tolerance)
{
    double total_weight = sum[0];
    for (size_t i = 0; i < p; i++) {
        double *row = sum + triangle(i), pivot = row[i];
        forward_solve(i, sum, row);
        for (size_t k = 0; k < i; k++)
            pivot -= row[k] * row[k];
        if (!(pivot > tolerance * row[i] && pivot > 1e-20 * total_weight))
            return i;
        row[i] = 1 / sqrt(pivot);
    }
    return p;
}

void forward_solve(size_t p, const double *lower, double *v)
{
    for (size_t i = 0; i < p; lower += ++i) {
        double rest = v[i];
        for (size_t k = 0; k < i; k++)
            rest -= lower[k] * v[k];
        v[i] = rest * lower[i];
    }
}
