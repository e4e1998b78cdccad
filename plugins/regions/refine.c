#include <string.h>

#include "joints.h"
#include "regions.h"

enum { AREAS_AT_ONCE = 2048 };

/* A move must beat rounding, or areas could pass back and forth for ever. */
static constexpr double WORTHWHILE = 1 - 1e-9;

typedef struct {
    const Map *map;
    uint32_t *region;
    double *centres, *size, *mass; /* by region */
    Joints *joints;
    uint32_t *listed; /* the areas to try next */
    size_t count;
    bool *is_listed;
    double fall; /* in the sum of squares */
} Borders;

static double *centre_of(const Borders *b, uint32_t region)
{
    return b->centres + region * b->map->data->width;
}

/* Adds the area to the region (+1), or takes it out (-1). */
static void enrol(const Borders *b, uint32_t area, uint32_t region, double sign)
{
    const double *x = wf_row(b->map->data, area);
    double share = sign / (b->size[region] += sign), *centre = centre_of(b, region);
    b->mass[region] += sign * b->map->mass[area];
    for (size_t j = 0; j < b->map->data->width; j++)
        centre[j] += share * (x[j] - centre[j]);
}

/* By how much the region's sum of squares changes if the area joins (+1) or leaves (-1). */
static double change(const Borders *b, uint32_t area, uint32_t region, double sign)
{
    return wf_squared_distance(wf_row(b->map->data, area), centre_of(b, region),
                               b->map->data->width) *
           b->size[region] / (b->size[region] + sign);
}

typedef struct {
    uint32_t to;
    double gain; /* 0 if the area should stay */
} Move;

static Move best_move(const Borders *b, uint32_t area)
{
    const WfGraph *graph = b->map->graph;
    uint32_t home = b->region[area], best = home;
    double least = INFINITY;
    if (b->size[home] == 1 || b->mass[home] - b->map->mass[area] < b->map->floor)
        return (Move){0};
    for (size_t e = graph->start[area]; e < graph->start[area + 1]; e++) {
        uint32_t other = b->region[graph->to[e]];
        double cost = other == home || other == best ? INFINITY : change(b, area, other, 1);
        if (cost < least) {
            least = cost;
            best = other;
        }
    }
    double saving = best == home ? 0 : change(b, area, home, -1);
    return (Move){best, least < WORTHWHILE * saving ? saving - least : 0};
}

/* Lists the neighbours, which may now follow. */
static void make_move(Borders *b, uint32_t area, Move move)
{
    const WfGraph *graph = b->map->graph;
    enrol(b, area, b->region[area], -1);
    enrol(b, area, b->region[area] = move.to, 1);
    b->fall += move.gain;
    for (size_t e = graph->start[area]; e < graph->start[area + 1]; e++)
        if (!b->is_listed[graph->to[e]])
            b->is_listed[b->listed[b->count++] = graph->to[e]] = true;
}

static void try_spared(void *context, uint32_t area)
{
    Move move = best_move(context, area);
    if (move.gain > 0)
        make_move(context, area, move);
}

typedef struct {
    const Borders *borders;
    uint32_t *restless;
} Poll;

static void poll_areas(void *context, WfRange areas)
{
    const Poll *poll = context;
    for (uint32_t i = (uint32_t)areas.begin; i < areas.end; i++)
        poll->restless[i] = best_move(poll->borders, i).gain > 0;
}

/* Tries every area that would gain by moving, and then those beside a move, round after round. */
static void sweep(Borders *b, uint32_t *areas)
{
    size_t n = b->map->graph->rows, count = 0;
    wf_parallel(b->map->call, n, AREAS_AT_ONCE, poll_areas, &(Poll){b, areas});
    for (uint32_t i = 0; i < n; i++)
        if (areas[i])
            areas[count++] = i;
    double before = b->fall;
    each_spared(b->joints, areas, count, try_spared, b);
    while (WORTHWHILE * b->fall > before) {
        before = b->fall;
        memcpy(areas, b->listed, (count = b->count) * sizeof *areas);
        b->count = 0;
        for (const uint32_t *area = areas; area < areas + count; area++) {
            b->is_listed[*area] = false;
            Move move = best_move(b, *area);
            if (move.gain > 0 && spared_nearby(b->joints, *area))
                make_move(b, *area, move);
        }
    }
}

