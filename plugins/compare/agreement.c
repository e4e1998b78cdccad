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

void measure_agreement(WfCall *call, Comparison *c, size_t n)
{
    size_t a_count = c->a.level->count, b_count = c->b.level->count;
    c->a.size = WF_NEW(call, double, a_count + 1);
    c->b.size = WF_NEW(call, double, b_count + 1);
    double *cell = WF_NEW(call, double, n), together = 0;
    for (size_t i = 0; i < n; i++) {
        c->a.size[class_of(c->a, i)]++;
        c->b.size[class_of(c->b, i)]++;
        cell[i] = (double)(class_of(c->a, i) * (b_count + 1) + class_of(c->b, i));
    }
    const uint32_t *order = wf_order(call, cell, n);
    c->overlaps = WF_NEW(call, Overlap, n);
    for (size_t p = 0; p < n; p++) {
        if (p == 0 || cell[order[p]] != cell[order[p - 1]])
            c->overlaps[c->count++] = (Overlap){class_of(c->a, order[p]), class_of(c->b, order[p])};
        together += c->overlaps[c->count - 1].areas++;
    }
    double in_a = pairs_within(c->a.size, a_count + 1), in_b = pairs_within(c->b.size, b_count + 1);
    double expected = in_a * in_b / pairs_within(&(double){(double)n}, 1);
    c->rand = together == in_a && together == in_b
                  ? 1
                  : (together - expected) / ((in_a + in_b) / 2 - expected);
    c->partner = match_classes(call, c->overlaps, c->count, a_count, b_count);
    for (size_t i = 0; i < n; i++)
        c->moved += has_moved(c, i);
}
