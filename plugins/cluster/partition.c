/* Each area keeps an upper bound on the distance to its own centre and, for each group of centres,
 * a lower bound on the distance to the others (Ding and others 2015). Bounds are stored net of how
 * far the centres had travelled, so that they age without being touched. Only where they overlap
 * is the grid consulted, and only where the grid cannot tell are doubles.
 *
 * Hartigan's rule is the same search with each distance scaled for the size of its class. */
#include "partition.h"

#include <glib.h>
#include <string.h>

enum { BLOCK = 512, MOST_GROUPS = 128, MOST_PASSES = 10000, REGROUP_AFTER = 4 };
enum { DOUBLES_IN_LINE = 8, AHEAD = 6 }; /* for fetching rows before they are needed */

static const double LEAST_GAIN = 1e-12; /* so that rounding cannot send an area to and fro */
static const double AGEING = 1 + 1e-6;  /* covers the rounding of a stored bound */

typedef struct {
    uint32_t row, to;
} Move;

typedef struct {
    double travel;
    uint16_t whole; /* rounded down, and wrapped */
} Age;

struct Partition {
    Problem p;
    size_t groups, group_size;
    double heaviest, total; /* the greatest weight; the sum of squares about the grid's origin */
    bool hartigan;
    uint32_t *label;

    /* By class. */
    size_t *members;
    double *mass, *sums, *centres;
    double *surveyed; /* the centres when the bounds were last aged */
    bool *moved;      /* since then */
    double *travel;
    float *growth;       /* the same, rounded up */
    float *leave, *join; /* bounds on the factors of distance from one's own class, and to others */
    Word *rows, *panels;

    Age *ages;       /* by group */
    float *upper;    /* by area */
    uint16_t *lower; /* by block, group and area; see bound_of */
    Move *moves;     /* by block */
    size_t *move_count;
};

Partition *partition_new(const void *owner, const Problem *p)
{
    Partition *s = WF_NEW(owner, Partition, 1);
    size_t n = p->data->rows, k = p->k, cells = k * p->data->width, blocks = wf_chunks(n, BLOCK);
    size_t group_size = wf_chunks(k, (size_t)PANEL * MOST_GROUPS) * PANEL;
    size_t groups = wf_chunks(k, group_size);
    *s = (Partition){.p = *p,
                     .groups = groups,
                     .group_size = group_size,
                     .members = WF_NEW(s, size_t, k),
                     .mass = WF_NEW(s, double, k),
                     .sums = WF_NEW(s, double, cells),
                     .centres = WF_NEW(s, double, cells),
                     .surveyed = WF_NEW(s, double, cells),
                     .moved = WF_NEW(s, bool, k),
                     .travel = WF_NEW(s, double, k),
                     .growth = WF_NEW(s, float, k + PANEL),
                     .leave = WF_NEW(s, float, k + PANEL),
                     .join = WF_NEW(s, float, k + PANEL),
                     .rows = WF_NEW(s, Word, k * p->grid->stride),
                     .panels = panels_new(s, p->grid, k),
                     .ages = WF_NEW(s, Age, groups),
                     .upper = WF_NEW(s, float, n),
                     .lower = WF_NEW(s, uint16_t, blocks * groups * BLOCK),
                     .moves = WF_NEW(s, Move, n),
                     .move_count = WF_NEW(s, size_t, blocks)};
    for (size_t i = 0; i < n; i++) {
        s->heaviest = fmax(s->heaviest, p->weight[i]);
        s->total +=
            p->weight[i] * wf_squared_distance(wf_row(p->data, i), p->grid->origin, p->data->width);
    }
    return s;
}

/* Lower bounds are most of the memory that a pass reads, so they are whole grid units, added to
 * the group's age in 16 bits that wrap. A pass renews every bound that has aged below zero, and no
 * pass ages one by more than 15 bits, so the difference is never ambiguous. */
static int16_t bound_of(uint16_t stored, uint16_t age)
{
    return (int16_t)(uint16_t)(stored - age);
}

/* Rounds down, and takes one more off for the fraction of the age. */
static uint16_t to_store(float bound, uint16_t age)
{
    float held = bound < 0 ? 0 : bound < INT16_MAX ? bound : INT16_MAX;
    return (uint16_t)((int32_t)held - 1 + age);
}

static uint16_t *lower_bound(const Partition *s, size_t row, size_t group)
{
    return s->lower + (row / BLOCK * s->groups + group) * BLOCK + row % BLOCK;
}

