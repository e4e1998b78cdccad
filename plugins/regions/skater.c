#include "regions.h"

/* Kruskal's method. */
static Links minimum_forest(const Map *map)
{
    Links links = shortest_first(map), forest = {0, links.link};
    uint32_t *sets = wf_sets_new(map->call, map->data->rows);
    for (size_t e = 0; e < links.count; e++)
        if (wf_sets_join(sets, links.link[e].from, links.link[e].to))
            forest.link[forest.count++] = links.link[e];
    return forest;
}

static bool run(WfCall *call, const void *args, void *results)
{
    size_t count = (size_t)((const Request *)args)->count;
    Map map;
    if (map_init(&map, call, args) && check_feasible(&map, count))
        ((Regions *)results)->classes = prune(&map, minimum_forest(&map), count, GREATEST_GAIN);
    return !wf_failed(call);
}

const WfOp regions_skater = {
    .name = "regions.skater",
    .revision = 1,
    .summary = "SKATER: connected regions, cut from the minimum spanning tree of the map.",
    .details = "Each cut is the one that lowers the sum of squares most, of all those after which "
               "the count and the floor can still be met.",
    .formula =
        "gain of a cut = |a - b|^2 A B / (A + B), for sides of A and B areas with means a and b",
    .citation = "Assuncao, Neves, Camara and Freitas (2006)",
    .example =
        "zones: {use: regions.skater, data: scaled, graph: touching, count: 8, min_areas: 10}",
    WF_ARGS(Request, COUNT_KEY, MAP_KEYS),
    WF_RESULTS(Regions, REGIONS_RESULT),
    .check = check_floor,
    .run = run,
};
