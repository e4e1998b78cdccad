/* The Hungarian method by shortest augmenting paths, on the overlaps alone. Column b_count + a is
 * a's way of staying single. */
#include "matching.h"

typedef struct {
    double price, distance;
    uint32_t owner, via;
    bool seen;
} Column;

typedef struct {
    const Overlap *overlaps;
    size_t b_count, *first;
    Column *columns;
    uint32_t *partner, *reached;
    double *held; /* the overlap of each a with its partner */
    double *offered;
    size_t settled, count; /* of the columns reached */
} Matcher;

static void reach(Matcher *m, uint32_t a, size_t b, double areas, double base)
{
    Column *column = &m->columns[b];
    double distance = base - areas + column->price;
    if (column->seen && distance >= column->distance)
        return;
    if (!column->seen)
        m->reached[m->count++] = (uint32_t)b;
    *column = (Column){column->price, distance, column->owner, a, true};
    m->offered[b] = areas;
}

static uint32_t settle_nearest(Matcher *m)
{
    size_t best = m->settled;
    for (size_t r = best + 1; r < m->count; r++) {
        const Column *next = &m->columns[m->reached[r]], *least = &m->columns[m->reached[best]];
        if (next->distance < least->distance ||
            (next->distance == least->distance && next->owner > least->owner &&
             next->owner == WF_NO_CLASS))
            best = r;
    }
    uint32_t b = m->reached[best];
    m->reached[best] = m->reached[m->settled];
    return m->reached[m->settled++] = b;
}

static void place(Matcher *m, uint32_t newcomer)
{
    m->settled = m->count = 0;
    uint32_t b = 0;
    double base = 0;
    for (uint32_t a = newcomer; a != WF_NO_CLASS;) {
        for (const Overlap *o = m->overlaps + m->first[a]; o < m->overlaps + m->first[a + 1]; o++)
            if (o->b < m->b_count)
                reach(m, a, o->b, o->areas, base);
        reach(m, a, m->b_count + a, 0, base);
        const Column *column = &m->columns[b = settle_nearest(m)];
        if ((a = column->owner) != WF_NO_CLASS)
            base = column->distance + m->held[a] - column->price;
    }
    double longest = m->columns[b].distance;
    for (size_t r = 0; r < m->count; r++) {
        Column *column = &m->columns[m->reached[r]];
        column->price += r < m->settled ? longest - column->distance : 0;
        column->seen = false;
    }
    while (b != WF_NO_CLASS) {
        uint32_t a = m->columns[b].owner = m->columns[b].via, given_up = m->partner[a];
        m->partner[a] = b;
        m->held[a] = m->offered[b];
        b = given_up;
    }
}

const uint32_t *match_classes(WfCall *call, const Overlap *overlaps, size_t count, size_t a_count,
                              size_t b_count)
{
    size_t columns = a_count + b_count;
    Matcher m = {.overlaps = overlaps,
                 .b_count = b_count,
                 .first = WF_NEW(call, size_t, a_count + 1),
                 .columns = WF_NEW(call, Column, columns),
                 .partner = WF_NEW(call, uint32_t, a_count),
                 .reached = WF_NEW(call, uint32_t, columns),
                 .held = WF_NEW(call, double, a_count),
                 .offered = WF_NEW(call, double, columns)};
    for (size_t b = 0; b < columns; b++)
        m.columns[b].owner = WF_NO_CLASS;
    for (size_t a = 0, o = 0; a < a_count; a++) {
        while (o < count && overlaps[o].a == a)
            o++;
        m.first[a + 1] = o;
        m.partner[a] = WF_NO_CLASS;
    }
    for (uint32_t a = 0; a < a_count; a++)
        place(&m, a);
    for (size_t a = 0; a < a_count; a++)
        m.partner[a] = m.partner[a] < b_count ? m.partner[a] : WF_NO_CLASS;
    return m.partner;
}