static double squared_to(const Partition *s, size_t row, size_t class)
{
    size_t width = s->p.data->width;
    return wf_squared_distance(wf_row(s->p.data, row), s->centres + class * width, width);
}

static void prefetch_row(const Partition *s, size_t row)
{
    for (size_t j = 0; j < s->p.data->width; j += DOUBLES_IN_LINE)
        __builtin_prefetch(wf_row(s->p.data, row) + j);
}

/* What the area's squared distance from a class is multiplied by, to give the cost of being in it.
 */
static double factor(const Partition *s, size_t row, size_t class)
{
    if (!s->hartigan)
        return 1;
    double mass = s->mass[class], weight = s->p.weight[row];
    if (class != s->label[row])
        return mass / (mass + weight);
    return s->members[class] > 1 && mass > weight ? (1 - LEAST_GAIN) * mass / (mass - weight) : 0;
}

/* Moving areas */

WF_VECTORISED static void count_in(Partition *s, size_t row, size_t class, int sign)
{
    size_t width = s->p.data->width;
    const double *x = wf_row(s->p.data, row), weight = sign * s->p.weight[row];
    double *sum = s->sums + class * width;
    for (size_t j = 0; j < width; j++)
        sum[j] += weight * x[j];
    s->mass[class] += weight;
    s->members[class] += (size_t)sign;
    if (s->members[class] == 0) {
        s->mass[class] = 0;
        memset(sum, 0, width * sizeof *sum);
    }
}

WF_VECTORISED static void recentre(Partition *s, size_t class)
{
    size_t width = s->p.data->width;
    double mass = s->mass[class];
    for (size_t j = class * width; mass > 0 && j < (class + 1) * width; j++)
        s->centres[j] = s->sums[j] / mass;
}

static void move_area(Partition *s, Move move)
{
    uint32_t from = s->label[move.row];
    count_in(s, move.row, from, -1);
    count_in(s, move.row, move.to, 1);
    s->label[move.row] = move.to;
    s->upper[move.row] = INFINITY;
    size_t group = from / s->group_size;
    *lower_bound(s, move.row, group) = to_store(0, s->ages[group].whole);
}

/* Hartigan's moves are made one at a time, each only if it still helps. */
static size_t make_moves(Partition *s)
{
    size_t made = 0;
    Move *end = s->moves;
    for (size_t block = 0; block < wf_chunks(s->p.data->rows, BLOCK); block++)
        for (size_t m = 0; m < s->move_count[block]; m++)
            *end++ = s->moves[block * BLOCK + m];
    for (const Move *m = s->moves; m < end; m++) {
        if (end - m > AHEAD)
            prefetch_row(s, m[AHEAD].row);
        uint32_t from = s->label[m->row];
        if (s->hartigan && factor(s, m->row, m->to) * squared_to(s, m->row, m->to) >=
                               factor(s, m->row, from) * squared_to(s, m->row, from))
            continue;
        move_area(s, *m);
        made++;
        if (s->hartigan) {
            recentre(s, from);
            recentre(s, m->to);
        }
    }
    return made;
}

/* Each empty class takes the area that is farthest from its centre and can be spared. */
static void fill_empty(Partition *s)
{
    size_t n = s->p.data->rows, next = 0;
    double *nearness = NULL;
    const uint32_t *order = NULL;
    for (uint32_t c = 0; c < s->p.k; c++) {
        if (s->members[c])
            continue;
        if (!order) {
            nearness = WF_NEW(s, double, n);
            for (size_t i = 0; i < n; i++)
                nearness[i] = -squared_to(s, i, s->label[i]);
            order = wf_order(nearness, nearness, n);
        }
        while (s->members[s->label[order[next]]] < 2)
            next++;
        move_area(s, (Move){order[next++], c});
    }
    wf_release(s, nearness);
}

