#include "moves.h"

#include <glib.h>
#include <string.h>

enum { RUN = 64 }; /* areas to a word of flags */

/* The two other classes that the grid puts nearest to an area. */
typedef struct {
    float first, second;
    uint32_t class; /* the first */
} Rivals;

/* A block's areas during one pass. */
typedef struct {
    size_t first, count;
    int16_t reach[BLOCK];          /* no class beyond this can be cheaper than the area's own */
    uint64_t doubted[BLOCK / RUN]; /* whether one was measured within it */
    Rivals rivals[BLOCK];          /* if so */
} Block;

/* Rounding down loses nothing, since it is compared with whole numbers. */
static int16_t whole_reach(float reach)
{
    return (int16_t)(reach < INT16_MAX ? reach : INT16_MAX);
}

/* Returns the area's reach. */
static float set_upper(const Bounds *bounds, size_t row, uint32_t own, float distance)
{
    bounds->upper[row] = distance - bounds->least_travel[own];
    return distance * bounds->leave[own];
}

WF_VECTORISED static void set_reach(const Tally *t, const Bounds *bounds, Block *b)
{
    const uint32_t *own = t->label + b->first;
    const float *upper = bounds->upper + b->first;
    float reach[BLOCK];
    size_t i = 0, count = b->count;
#ifndef __clang__
    /* So few classes fit a register, which is far quicker to look up in than memory. */
    Floats travel = *(const Floats *)bounds->most_travel, leave = *(const Floats *)bounds->leave;
    for (; bounds->groups == 1 && i + PANEL <= count; i += PANEL) {
        Lanes class = *(const Lanes *)(own + i);
        *(Floats *)(reach + i) = (*(const Floats *)(upper + i) + __builtin_shuffle(travel, class)) *
                                 __builtin_shuffle(leave, class);
    }
#endif
    for (; i < count; i++)
        reach[i] = (upper[i] + bounds->most_travel[own[i]]) * bounds->leave[own[i]];
    for (i = 0; i < count; i++)
        b->reach[i] = whole_reach(reach[i]);
    for (; i % RUN; i++)
        b->reach[i] = 0;
}

static inline uint32_t *list_flagged(uint64_t flags, size_t first, uint32_t *list)
{
    for (; flags; flags &= flags - 1)
        *list++ = (uint32_t)(first + (size_t)__builtin_ctzll(flags));
    return list;
}

/* The areas whose bound is within their reach. */
static inline size_t list_within(const Block *b, const uint16_t *stored, uint16_t age,
                                 uint32_t *list)
{
    uint32_t *end = list;
    for (size_t first = 0; first < b->count; first += RUN) {
        uint8_t flag[RUN];
        uint64_t eights[RUN / 8], any = 0, flags = 0;
        for (size_t i = 0; i < RUN; i++)
            flag[i] = bound_of(stored[first + i], age) <= b->reach[first + i];
        memcpy(eights, flag, sizeof flag);
        for (size_t e = 0; e < RUN / 8; e++)
            any |= eights[e];
        for (size_t e = 0; any && e < RUN / 8; e++)
            flags |= (GUINT64_TO_LE(eights[e]) * 0x0102040810204080U >> 56) << 8 * e;
        end = list_flagged(flags & UINT64_MAX >> (RUN - wf_min(RUN, b->count - first)), first, end);
    }
    return (size_t)(end - list);
}

static inline void note_rivals(Block *b, uint32_t i, const float *distance, size_t first,
                               size_t end)
{
    uint64_t *word = &b->doubted[i / RUN], flag = (uint64_t)1 << i % RUN;
    Rivals r = *word & flag ? b->rivals[i] : (Rivals){INFINITY, INFINITY, (uint32_t)first};
    for (size_t c = first; c < end; c++) {
        float d = distance[c - first], farther = d > r.first ? d : r.first;
        r.class += (uint32_t)(d < r.first) * ((uint32_t)c - r.class);
        r.second = farther < r.second ? farther : r.second;
        r.first = d < r.first ? d : r.first;
    }
    *word |= flag;
    b->rivals[i] = r;
}

/* Measures afresh, on the grid, each area whose bound no longer rules the group out. */
WF_VECTORISED static void measure_group(const Tally *t, const Bounds *bounds, Block *b,
                                        size_t group)
{
    const Grid *grid = t->p.grid;
    const uint32_t *own = t->label + b->first;
    uint16_t *lower = lower_bound(bounds, b->first, group), age = bounds->ages[group].whole;
    uint32_t list[BLOCK], near[BLOCK];
    size_t count = list_within(b, lower, age, list);

    const Word *rows[BLOCK];
    float distance[BLOCK][PANEL], nearest[BLOCK], error = grid->error;
    uint16_t stored[BLOCK];
    for (size_t r = 0; r < count; r++) {
        rows[r] = grid_row(grid, b->first + list[r]);
        nearest[r] = INFINITY;
    }
    size_t end = wf_min((group + 1) * bounds->group_size, t->p.k);
    for (size_t first = group * bounds->group_size; count && first < end; first += PANEL) {
        grid_measure(grid, rows, count, panel_at(grid, bounds->panels, first / PANEL), distance);
        for (size_t r = 0; r < count; r++) {
            size_t i = list[r], lane = own[i] - first;
            if (lane < PANEL) {
                float upper = distance[r][lane] + error;
                b->reach[i] = whole_reach(set_upper(bounds, b->first + i, own[i], upper));
                distance[r][lane] = INFINITY;
            }
        }
        float join[PANEL];
        for (size_t l = 0; l < PANEL; l++)
            join[l] = first + l < end ? bounds->join[first + l] : NAN;
        for (size_t r = 0; r < count; r++) {
            float least = nearest[r];
            for (size_t l = 0; l < PANEL; l++) {
                float low = (distance[r][l] - error) * join[l];
                least = low < least ? low : least;
            }
            nearest[r] = least;
        }
        for (size_t r = 0; r < count; r++)
            stored[r] = to_store(nearest[r], age);
        size_t doubts = 0;
        for (uint32_t r = 0; r < count; r++) {
            lower[list[r]] = stored[r];
            near[doubts] = r;
            doubts += bound_of(stored[r], age) <= b->reach[list[r]];
        }
        for (const uint32_t *r = near; r < near + doubts; r++)
            note_rivals(b, list[*r], distance[*r], first, wf_min(first + PANEL, end));
    }
}

