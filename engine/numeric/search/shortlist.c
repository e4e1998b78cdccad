#include "numeric/search/shortlist.h"

#include <math.h>
#include <sched.h>
#include <string.h>

/* Finite, so that a tile's arithmetic never meets infinity. */
static const float UNLIMITED = 1e18F;

typedef struct Measured {
    double rank, squared;
    Candidate candidate;
} Measured;

Shortlists *wf_shortlists_new(WfCall *call, const Outline *outline, const double *scale,
                              const uint32_t *row, size_t positions, size_t all, size_t k)
{
    Shortlists *lists = WF_NEW(call, Shortlists, 1);
    size_t room = k + k / 4 + 8;
    *lists = (Shortlists){outline,
                          scale,
                          row,
                          k,
                          room,
                          wf_alloc(lists, all, sizeof *lists->reach),
                          WF_NEW(lists, struct Shortlist, positions),
                          WF_NEW(lists, Candidate, positions * room),
                          WF_NEW(lists, Measured, (size_t)wf_threads() * room)};
    for (size_t p = 0; p < positions; p++) {
        atomic_init(&lists->reach[p], row[p] == WF_NO_ROW ? 0 : UNLIMITED);
        atomic_init(&lists->lists[p].bar, WF_NO_ROW);
    }
    return lists;
}

static bool nearer(const Measured *a, const Measured *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->squared != b->squared ? a->squared < b->squared : a->candidate.row < b->candidate.row;
}

/* The candidates within reach, in their true order. */
static const Measured *measure(const Shortlists *lists, size_t position, int thread)
{
    const Outline *outline = lists->outline;
    const Candidate *candidates = lists->candidates + position * lists->room;
    Measured *sorted = lists->scratch + (size_t)thread * lists->room;
    uint32_t row = lists->row[position];
    for (size_t c = 0, count = 0; c < lists->lists[position].count; c++) {
        if (candidates[c].low > candidates[lists->k - 1].high)
            continue;
        uint32_t other = candidates[c].row;
        double squared = wf_squared_distance(
            outline_source(outline, row), outline_source(outline, other), outline->queries->width);
        Measured next = {lists->scale ? squared / (lists->scale[row] * lists->scale[other])
                                      : squared,
                         squared, candidates[c]};
        size_t at = count++;
        for (; at > 0 && nearer(&next, &sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    return sorted;
}

/* When too many candidates are too close to call, exact distances cut them back to k. */
static void settle(const Shortlists *lists, size_t position, int thread)
{
    const Measured *sorted = measure(lists, position, thread);
    Candidate *candidates = lists->candidates + position * lists->room;
    for (size_t c = 0; c < lists->k; c++) {
        double distance = fmin(sqrt(sorted[c].rank) * lists->outline->unit, UNLIMITED);
        candidates[c] =
            (Candidate){(float)(distance * (1 - 1e-6)), (float)(distance * (1 + 1e-6) + 1e-30),
                        sorted[c].candidate.row};
    }
    lists->lists[position].count = (uint32_t)lists->k;
    if (sorted[lists->k - 1].squared == 0)
        lists->lists[position].bar = candidates[lists->k - 1].row;
}

/* After every candidate whose upper bound is no greater; by halving, without branches. */
static size_t place_of(const Candidate *candidates, size_t count, float high)
{
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += candidates[first + count / 2 - 1].high <= high ? count / 2 : 0;
    return first + (count && candidates[first].high <= high);
}

float wf_shortlist_offer(const Shortlists *lists, size_t position, Candidate candidate, int thread)
{
    struct Shortlist *list = &lists->lists[position];
    Candidate *candidates = lists->candidates + position * lists->room;
    if (candidate.row > list->bar)
        return lists->reach[position];
    while (atomic_flag_test_and_set_explicit(&list->busy, memory_order_acquire))
        sched_yield();
    size_t at = place_of(candidates, list->count, candidate.high);
    memmove(candidates + at + 1, candidates + at, (list->count++ - at) * sizeof candidate);
    candidates[at] = candidate;
    while (list->count > lists->k &&
           candidates[list->count - 1].low > candidates[lists->k - 1].high)
        list->count--;
    if (list->count == lists->room)
        settle(lists, position, thread);
    float reach = list->count < lists->k ? UNLIMITED : candidates[lists->k - 1].high;
    atomic_store_explicit(&lists->reach[position], reach, memory_order_relaxed);
    atomic_flag_clear_explicit(&list->busy, memory_order_release);
    return reach;
}

void wf_shortlist_finish(const Shortlists *lists, size_t position, int thread, WfNeighbours *found)
{
    const Outline *outline = lists->outline;
    const Measured *sorted = measure(lists, position, thread);
    size_t first = lists->row[position] * lists->k;
    uint32_t offset = outline->reference ? (uint32_t)outline->queries->rows : 0;
    for (size_t c = 0; c < lists->k; c++) {
        found->index[first + c] = sorted[c].candidate.row - offset;
        found->distance[first + c] = sorted[c].squared;
    }
}