/* Brings the centres up to date, and ages the bounds by how far they went. */
static void survey(Partition *s)
{
    const Grid *grid = s->p.grid;
    size_t width = grid->width;
    double farthest = 0;
    for (size_t c = 0; c < s->p.k; c++) {
        recentre(s, c);
        double *centre = s->centres + c * width, *before = s->surveyed + c * width;
        double step = sqrt(wf_squared_distance(centre, before, width)) * grid->scale;
        memcpy(before, centre, width * sizeof *centre);
        grid_round(grid, centre, s->rows + c * grid->stride);
        panels_put(grid, s->panels, c, s->rows + c * grid->stride);

        double mass = s->mass[c], most = s->hartigan ? s->heaviest : 0;
        float join = (float)sqrt(mass / (mass + most));
        double shrinkage = join < s->join[c] ? 1 - (double)join / s->join[c] : 0;
        s->join[c] = join;
        s->leave[c] = mass > most ? (float)sqrt(mass / (mass - most)) : INFINITY;
        if (s->hartigan && s->members[c] == 1)
            s->leave[c] = 1; /* it cannot leave, so any factor will do */
        s->moved[c] = step > 0;
        s->travel[c] += step;
        s->growth[c] = (float)(s->travel[c] * AGEING);
        farthest = fmax(farthest, step + shrinkage * 2 * GRID_RADIUS);
        if ((c + 1) % s->group_size == 0 || c + 1 == s->p.k) {
            Age *age = &s->ages[c / s->group_size];
            age->travel += fmin(farthest, INT16_MAX - 1);
            age->whole = (uint16_t)(uint64_t)age->travel;
            farthest = 0;
        }
    }
}

/* Finding moves */

static float set_upper(const Partition *s, size_t row, float distance)
{
    uint32_t own = s->label[row];
    s->upper[row] = (float)(distance - s->travel[own]);
    return distance * s->leave[own];
}

/* The cheapest class, by doubles, ties to the first. Tightens the bounds on the way. */
static uint32_t cheapest_class(const Partition *s, size_t row, size_t likeliest_group)
{
    const Grid *grid = s->p.grid;
    const Word *point = grid_row(grid, row);
    uint32_t own = s->label[row], best = own;
    double squared = squared_to(s, row, own), least = factor(s, row, own) * squared;
    set_upper(s, row, (float)(sqrt(squared) * grid->scale) + GRID_SLACK);
    float reach = (float)(sqrt(least) * grid->scale) + GRID_SLACK, distance[1][PANEL];
    uint16_t *bounds = lower_bound(s, row, 0);
    for (size_t turn = 0; turn < s->groups; turn++) {
        size_t g = turn == 0 ? likeliest_group : turn - (turn <= likeliest_group);
        if ((float)bound_of(bounds[g * BLOCK], s->ages[g].whole) > reach)
            continue;
        float nearest = INFINITY;
        for (size_t c = g * s->group_size; c < wf_min((g + 1) * s->group_size, s->p.k); c++) {
            if (c % PANEL == 0)
                grid_measure(grid, &point, 1, panel_at(grid, s->panels, c / PANEL), distance);
            float low = c == own ? INFINITY : (distance[0][c % PANEL] - grid->error) * s->join[c];
            if (c != own && low <= reach) {
                squared = squared_to(s, row, c);
                low = (float)(sqrt(squared) * grid->scale) * s->join[c] - GRID_SLACK;
                double cost = factor(s, row, c) * squared;
                if (cost < least || (cost == least && c < best && !s->hartigan)) {
                    least = cost;
                    best = (uint32_t)c;
                    reach = (float)(sqrt(least) * grid->scale) + GRID_SLACK;
                }
            }
            nearest = low < nearest ? low : nearest;
        }
        bounds[g * BLOCK] = to_store(nearest, s->ages[g].whole);
    }
    return best;
}

/* A block's areas during one pass. */
typedef struct {
    size_t first, count;
    int16_t reach[BLOCK]; /* no class beyond this can be cheaper than the area's own */
    int16_t rival[BLOCK]; /* the least lower bound that was measured */
    uint8_t rival_group[BLOCK];
} Block;

/* Rounding down loses nothing, since it is compared with whole numbers. */
static int16_t whole_reach(float reach)
{
    return (int16_t)(reach < INT16_MAX ? reach : INT16_MAX);
}

/* The areas whose bound is within their reach. */
static inline size_t list_within(const Block *b, const uint16_t *stored, uint16_t age,
                                 uint32_t *list)
{
    enum { RUN = 64 };
    size_t listed = 0;
    for (size_t first = 0; first < b->count; first += RUN) {
        uint8_t flag[RUN];
        uint64_t eights[RUN / 8], any = 0, bits = 0;
        for (size_t i = 0; i < RUN; i++)
            flag[i] = bound_of(stored[first + i], age) <= b->reach[first + i];
        memcpy(eights, flag, sizeof flag);
        for (size_t e = 0; e < RUN / 8; e++)
            any |= eights[e];
        for (size_t e = 0; any && e < RUN / 8; e++)
            bits |= (GUINT64_TO_LE(eights[e]) * 0x0102040810204080U >> 56) << 8 * e;
        for (bits &= UINT64_MAX >> (RUN - wf_min(RUN, b->count - first)); bits; bits &= bits - 1)
            list[listed++] = (uint32_t)(first + (size_t)__builtin_ctzll(bits));
    }
    return listed;
}

