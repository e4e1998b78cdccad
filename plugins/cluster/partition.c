#include "partition.h"

#include <string.h>

#include "moves.h"

enum { MOST_PASSES = 10000, REGROUP_AFTER = 4 };

struct Partition {
    Tally t;
    Bounds bounds;
    Move *moves; /* by block */
    size_t *move_count;
};

Partition *partition_new(const void *owner, const Problem *p)
{
    Partition *s = WF_NEW(owner, Partition, 1);
    *s = (Partition){tally_new(s, p), bounds_new(s, p), WF_NEW(s, Move, p->data->rows),
                     WF_NEW(s, size_t, wf_chunks(p->data->rows, BLOCK))};
    return s;
}

static void search_block(void *context, WfRange block)
{
    Partition *s = context;
    s->move_count[block.chunk] = find_moves(&s->t, &s->bounds, block, s->moves + block.begin);
}

static void move_area(Partition *s, Move move)
{
    bounds_forget(&s->bounds, move.row, s->t.label[move.row]);
    tally_move(&s->t, move);
}

/* Hartigan's moves are made one at a time, each only if it still helps. */
static size_t make_moves(Partition *s)
{
    Tally *t = &s->t;
    size_t made = 0;
    Move *end = s->moves;
    for (size_t block = 0; block < wf_chunks(t->p.data->rows, BLOCK); block++)
        for (size_t m = 0; m < s->move_count[block]; m++)
            *end++ = s->moves[block * BLOCK + m];
    for (const Move *m = s->moves; m < end; m++) {
        if (end - m > AHEAD)
            prefetch_row(t->p.data, m[AHEAD].row);
        uint32_t from = t->label[m->row];
        if (t->hartigan && cost_factor(t, m->row, m->to) * squared_to(t, m->row, m->to) >=
                               cost_factor(t, m->row, from) * squared_to(t, m->row, from))
            continue;
        move_area(s, *m);
        made++;
        if (t->hartigan) {
            tally_recentre(t, from);
            tally_recentre(t, m->to);
        }
    }
    return made;
}

/* Each empty class takes the area that is farthest from its centre and can be spared. */
static void fill_empty(Partition *s)
{
    size_t n = s->t.p.data->rows, next = 0;
    double *nearness = NULL;
    const uint32_t *order = NULL;
    for (uint32_t c = 0; c < s->t.p.k; c++) {
        if (s->t.members[c])
            continue;
        if (!order) {
            nearness = WF_NEW(s, double, n);
            for (size_t i = 0; i < n; i++)
                nearness[i] = -squared_to(&s->t, i, s->t.label[i]);
            order = wf_order(nearness, nearness, n);
        }
        while (s->t.members[s->t.label[order[next]]] < 2)
            next++;
        move_area(s, (Move){order[next++], c});
    }
    wf_release(s, nearness);
}

static void place_centres(Partition *s)
{
    fill_empty(s);
    for (size_t c = 0; c < s->t.p.k; c++)
        tally_recentre(&s->t, c);
}

static void begin(Partition *s, const double *centres)
{
    tally_count(&s->t);
    if (centres)
        memcpy(s->t.centres, centres, s->t.p.k * s->t.p.data->width * sizeof(double));
    s->t.hartigan = false;
    place_centres(s);
    bounds_reset(&s->bounds, &s->t);
}

/* Orders classes so that each group's centres lie together, by halving between two far poles. */
static void gather(const Partition *s, uint32_t *class, size_t count)
{
    if (count <= s->bounds.group_size)
        return;
    size_t width = s->t.p.data->width;
    double *lean = WF_NEW(s, double, count), *from_pole = WF_NEW(lean, double, count);
    for (size_t turn = 0, pole = 0; turn < 3; turn++) {
        const double *centre = s->t.centres + class[pole] * width;
        for (size_t c = 0; c < count; c++) {
            double squared = wf_squared_distance(s->t.centres + class[c] * width, centre, width);
            lean[c] = from_pole[c] - squared;
            from_pole[c] = squared;
            pole = c == 0 || squared > from_pole[pole] ? c : pole;
        }
    }
    uint32_t *order = wf_order(lean, lean, count);
    for (size_t c = 0; c < count; c++)
        order[c] = class[order[c]];
    memcpy(class, order, count * sizeof *class);
    wf_release(s, lean);
    size_t half = wf_chunks(count, s->bounds.group_size) / 2 * s->bounds.group_size;
    gather(s, class, half);
    gather(s, class + half, count - half);
}

/* Renumbers the classes, so that an area's rivals share a few groups. Returns their old numbers. */
static const uint32_t *regroup(Partition *s)
{
    uint32_t *old = WF_NEW(s, uint32_t, s->t.p.k), *new = WF_NEW(s, uint32_t, s->t.p.k);
    for (uint32_t c = 0; c < s->t.p.k; c++)
        old[c] = c;
    gather(s, old, s->t.p.k);
    for (uint32_t c = 0; c < s->t.p.k; c++)
        new[old[c]] = c;
    for (size_t i = 0; i < s->t.p.data->rows; i++)
        s->t.label[i] = new[s->t.label[i]];
    begin(s, NULL);
    return old;
}

Outcome partition_improve(Partition *s, uint32_t *label, const double *centres, bool hartigan)
{
    s->t.label = label;
    begin(s, centres);
    Outcome outcome = {0};
    const uint32_t *old = NULL;
    while (!outcome.settled && outcome.passes++ < MOST_PASSES &&
           wf_parallel(s->t.p.call, s->t.p.data->rows, BLOCK, search_block, s)) {
        if (make_moves(s) == 0) {
            outcome.settled = s->t.hartigan == hartigan;
            s->t.hartigan = hartigan;
        }
        place_centres(s);
        bounds_survey(&s->bounds, &s->t);
        if (outcome.passes == REGROUP_AFTER && s->bounds.groups > 2 && !s->t.hartigan)
            old = regroup(s);
    }
    outcome.within = tally_sum_of_squares(&s->t);
    for (size_t i = 0; old && i < s->t.p.data->rows; i++)
        label[i] = old[label[i]];
    return outcome;
}

const double *partition_centres(const Partition *s)
{
    return s->t.centres;
}
