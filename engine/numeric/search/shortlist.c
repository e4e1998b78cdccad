#include "numeric/search/shortlist.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <wardflow/maths.h>

enum { LANES = 8, FEW = 4, FETCHED = 16 };

typedef struct {
    double rank, squared;
    uint32_t row;
} Measured;

typedef struct Scratch {
    int32_t *bits;
    uint32_t *bucket;
    Measured *sorted;
} Scratch;

Shortlists *wf_shortlists_new(WfCall *call, const Outline *outline, const double *scale,
                              const uint32_t *row, size_t positions, _Atomic float *reach, size_t k)
{
    Shortlists *lists = WF_NEW(call, Shortlists, 1);
    size_t batch = wf_max(1, k / 4), room = k + 2 * batch + 8;
    *lists = (Shortlists){outline,
                          scale,
                          row,
                          k,
                          batch,
                          room,
                          reach,
                          WF_NEW(lists, struct Shortlist, positions),
                          WF_NEW(lists, Candidate, positions * room),
                          WF_NEW(lists, Scratch, wf_threads())};
    for (int t = 0; t < wf_threads(); t++)
        lists->scratch[t] =
            (Scratch){WF_NEW(lists, int32_t, room + LANES), WF_NEW(lists, uint32_t, room + 2),
                      WF_NEW(lists, Measured, room)};
    for (size_t p = 0; p < positions; p++) {
        atomic_init(&lists->lists[p].bar, WF_NO_ROW);
        lists->lists[p].due = (uint32_t)k;
    }
    return lists;
}

/* The k-th smallest upper bound, found among their bits, which sort as they do. Each pass guesses
 * where it lies, and either drops some or halves the range. */
WF_VECTORISED static float kth_high(const Candidate *candidates, size_t count, size_t k,
                                    int32_t *restrict bits)
{
    size_t groups = wf_chunks(count, LANES);
    int32_t low = INT32_MAX, high = 0;
    for (size_t l = 0; l < LANES; l++)
        bits[(groups - 1) * LANES + l] = INT32_MAX;
    for (size_t c = 0; c < count; c++) {
        memcpy(&bits[c], &candidates[c].high, sizeof *bits);
        low = bits[c] < low ? bits[c] : low;
        high = bits[c] > high ? bits[c] : high;
    }
    for (size_t left = count; left > k && low < high;) {
        size_t excess = left - k, range = (size_t)(high - low);
        int32_t guess =
            high - 1 - (int32_t)(excess > FEW ? wf_min(range * excess / left, range / 2) : 0);
        int32_t within = 0, top = 0;
        for (size_t c = 0; c < groups * LANES; c++) {
            int32_t under = -(bits[c] <= guess);
            within -= under;
            top = (bits[c] & under) > top ? bits[c] & under : top;
        }
        if ((size_t)within < k) {
            low = guess + 1;
        } else {
            high = top;
            left = (size_t)within;
        }
    }
    float value = 0;
    memcpy(&value, &high, sizeof value);
    return value;
}

/* Drops the candidates that k others surely beat, and returns the reach. */
static float tighten(const Shortlists *lists, size_t position, int thread)
{
    Candidate *candidates = lists->candidates + position * lists->room;
    size_t count = lists->lists[position].count, kept = 0;
    float reach = kth_high(candidates, count, lists->k, lists->scratch[thread].bits);
    for (size_t c = 0; c < count; c++) {
        Candidate candidate = candidates[c];
        candidates[kept] = candidate;
        kept += candidate.low <= reach;
    }
    lists->lists[position].count = (uint32_t)kept;
    return reach;
}