/* Measures afresh, on the grid, each area whose bound no longer rules the group out. */
WF_VECTORISED static void measure_group(const Partition *s, Block *b, size_t group)
{
    const Grid *grid = s->p.grid;
    uint16_t *lower = lower_bound(s, b->first, group), age = s->ages[group].whole;
    uint32_t list[BLOCK];
    size_t count = list_within(b, lower, age, list);

    const Word *rows[BLOCK];
    float distance[BLOCK][PANEL], nearest[BLOCK], error = grid->error;
    for (size_t r = 0; r < count; r++) {
        rows[r] = grid_row(grid, b->first + list[r]);
        nearest[r] = INFINITY;
    }
    size_t end = wf_min((group + 1) * s->group_size, s->p.k);
    for (size_t first = group * s->group_size; count && first < end; first += PANEL) {
        grid_measure(grid, rows, count, panel_at(grid, s->panels, first / PANEL), distance);
        for (size_t r = 0; r < count; r++) {
            size_t row = b->first + list[r], lane = s->label[row] - first;
            if (lane < PANEL) {
                b->reach[list[r]] = whole_reach(set_upper(s, row, distance[r][lane] + error));
                distance[r][lane] = INFINITY;
            }
        }
        float join[PANEL];
        for (size_t l = 0; l < PANEL; l++)
            join[l] = first + l < end ? s->join[first + l] : NAN;
        for (size_t r = 0; r < count; r++)
            for (size_t l = 0; l < PANEL; l++) {
                float low = (distance[r][l] - error) * join[l];
                nearest[r] = low < nearest[r] ? low : nearest[r];
            }
    }
    for (size_t r = 0; r < count; r++) {
        uint32_t i = list[r];
        int16_t bound = bound_of(lower[i] = to_store(nearest[r], age), age);
        uint8_t nearer = bound <= b->rival[i];
        b->rival_group[i] += (uint8_t)(nearer * (group - b->rival_group[i]));
        b->rival[i] = (int16_t)MIN(bound, b->rival[i]);
    }
}

WF_VECTORISED static void set_reach(const Partition *s, Block *b)
{
    const uint32_t *own = s->label + b->first;
    const float *upper = s->upper + b->first;
    float reach[BLOCK];
    size_t i = 0;
#ifndef __clang__
    /* So few classes fit a register, which is far quicker to look up in than memory. */
    for (; s->p.k <= PANEL && i + PANEL <= b->count; i += PANEL) {
        Lanes class = *(const Lanes *)(own + i);
        *(Floats *)(reach + i) =
            (*(const Floats *)(upper + i) + __builtin_shuffle(*(const Floats *)s->growth, class)) *
            __builtin_shuffle(*(const Floats *)s->leave, class);
    }
#endif
    for (; i < b->count; i++)
        reach[i] = (upper[i] + s->growth[own[i]]) * s->leave[own[i]];
    for (i = 0; i < b->count; i++) {
        b->reach[i] = whole_reach(reach[i]);
        b->rival[i] = INT16_MAX;
    }
}

WF_VECTORISED static void find_moves(void *context, WfRange range)
{
    const Partition *s = context;
    const Grid *grid = s->p.grid;
    Block b = {range.begin, range.end - range.begin};
    const uint32_t *own = s->label + b.first;
    /* With many groups, a fresh upper bound saves more than it costs. */
    for (size_t i = 0; s->groups > 1 && i < b.count; i++) {
        const Word *centre = s->rows + own[i] * grid->stride;
        if (s->moved[own[i]])
            set_upper(s, b.first + i,
                      grid_distance(grid, grid_row(grid, b.first + i), centre) + grid->error);
    }
    set_reach(s, &b);
    for (size_t g = 0; g < s->groups; g++)
        measure_group(s, &b, g);

    uint32_t list[BLOCK];
    size_t count = list_within(&b, (const uint16_t *)b.rival, 0, list), moves = 0;
    for (size_t r = 0; r < wf_min(count, AHEAD); r++)
        prefetch_row(s, b.first + list[r]);
    for (size_t r = 0; r < count; r++) {
        if (r + AHEAD < count)
            prefetch_row(s, b.first + list[r + AHEAD]);
        Move move = {(uint32_t)b.first + list[r],
                     cheapest_class(s, b.first + list[r], b.rival_group[list[r]])};
        if (move.to != own[list[r]])
            s->moves[b.first + moves++] = move;
    }
    s->move_count[range.chunk] = moves;
}

