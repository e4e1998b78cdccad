/* How far two columns of classes agree. */
#pragma once

#include "matching.h"

/* One column of classes. Areas without a class are in one more, which has no code. */
typedef struct {
    const WfLevel *level;
    double *size;
} Side;

typedef struct {
    const char *name;
    Side a, b;
    Overlap *overlaps;
    size_t count;
    const uint32_t *partner;
    double rand, moved;
} Comparison;

/* Fills in all but the name and the two levels, which have n areas each. */
void measure_agreement(WfCall *call, Comparison *c, size_t n);

static inline bool has_moved(const Comparison *c, size_t row)
{
    uint32_t a = c->a.level->of[row], b = c->b.level->of[row];
    return a == WF_NO_CLASS || b == WF_NO_CLASS ? a != b : c->partner[a] != b;
}
