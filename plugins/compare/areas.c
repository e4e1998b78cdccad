#include "areas.h"

enum { IDS_NAMED = 10 };

static void note_only(WfCall *call, WfTexts ids, const char *side)
{
    if (ids.count)
        wf_note(call, "the areas differ: left out %s that only the %s has: %s",
                wf_counted(call, ids.count, "area"), side, wf_list(call, ids, IDS_NAMED));
}

const WfKeys *common_areas(WfCall *call, const WfKeys *a, const WfKeys *b, size_t fewest)
{
    const uint32_t *in_b = wf_keys_match(call, a, b);
    uint32_t *rows = WF_NEW(call, uint32_t, a->count), count = 0;
    for (uint32_t i = 0; i < a->count; i++)
        if (in_b[i] != WF_NO_ROW)
            rows[count++] = i;
    if (count < fewest) {
        wf_fail(call, "the two have %s in common, which is too few to compare",
                wf_counted(call, count, "area"));
        return NULL;
    }
    note_only(call, wf_keys_unmatched(call, a, in_b), "first");
    if (count < b->count)
        note_only(call, wf_keys_unmatched(call, b, wf_keys_match(call, b, a)), "second");
    return wf_keys_subset(call, a, count, rows);
}