static void begin(Partition *s, const double *centres)
{
    size_t n = s->p.data->rows, k = s->p.k, bytes = k * s->p.data->width * sizeof(double);
    memset(s->sums, 0, bytes);
    for (size_t c = 0; c < k; c++)
        s->mass[c] = (double)(s->members[c] = 0);
    for (size_t i = 0; i < n; i++) {
        prefetch_row(s, wf_min(i + AHEAD, n - 1));
        count_in(s, i, s->label[i], 1);
    }
    for (size_t c = 0; c < k; c++)
        recentre(s, c);
    if (centres)
        memcpy(s->centres, centres, bytes);
    s->hartigan = false;
    fill_empty(s);
    survey(s);
    memset(s->travel, 0, k * sizeof(double));
    memset(s->growth, 0, k * sizeof(float));
    memset(s->ages, 0, s->groups * sizeof(Age));
    for (size_t i = 0; i < n; i++)
        s->upper[i] = INFINITY;
    memset(s->lower, 0, wf_chunks(n, BLOCK) * s->groups * BLOCK * sizeof(uint16_t));
}

/* Orders classes so that each group's centres lie together, by halving between two far poles. */
static void gather(const Partition *s, uint32_t *class, size_t count)
{
    if (count <= s->group_size)
        return;
    size_t width = s->p.data->width;
    double *lean = WF_NEW(s, double, count), *from_pole = WF_NEW(lean, double, count);
    for (size_t turn = 0, pole = 0; turn < 3; turn++) {
        const double *centre = s->centres + class[pole] * width;
        for (size_t c = 0; c < count; c++) {
            double squared = wf_squared_distance(s->centres + class[c] * width, centre, width);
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
    size_t half = wf_chunks(count, s->group_size) / 2 * s->group_size;
    gather(s, class, half);
    gather(s, class + half, count - half);
}

/* Renumbers the classes, so that an area's rivals share a few groups. Returns their old numbers. */
static const uint32_t *regroup(Partition *s)
{
    uint32_t *old = WF_NEW(s, uint32_t, s->p.k), *new = WF_NEW(s, uint32_t, s->p.k);
    for (uint32_t c = 0; c < s->p.k; c++)
        old[c] = c;
    gather(s, old, s->p.k);
    for (uint32_t c = 0; c < s->p.k; c++)
        new[old[c]] = c;
    for (size_t i = 0; i < s->p.data->rows; i++)
        s->label[i] = new[s->label[i]];
    begin(s, NULL);
    return old;
}

/* What the centres leave of the total, unless the subtraction would lose digits that matter. */
static double sum_of_squares(const Partition *s)
{
    const Grid *grid = s->p.grid;
    double within = s->total, size = 0;
    for (size_t c = 0; c < s->p.k; c++) {
        const double *centre = s->centres + c * grid->width;
        within -= s->mass[c] * wf_squared_distance(centre, grid->origin, grid->width);
        for (size_t j = 0; j < grid->width; j++)
            size += s->mass[c] * fabs(centre[j] * (centre[j] - grid->origin[j]));
    }
    if (100 * within > s->total + size)
        return within;
    within = 0;
    for (size_t i = 0; i < s->p.data->rows; i++)
        within += s->p.weight[i] * squared_to(s, i, s->label[i]);
    return within;
}

Outcome partition_improve(Partition *s, uint32_t *label, const double *centres, bool hartigan)
{
    s->label = label;
    begin(s, centres);
    Outcome outcome = {0};
    const uint32_t *old = NULL;
    while (!outcome.settled && outcome.passes++ < MOST_PASSES &&
           wf_parallel(s->p.call, s->p.data->rows, BLOCK, find_moves, s)) {
        if (make_moves(s) == 0) {
            outcome.settled = s->hartigan == hartigan;
            s->hartigan = hartigan;
        }
        fill_empty(s);
        survey(s);
        if (outcome.passes == REGROUP_AFTER && s->groups > 2 && !s->hartigan)
            old = regroup(s);
    }
    outcome.within = sum_of_squares(s);
    for (size_t i = 0; old && i < s->p.data->rows; i++)
        label[i] = old[label[i]];
    return outcome;
}
