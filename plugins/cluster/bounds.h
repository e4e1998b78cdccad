/* What lets a pass of k-means skip most areas. Each area keeps an upper bound on the distance to
 * its own centre and, for each group of centres, a lower bound on the distance to the others (Ding
 * and others 2015). Bounds are in grid units, and are stored net of how far the centres had
 * travelled, so that they age without being touched.
 *
 * For Hartigan's rule, each distance is scaled for the size of its class. */
#pragma once

#include "tally.h"

enum { BLOCK = 1024 }; /* areas that are searched together */

typedef struct {
    double travel;
    uint16_t whole; /* rounded down, and wrapped */
} Age;

typedef struct {
    size_t groups, group_size;

    /* By class. */
    double *surveyed; /* the centres when the bounds were last aged */
    bool *moved;      /* since then */
    double *travel;
    float *most_travel, *least_travel; /* the same, rounded up and down */
    float *leave, *join; /* bounds on the factors of distance from one's own class, and to others */
    Word *rows, *panels; /* the centres, on the grid */

    Age *ages;       /* by group */
    float *upper;    /* by area */
    uint16_t *lower; /* by block, group and area; see bound_of */
} Bounds;

Bounds bounds_new(const void *owner, const Problem *p);

/* Ages the bounds by how far the centres have gone. */
void bounds_survey(Bounds *b, const Tally *t);

/* Starts again from these centres, knowing nothing. */
void bounds_reset(Bounds *b, const Tally *t);

/* For an area that is leaving its class. */
void bounds_forget(Bounds *b, size_t row, size_t class);

/* Lower bounds are most of the memory that a pass reads, so they are whole grid units, added to
 * the group's age in 16 bits that wrap. A pass renews every bound that has aged below zero, and no
 * pass ages one by more than 15 bits, so the difference is never ambiguous. */
static inline int16_t bound_of(uint16_t stored, uint16_t age)
{
    return (int16_t)(uint16_t)(stored - age);
}

/* Rounds down, and takes one more off for the fraction of the age. */
static inline uint16_t to_store(float bound, uint16_t age)
{
    float held = bound < 0 ? 0 : bound < INT16_MAX ? bound : INT16_MAX;
    return (uint16_t)((int32_t)held - 1 + age);
}

static inline uint16_t *lower_bound(const Bounds *b, size_t row, size_t group)
{
    return b->lower + (row / BLOCK * b->groups + group) * BLOCK + row % BLOCK;
}
