#include <string.h>
#include <wardflow/kdtree.h>
#include <wardflow/maths.h>
#include <wardflow/pairs.h>

enum { PAIRS_NAMED = 10 };

static size_t hash_of(const double *point, size_t width)
{
    WfRandom mix = {0};
    for (size_t axis = 0; axis < width; axis++) {
        uint64_t bits;
        memcpy(&bits, &(double){point[axis] + 0.0}, sizeof bits); /* -0 becomes 0 */
        mix.state = wf_random_bits(&(WfRandom){mix.state ^ bits});
    }
    return mix.state;
}

void wf_kdtree_note_coincident(WfCall *call, const WfKdTree *tree, const WfKeys *keys,
                               const char *treatment)
{
    size_t width = tree->width, slots = 2 * tree->count;
    const double **point = WF_NEW(call, const double *, tree->count);
    uint32_t *first_after = WF_NEW(point, uint32_t, slots); /* 1 + the first row at a place */
    for (size_t p = 0; p < tree->count; p++)
        point[tree->row[p]] = tree->points + p * width;
    WfTexts pairs = {0};
    for (uint32_t i = 0; i < tree->count; i++) {
        size_t slot = hash_of(point[i], width) % slots;
        while (first_after[slot] &&
               wf_squared_distance(point[i], point[first_after[slot] - 1], width) > 0)
            slot = (slot + 1) % slots;
        if (first_after[slot])
            wf_texts_add(call, &pairs,
                         wf_format(call, "%s = %s", keys->id[i], keys->id[first_after[slot] - 1]));
        else
            first_after[slot] = i + 1;
    }
    wf_release(call, point);
    if (pairs.count)
        wf_note(call, "%s at the same place as another (%s): %s",
                wf_counted(call, pairs.count, "point"), wf_list(call, pairs, PAIRS_NAMED),
                treatment);
}
