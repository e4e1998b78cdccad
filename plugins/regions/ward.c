#include "regions.h"

static const WfTree *merge_tree(const Map *map, Links forest)
{
    uint32_t n = (uint32_t)map->data->rows;
    WfTree *tree = wf_tree_new(map->call, map->data->keys, n, forest.count);
    uint32_t *sets = wf_sets_new(map->call, n), *node = wf_sets_new(map->call, n);
    for (uint32_t m = 0; m < forest.count; m++) {
        WfLink link = forest.link[m];
        uint32_t a = node[wf_sets_find(sets, link.from)], b = node[wf_sets_find(sets, link.to)];
        double size =
            (a < n ? 1 : tree->merges[a - n].size) + (b < n ? 1 : tree->merges[b - n].size);
        tree->merges[m] =
            (WfMerge){a < b ? a : b, a < b ? b : a, sqrt(2 * link.weight), link.weight, size};
        wf_sets_join(sets, link.from, link.to);
        node[wf_sets_find(sets, link.from)] = n + m;
    }
    return tree;
}

static bool run(WfCall *call, const void *args, void *results)
{
    size_t count = (size_t)((const Request *)args)->count;
    Map map;
    if (!map_init(&map, call, args) || !check_feasible(&map, count))
        return false;
    Links forest = merge_adjoining(&map, WARD);
    *(Regions *)results =
        (Regions){prune(&map, forest, count, LATEST_LINK), merge_tree(&map, forest)};
    return !wf_failed(call);
}

const WfOp regions_ward = {
    .name = "regions.ward",
    .revision = 1,
    .summary = "Ward's method in which only adjoining clusters may merge.",
    .details = "The last merges are undone to leave the count. One whose undoing would break the "
               "floor is passed over, and its sides stay joined at their shortest link.",
    .formula = "increase = |a - b|^2 A B / (A + B); height = sqrt(2 increase)",
    .citation = "Ward (1963); Murtagh (1985)",
    .example = "zones: {use: regions.ward, data: scaled, graph: touching, count: 8}",
    WF_ARGS(Request, COUNT_KEY, MAP_KEYS),
    WF_RESULTS(
        Regions, REGIONS_RESULT,
        WF_RESULT(Regions, tree, "All the merges, in order. Heights may fall as well as rise.")),
    .check = check_floor,
    .run = run,
};
