/* Each area keeps an upper bound on the distance to its own centre and, for each group of centres,
 * a lower bound on the distance to the others (Ding and others 2015). Bounds are stored net of how
 * far the centres had travelled, so that they age without being touched. Only where they overlap
 * is the grid consulted, and only where the grid cannot tell are doubles.
 *
 * Hartigan's rule is the same search with each distance scaled for the size of its class. */
#include "partition.h"

#include <string.h>

enum { BLOCK = 512, MOST_GROUPS = 128, MOST_PASSES = 10000, DOUBLES_IN_LINE = 8 };

static const double LEAST_GAIN = 1e-12; /* so that rounding cannot send an area to and fro */
static const double AGEING = 1 + 1e-6;  /* covers the rounding of a stored bound */

typedef struct {
    uint32_t row, to;
} Move;

struct Partition {
    Problem p;
    size_t groups, group_size;
    double heaviest;
    bool hartigan;
    uint32_t *label;

    /* By class. */
    size_t *members;
    double *mass, *sums, *centres;
    double *surveyed; /* the centres when the bounds were last aged */
    double *travel;
    float *leave, *join; /* bounds on the factors of distance from one's own class, and to others */
    Word *rows, *panels;

    double *group_travel;
    float *upper; /* by area */
    float *lower; /* by block, group and area */
    Move *moves;  /* by block */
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
                     .travel = WF_NEW(s, double, k),
                     .leave = WF_NEW(s, float, k),
                     .join = WF_NEW(s, float, k + PANEL),
                     .rows = WF_NEW(s, Word, k * p->grid->stride),
                     .panels = panels_new(s, p->grid, k),
                     .group_travel = WF_NEW(s, double, groups),
                     .upper = WF_NEW(s, float, n),
                     .lower = WF_NEW(s, float, blocks *groups *BLOCK),
                     .moves = WF_NEW(s, Move, n),
                     .move_count = WF_NEW(s, size_t, blocks)};
    for (size_t i = 0; i < n; i++)
        s->heaviest = fmax(s->heaviest, p->weight[i]);
    return s;
}

static float *lower_bound(const Partition *s, size_t row, size_t group)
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
    *lower_bound(s, move.row, from / s->group_size) = -INFINITY;
}

