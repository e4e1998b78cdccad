#include "regions.h"

enum { SLOW_FOR_COMPLETE = 20000 };

static bool run(WfCall *call, const void *args, void *results)
{
    const Request *r = args;
    Map map;
    if (!map_init(&map, call, r) || !check_feasible(&map, (size_t)r->count))
        return false;
    if (r->linkage == COMPLETE && map.data->rows > SLOW_FOR_COMPLETE)
        wf_note(call,
                "complete linkage measures every pair of the %s, so its time grows with the square "
                "of their number; ward linkage is much quicker",
                wf_counted(call, map.data->rows, "area"));
    Links forest = merge_adjoining(&map, (Linkage)r->linkage);
    ((Regions *)results)->classes = prune(&map, forest, (size_t)r->count, GREATEST_GAIN);
    return !wf_failed(call);
}

const WfOp regions_redcap = {
    .name = "regions.redcap",
    .revision = 1,
    .summary = "REDCAP: connected regions, cut from a tree that full-order linkage builds.",
    .details =
        "Adjoining clusters merge, cheapest first, and each merge adds the shortest link "
        "between them to the tree. The tree is then cut as in SKATER. Complete linkage takes "
        "time in the square of the number of areas.",
    .formula = "cost of a merge = the mean or the greatest squared distance over all pairs across "
               "it, or the rise in the sum of squares",
    .citation = "Guo (2008)",
    .example = "zones: {use: regions.redcap, data: scaled, graph: touching, count: 8}",
    WF_ARGS(Request, COUNT_KEY,
            WF_PARAM(Request, linkage, "The cost of a merge.",
                     WF_CHOICES("average", "complete", "ward"), WF_DEFAULT("ward")),
            MAP_KEYS),
    WF_RESULTS(Regions, REGIONS_RESULT),
    .check = check_floor,
    .run = run,
};