/* Puts the candidates' rows nearly in order, by dealing them into as many buckets. */
static void deal(const Candidate *candidates, size_t count, const Scratch *scratch)
{
    float least = UNLIMITED, most = 0;
    for (size_t c = 0; c < count; c++) {
        least = candidates[c].high < least ? candidates[c].high : least;
        most = candidates[c].high > most ? candidates[c].high : most;
    }
    double stretch = most > least ? (double)count / (most - least) : 0;
    memset(scratch->bucket, 0, (count + 2) * sizeof *scratch->bucket);
    for (size_t c = 0; c < count; c++) {
        scratch->bits[c] = (int32_t)((candidates[c].high - least) * stretch);
        scratch->bucket[scratch->bits[c] + 1]++;
    }
    for (size_t b = 1; b <= count; b++)
        scratch->bucket[b] += scratch->bucket[b - 1];
    for (size_t c = 0; c < count; c++)
        scratch->sorted[scratch->bucket[scratch->bits[c]]++].row = candidates[c].row;
}

static bool nearer(const Measured *a, const Measured *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->squared != b->squared ? a->squared < b->squared : a->row < b->row;
}

/* The candidates in their true order. */
static const Measured *measure(const Shortlists *lists, size_t position, int thread)
{
    const Outline *outline = lists->outline;
    Measured *sorted = lists->scratch[thread].sorted;
    size_t count = lists->lists[position].count;
    uint32_t row = lists->row[position];
    deal(lists->candidates + position * lists->room, count, &lists->scratch[thread]);
    for (size_t c = 0; c < count; c++) {
        uint32_t other = sorted[c].row;
        double squared = wf_squared_distance(
            outline_source(outline, row), outline_source(outline, other), outline->queries->width);
        Measured next = {lists->scale ? squared / (lists->scale[row] * lists->scale[other])
                                      : squared,
                         squared, other};
        size_t at = c;
        for (; at > 0 && nearer(&next, &sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    return sorted;
}

/* When too many candidates are too close to call, exact distances cut them back to k. */
static float settle(const Shortlists *lists, size_t position, int thread)
{
    const Measured *sorted = measure(lists, position, thread);
    Candidate *candidates = lists->candidates + position * lists->room;
    for (size_t c = 0; c < lists->k; c++) {
        double distance = fmin(sqrt(sorted[c].rank) * lists->outline->unit, UNLIMITED);
        candidates[c] = (Candidate){(float)(distance * (1 - 1e-6)),
                                    reach_of(lists->outline, sorted[c].rank), sorted[c].row};
    }
    lists->lists[position].count = (uint32_t)lists->k;
    if (sorted[lists->k - 1].squared == 0)
        lists->lists[position].bar = candidates[lists->k - 1].row;
    return candidates[lists->k - 1].high;
}

float wf_shortlist_offer(const Shortlists *lists, size_t position, uint32_t row, float low,
                         float high, int thread)
{
    struct Shortlist *list = &lists->lists[position];
    Candidate *candidates = lists->candidates + position * lists->room;
    fetch(candidates, wf_min(lists->k + lists->batch, FETCHED) * sizeof *candidates);
    if (row > list->bar)
        return lists->reach[position];
    while (atomic_flag_test_and_set_explicit(&list->busy, memory_order_acquire))
        sched_yield();
    candidates[list->count++] = (Candidate){low, high, row};
    if (list->count == list->due) {
        float reach = tighten(lists, position, thread);
        if (list->count + lists->batch > lists->room)
            reach = settle(lists, position, thread);
        list->due = (uint32_t)(list->count + lists->batch);
        atomic_store_explicit(&lists->reach[position], reach, memory_order_relaxed);
    }
    atomic_flag_clear_explicit(&list->busy, memory_order_release);
    return atomic_load_explicit(&lists->reach[position], memory_order_relaxed);
}

void wf_shortlist_finish(const Shortlists *lists, size_t position, int thread, WfNeighbours *found)
{
    const Outline *outline = lists->outline;
    tighten(lists, position, thread);
    const Measured *sorted = measure(lists, position, thread);
    size_t first = lists->row[position] * lists->k;
    uint32_t offset = outline->reference ? (uint32_t)outline->queries->rows : 0;
    for (size_t c = 0; c < lists->k; c++) {
        found->index[first + c] = sorted[c].row - offset;
        found->distance[first + c] = sorted[c].squared;
    }
}
