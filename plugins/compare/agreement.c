#include "agreement.h"

static uint32_t class_of(Side side, size_t row)
{
    return (uint32_t)wf_min(side.level->of[row], side.level->count);
}

static double pairs_within(const double *size, size_t count)
{
    double pairs = 0;
    for (size_t c = 0; c < count; c++)
        pairs += size[c] * (size[c] - 1) / 2;
    return pairs;
}

/* Where each class begins, when areas are put in order of class. */
static uint32_t *first_places(WfCall *call, Side side)
{
    uint32_t *first = WF_NEW(call, uint32_t, side.level->count + 2);
    for (size_t c = 0; c <= side.level->count; c++)
        first[c + 1] = first[c] + (uint32_t)side.size[c];
    return first;
}

/* Sorts the areas by b and then by a, by counting, and counts each run. */
static void list_overlaps(WfCall *call, Comparison *c, size_t n)
{
    uint32_t *a_of = WF_NEW(call, uint32_t, n), *next = first_places(call, c->b);
    for (size_t i = 0; i < n; i++)
        a_of[next[class_of(c->b, i)]++] = class_of(c->a, i);
    const uint32_t *end = next;
    uint32_t *b_of = WF_NEW(call, uint32_t, n);
    next = first_places(call, c->a);
    for (uint32_t b = 0, p = 0; b <= c->b.level->count; b++)
        for (; p < end[b]; p++)
            b_of[next[a_of[p]]++] = b;
    c->overlaps =
        WF_NEW(call, Overlap, wf_min(n, (c->a.level->count + 1) * (c->b.level->count + 1)));
    for (uint32_t a = 0, p = 0; a <= c->a.level->count; a++)
        for (uint32_t first = p; p < next[a]; p++) {
            if (p == first || b_of[p] != b_of[p - 1])
                c->overlaps[c->count++] = (Overlap){a, b_of[p]};
            c->overlaps[c->count - 1].areas++;
        }
}

void measure_agreement(WfCall *call, Comparison *c, size_t n)
{
    size_t a_count = c->a.level->count, b_count = c->b.level->count;
    c->a.size = WF_NEW(call, double, a_count + 1);
    c->b.size = WF_NEW(call, double, b_count + 1);
    for (size_t i = 0; i < n; i++) {
        c->a.size[class_of(c->a, i)]++;
        c->b.size[class_of(c->b, i)]++;
    }
    list_overlaps(call, c, n);
    double together = 0;
    for (size_t o = 0; o < c->count; o++)
        together += pairs_within(&c->overlaps[o].areas, 1);
    double in_a = pairs_within(c->a.size, a_count + 1), in_b = pairs_within(c->b.size, b_count + 1);
    double expected = in_a * in_b / pairs_within(&(double){(double)n}, 1);
    c->rand = together == in_a && together == in_b
                  ? 1
                  : (together - expected) / ((in_a + in_b) / 2 - expected);
    c->partner = match_classes(call, c->overlaps, c->count, a_count, b_count);
    for (size_t i = 0; i < n; i++)
        c->moved += has_moved(c, i);
}
