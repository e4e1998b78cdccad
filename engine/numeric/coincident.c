#include <wardflow/kdtree.h>

enum { PAIRS_NAMED = 10, POINTS_AT_ONCE = 1024 };

typedef struct {
    const WfKdTree *tree;
    uint32_t *first; /* for each row, the smallest row at its place */
} Search;

static void find_first(void *context, WfRange positions)
{
    const Search *search = context;
    const WfKdTree *tree = search->tree;
    double squared;
    for (size_t p = positions.begin; p < positions.end; p++)
        wf_kdtree_nearest(tree, tree->points + p * tree->width, WF_NO_ROW, 1,
                          &search->first[tree->row[p]], &squared);
}

void wf_kdtree_note_coincident(WfCall *call, const WfKdTree *tree, const WfKeys *keys,
                               const char *treatment)
{
    Search search = {tree, WF_NEW(call, uint32_t, tree->count)};
    wf_parallel(call, tree->count, POINTS_AT_ONCE, find_first, &search);
    WfTexts pairs = {0};
    for (size_t i = 0; i < tree->count; i++)
        if (search.first[i] != i)
            wf_texts_add(call, &pairs,
                         wf_format(call, "%s = %s", keys->id[i], keys->id[search.first[i]]));
    if (pairs.count)
        wf_note(call, "%s at the same place as another (%s): %s",
                wf_counted(call, pairs.count, "point"), wf_list(call, pairs, PAIRS_NAMED),
                treatment);
}