/* By Lloyd's rule, whether the grid leaves no doubt that the first rival takes the area. */
static bool is_clear(const Tally *t, const Bounds *bounds, size_t row, Rivals rivals)
{
    const Grid *grid = t->p.grid;
    float beaten = rivals.first + 2 * grid->error;
    return !t->hartigan && rivals.second > beaten &&
           grid_distance(grid, grid_row(grid, row), bounds->rows + t->label[row] * grid->stride) >
               beaten;
}

/* The cheapest class, by doubles, ties to the first. Tightens the bounds on the way. */
static uint32_t cheapest_class(const Tally *t, const Bounds *bounds, size_t row,
                               size_t likeliest_group)
{
    const Grid *grid = t->p.grid;
    const Word *point = grid_row(grid, row);
    uint32_t own = t->label[row], best = own;
    double squared = squared_to(t, row, own), least = cost_factor(t, row, own) * squared;
    set_upper(bounds, row, own, (float)(sqrt(squared) * grid->scale) + GRID_SLACK);
    float reach = (float)(sqrt(least) * grid->scale) + GRID_SLACK, distance[1][PANEL];
    uint16_t *lower = lower_bound(bounds, row, 0);
    for (size_t turn = 0; turn < bounds->groups; turn++) {
        size_t g = turn == 0 ? likeliest_group : turn - (turn <= likeliest_group);
        if ((float)bound_of(lower[g * BLOCK], bounds->ages[g].whole) > reach)
            continue;
        float nearest = INFINITY;
        for (size_t c = g * bounds->group_size; c < wf_min((g + 1) * bounds->group_size, t->p.k);
             c++) {
            if (c % PANEL == 0)
                grid_measure(grid, &point, 1, panel_at(grid, bounds->panels, c / PANEL), distance);
            float low =
                c == own ? INFINITY : (distance[0][c % PANEL] - grid->error) * bounds->join[c];
            if (c != own && low <= reach) {
                squared = squared_to(t, row, c);
                low = (float)(sqrt(squared) * grid->scale) * bounds->join[c] - GRID_SLACK;
                double cost = cost_factor(t, row, c) * squared;
                if (cost < least || (cost == least && c < best && !t->hartigan)) {
                    least = cost;
                    best = (uint32_t)c;
                    reach = (float)(sqrt(least) * grid->scale) + GRID_SLACK;
                }
            }
            nearest = low < nearest ? low : nearest;
        }
        lower[g * BLOCK] = to_store(nearest, bounds->ages[g].whole);
    }
    return best;
}

size_t find_moves(const Tally *t, const Bounds *bounds, WfRange block, Move *moves)
{
    const Grid *grid = t->p.grid;
    Block b;
    b.first = block.begin;
    b.count = block.end - block.begin;
    memset(b.doubted, 0, sizeof b.doubted);
    /* With many groups, a fresh upper bound saves more than it costs. */
    for (size_t row = block.begin; bounds->groups > 1 && row < block.end; row++) {
        uint32_t own = t->label[row];
        const Word *centre = bounds->rows + own * grid->stride;
        if (bounds->moved[own])
            set_upper(bounds, row, own,
                      grid_distance(grid, grid_row(grid, row), centre) + grid->error);
    }
    set_reach(t, bounds, &b);
    for (size_t g = 0; g < bounds->groups; g++)
        measure_group(t, bounds, &b, g);

    uint32_t list[BLOCK], *end = list, unclear[BLOCK];
    for (size_t first = 0; first < b.count; first += RUN)
        end = list_flagged(b.doubted[first / RUN], first, end);
    size_t count = (size_t)(end - list), doubts = 0, found = 0;
    for (uint32_t m = 0; m < count; m++) {
        moves[m] = (Move){(uint32_t)b.first + list[m], b.rivals[list[m]].class};
        if (!is_clear(t, bounds, moves[m].row, b.rivals[list[m]])) {
            unclear[doubts++] = m;
            prefetch_row(t->p.data, moves[m].row);
        }
    }
    for (size_t d = 0; d < doubts; d++) {
        Move *move = &moves[unclear[d]];
        move->to = cheapest_class(t, bounds, move->row, move->to / bounds->group_size);
    }
    for (size_t m = 0; m < count; m++) {
        moves[found] = moves[m];
        found += moves[m].to != t->label[moves[m].row];
    }
    return found;
}