/* Hartigan's moves are made one at a time, each only if it still helps. */
static size_t make_moves(Partition *s)
{
    size_t made = 0;
    for (size_t block = 0; block < wf_chunks(s->p.data->rows, BLOCK); block++) {
        const Move *moves = s->moves + block * BLOCK, *end = moves + s->move_count[block];
        for (const Move *m = moves; m < end; m++) {
            uint32_t from = s->label[m->row];
            if (m + 1 < end)
                prefetch_row(s, m[1].row);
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
        s->travel[c] += step;
        farthest = fmax(farthest, step + shrinkage * 2 * GRID_RADIUS);
        if ((c + 1) % s->group_size == 0 || c + 1 == s->p.k) {
            s->group_travel[c / s->group_size] += farthest;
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
static uint32_t cheapest_class(const Partition *s, size_t row)
{
    const Grid *grid = s->p.grid;
    const Word *point = grid_row(grid, row);
    uint32_t own = s->label[row], best = own;
    double squared = squared_to(s, row, own), least = factor(s, row, own) * squared;
    set_upper(s, row, (float)(sqrt(squared) * grid->scale) + GRID_SLACK);
    float reach = (float)(sqrt(least) * grid->scale) + GRID_SLACK, distance[1][PANEL];
    for (size_t g = 0; g < s->groups; g++) {
        float *lower = lower_bound(s, row, g), nearest = INFINITY;
        if (*lower - s->group_travel[g] * AGEING > reach)
            continue;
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
        *lower = (float)(nearest + s->group_travel[g]);
    }
    return best;
}

/* A block's areas during one pass. */
typedef struct {
    size_t first, count;
    float reach[BLOCK]; /* no class beyond this can be cheaper than the area's own */
    float rival[BLOCK]; /* the least lower bound that was measured */
} Block;

/* The positions of the flags that are set. The flags run on to a multiple of eight. */
static size_t list_flags(const uint8_t *flag, size_t count, uint32_t *list)
{
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (size_t byte = 0; byte < 8; byte++) {
            uint64_t eight = 0;
            memcpy(&eight, flag + first + 8 * byte, sizeof eight);
            bits |= (eight * 0x0102040810204080U >> 56) << 8 * byte;
        }
        for (; bits; bits &= bits - 1)
            list[listed++] = (uint32_t)(first + (size_t)__builtin_ctzll(bits));
    }
    return listed;
}

/* Measures afresh, on the grid, each area whose bound no longer rules the group out. */
WF_VECTORISED static void measure_group(const Partition *s, Block *b, size_t group)
{
    const Grid *grid = s->p.grid;
    float *lower = lower_bound(s, b->first, group), error = grid->error;
    float age = (float)(s->group_travel[group] * AGEING), travel = (float)s->group_travel[group];
    uint8_t open[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        open[i] = lower[i] - age <= b->reach[i];
    uint32_t list[BLOCK];
    size_t count = list_flags(open, b->count, list);

    const Word *rows[BLOCK];
    float distance[BLOCK][PANEL], nearest[BLOCK];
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
                b->reach[list[r]] = set_upper(s, row, distance[r][lane] + error);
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
        lower[list[r]] = nearest[r] + travel;
        b->rival[list[r]] = nearest[r] < b->rival[list[r]] ? nearest[r] : b->rival[list[r]];
    }
}

WF_VECTORISED static void find_moves(void *context, WfRange range)
{
    const Partition *s = context;
    const Grid *grid = s->p.grid;
    Block b;
    b.first = range.begin;
    b.count = range.end - range.begin;
    for (size_t i = 0; i < BLOCK; i++) {
        b.reach[i] = NAN;
        b.rival[i] = INFINITY;
    }
    const uint32_t *own = s->label + b.first;
    /* With many groups, a fresh upper bound saves more than it costs. */
    for (size_t i = 0; s->groups > 1 && i < b.count; i++) {
        const Word *centre = s->rows + own[i] * grid->stride;
        set_upper(s, b.first + i,
                  grid_distance(grid, grid_row(grid, b.first + i), centre) + grid->error);
    }
    for (size_t i = 0; i < b.count; i++)
        b.reach[i] =
            (s->upper[b.first + i] + (float)(s->travel[own[i]] * AGEING)) * s->leave[own[i]];
    for (size_t g = 0; g < s->groups; g++)
        measure_group(s, &b, g);

    uint8_t contested[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        contested[i] = b.rival[i] <= b.reach[i];
    uint32_t list[BLOCK];
    size_t count = list_flags(contested, b.count, list), moves = 0;
    for (size_t r = 0; r < count; r++) {
        if (r + 1 < count)
            prefetch_row(s, b.first + list[r + 1]);
        Move move = {(uint32_t)b.first + list[r], cheapest_class(s, b.first + list[r])};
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
    for (size_t i = 0; i < n; i++)
        count_in(s, i, s->label[i], 1);
    for (size_t c = 0; c < k; c++)
        recentre(s, c);
    if (centres)
        memcpy(s->centres, centres, bytes);
    s->hartigan = false;
    fill_empty(s);
    survey(s);
    memset(s->travel, 0, k * sizeof(double));
    memset(s->group_travel, 0, s->groups * sizeof(double));
    for (size_t i = 0; i < n; i++)
        s->upper[i] = INFINITY;
    for (size_t i = 0; i < wf_chunks(n, BLOCK) * s->groups * BLOCK; i++)
        s->lower[i] = -INFINITY;
}

Outcome partition_improve(Partition *s, uint32_t *label, const double *centres, bool hartigan)
{
    s->label = label;
    begin(s, centres);
    Outcome outcome = {0};
    while (!outcome.settled && outcome.passes++ < MOST_PASSES &&
           wf_parallel(s->p.call, s->p.data->rows, BLOCK, find_moves, s)) {
        if (make_moves(s) == 0) {
            outcome.settled = s->hartigan == hartigan;
            s->hartigan = hartigan;
        }
        fill_empty(s);
        survey(s);
    }
    for (size_t i = 0; i < s->p.data->rows; i++)
        outcome.within += s->p.weight[i] * squared_to(s, i, label[i]);
    return outcome;
}
