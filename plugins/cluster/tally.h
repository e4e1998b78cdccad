/* The classes of a k-means run as they stand: who is in each, and where its centre is. */
#pragma once

#include "problem.h"

typedef struct {
    uint32_t row, to;
} Move;

typedef struct {
    Problem p;
    bool hartigan;   /* whether a cost allows for how the centres would shift */
    uint32_t *label; /* by area; the rest are by class */
    size_t *members;
    double *mass, *sums, *centres;
} Tally;

Tally tally_new(const void *owner, const Problem *p);

/* Counts every area afresh, and places the centres. */
void tally_count(Tally *t);

/* Leaves the centres where they were, until tally_recentre. */
void tally_move(Tally *t, Move move);
void tally_recentre(Tally *t, size_t class);

double tally_sum_of_squares(const Tally *t);

static inline double squared_to(const Tally *t, size_t row, size_t class)
{
    size_t width = t->p.data->width;
    return wf_squared_distance(wf_row(t->p.data, row), t->centres + class * width, width);
}

/* Times the area's squared distance from a class, this is the cost of being in it. */
static inline double cost_factor(const Tally *t, size_t row, size_t class)
{
    const double least_gain = 1e-12; /* so that rounding cannot send an area to and fro */
    if (!t->hartigan)
        return 1;
    double mass = t->mass[class], weight = t->p.weight[row];
    if (class != t->label[row])
        return mass / (mass + weight);
    return t->members[class] > 1 && mass > weight ? (1 - least_gain) * mass / (mass - weight) : 0;
}