static bool start_from(const Borders *b, const WfLevel *level)
{
    const Map *map = b->map;
    const char *const *id = map->data->keys->id;
    uint32_t *pieces = wf_sets_new(map->call, map->data->rows);
    uint32_t *first = WF_NEW(map->call, uint32_t, level->count);
    for (uint32_t i = 0; i < map->data->rows; i++)
        for (size_t e = map->graph->start[i]; e < map->graph->start[i + 1]; e++)
            if (level->of[map->graph->to[e]] == level->of[i])
                wf_sets_join(pieces, i, map->graph->to[e]);
    for (uint32_t i = 0; i < map->data->rows; i++) {
        uint32_t region = b->region[i] = level->of[i];
        if (region == WF_NO_CLASS)
            return wf_fail(map->call, "area '%s' has no region; give it one, or leave it out",
                           id[i]);
        if (b->size[region] == 0)
            first[region] = i;
        if (wf_sets_find(pieces, i) != first[region])
            return wf_fail(
                map->call,
                "region %s is not connected: no path within it joins '%s' to '%s'. Start "
                "from regions made with the same graph",
                level->code[region], id[first[region]], id[i]);
        enrol(b, i, region, 1);
    }
    for (size_t r = 0; r < level->count; r++)
        if (b->size[r] > 0 && b->mass[r] < map->floor)
            return wf_fail(map->call,
                           "region %s starts below %s; make the regions with that floor too",
                           level->code[r], map->constraint);
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Request *r = args;
    Map map;
    const WfClasses *start =
        map_init(&map, call, r) ? wf_classes_for(call, r->classes, map.data->keys) : NULL;
    if (!start)
        return false;
    const WfLevel *level = &start->levels[start->depth - 1];
    size_t n = map.data->rows, moved = 0;
    uint32_t *region = WF_NEW(call, uint32_t, n);
    Borders b = {&map,
                 region,
                 WF_NEW(call, double, level->count *map.data->width),
                 WF_NEW(call, double, level->count),
                 WF_NEW(call, double, level->count),
                 joints_new(call, map.graph, region),
                 WF_NEW(call, uint32_t, n),
                 0,
                 WF_NEW(call, bool, n)};
    if (!start_from(&b, level))
        return false;
    uint32_t *areas = WF_NEW(call, uint32_t, n);
    for (double before = -1; WORTHWHILE * b.fall > before;) {
        before = b.fall;
        sweep(&b, areas);
    }
    for (size_t i = 0; i < n; i++)
        moved += b.region[i] != level->of[i];
    wf_finding(call, "The border pass moved %s and lowered the sum of squares by %.6g",
               wf_counted(call, moved, "area"), b.fall);
    ((Regions *)results)->classes = regions_of(&map, b.region, level->count);
    return true;
}

const WfOp regions_refine = {
    .name = "regions.refine",
    .revision = 3,
    .summary = "Moves areas across the borders of regions while that lowers the sum of squares.",
    .details = "Areas are tried in id order, then those beside a move, until none moves. No move "
               "splits or "
               "empties a region, or takes it below the floor. Regions are then numbered afresh.",
    .formula = "move x from A to an adjoining B if |x - b|^2 B / (B + 1) < |x - a|^2 A / (A - 1)",
    .citation = "Openshaw (1977)",
    .example = "zones: {use: regions.skater, data: scaled, graph: touching, count: 8}\n"
               "tidied: {use: regions.refine, data: scaled, graph: touching, classes: zones}",
    WF_ARGS(Request, WF_PORT(Request, classes, "Connected regions to start from."), MAP_KEYS),
    WF_RESULTS(Regions, REGIONS_RESULT),
    .check = check_floor,
    .run = run,
};
