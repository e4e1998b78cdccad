#include "geography.h"

typedef struct {
    const WfTable *data;
    const WfClasses *hierarchy;
    WfTexts places;
} Args;

typedef struct {
    const WfTable *data;
} Results;

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const Geography *geography = read_geography(call, a->data, a->hierarchy);
    bool **found = geography ? find_places(call, geography, a->places) : NULL;
    if (!found)
        return false;
    uint32_t *rows = WF_NEW(call, uint32_t, geography->areas), kept = 0;
    for (uint32_t i = 0; i < geography->areas; i++)
        if (!lies_in(geography, found, i))
            rows[kept++] = i;
    const char *places = wf_list(call, a->places, SIZE_MAX);
    if (kept == 0)
        return wf_fail(call, "no area is left without %s; omit fewer places", places);
    wf_note(call, "omitted %s: %s", wf_counted(call, geography->areas - kept, "area"), places);
    ((Results *)results)->data = wf_table_subset(call, a->data, kept, rows);
    return true;
}

const WfOp segregation_omit = {
    .name = "segregation.omit",
    .revision = 1,
    .summary = "Leaves out the areas of named places.",
    .example = "nested: {use: segregation.hierarchy, data: areas, levels: [ward, district]}\n"
               "rest: {use: segregation.omit, data: census, hierarchy: nested, places: [W14]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PORT(Args, hierarchy, "The places that its areas lie in.", WF_OPTIONAL),
            WF_PARAM(Args, places, "Area ids or names of places, as NAME or LEVEL:NAME.")),
    WF_RESULTS(Results, WF_RESULT(Results, data, "The other areas.")),
    .run = run,
};
