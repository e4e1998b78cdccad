/* For each query, the candidates that may yet be among its k nearest. From any thread. */
#pragma once

#include <math.h>
#include <stdatomic.h>
#include <wardflow/neighbours.h>

#include "numeric/search/outline.h"

/* Bounds on a candidate's distance, in the outline's units, over the two rows' weights. */
typedef struct {
    float low, high;
    uint32_t row;
} Candidate;

/* A reach that is finite, so that a tile's arithmetic never meets infinity. */
static constexpr float UNLIMITED = 1e18F;

/* A distance in the outline's units, rounded up. */
static inline float reach_of(const Outline *outline, double squared)
{
    return (float)(fmin(sqrt(squared) * outline->unit, UNLIMITED) * (1 + 1e-6) + 1e-30);
}

typedef struct {
    const Outline *outline;
    const double *scale;
    const uint32_t *row; /* at each position */
    size_t k, batch, room;
    _Atomic float *reach; /* at each position: no candidate beyond it can be among the k */
    struct Shortlist {
        atomic_flag busy;
        uint32_t count, due;  /* it is tightened when it reaches `due` */
        _Atomic uint32_t bar; /* once k duplicates are known, no later row can displace them */
    } *lists;
    Candidate *candidates; /* `room` at each position, in no order */
    struct Scratch *scratch;
} Shortlists;

/* The first `positions` positions are the queries. The lists lower `reach` as they fill. */
Shortlists *wf_shortlists_new(WfCall *call, const Outline *outline, const double *scale,
                              const uint32_t *row, size_t positions, _Atomic float *reach,
                              size_t k);

/* Returns the position's reach afterwards. */
float wf_shortlist_offer(const Shortlists *lists, size_t position, uint32_t row, float low,
                         float high, int thread);

/* Measures what is left, exactly, and writes the row's k nearest. */
void wf_shortlist_finish(const Shortlists *lists, size_t position, int thread, WfNeighbours *found);
