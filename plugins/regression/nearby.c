#include "nearby.h"

#include <string.h>

enum { FEW = 24, WHOLE_NODE = 64, DEEPEST = 8 };

Nearby nearby_new(WfCall *call, const WfKdTree *tree, const WfDistance *distance)
{
    return (Nearby){tree,
                    distance,
                    0,
                    WF_NEW(call, Near, tree->count + 1),
                    WF_NEW(call, Near, tree->count + 1),
                    WF_NEW(call, uint32_t, 2 * tree->count + 2),
                    WF_NEW(call, double, tree->count)};
}

static void gather(Nearby *nearby, size_t index, const double *point, double limit)
{
    const WfKdTree *tree = nearby->tree;
    const WfKdNode *node = &tree->nodes[index];
    if (wf_kdtree_gap(tree, index, point) > limit)
        return;
    if (node->left && node->end - node->begin > WHOLE_NODE) {
        gather(nearby, node->left, point, limit);
        gather(nearby, node->right, point, limit);
        return;
    }
    size_t count = nearby->count, width = tree->width;
    for (size_t p = node->begin; p < node->end; p++) {
        const double *other = tree->points + p * width;
        double x = point[0] - other[0], y = point[1] - other[1],
               z = width > 2 ? point[2] - other[2] : 0;
        double squared = x * x + y * y + z * z;
        nearby->spare[count] = (Near){squared, p};
        count += squared <= limit;
    }
    nearby->count = count;
}

/* Points on a map are spread about evenly in squared distance, so buckets nearly sort them. A
 * crowded bucket is spread again. */
static void spread(const Near *from, Near *to, size_t count, Near *spare, uint32_t *starts,
                   int depth)
{
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = from[i].squared < low ? from[i].squared : low;
        high = from[i].squared > high ? from[i].squared : high;
    }
    double scale = (double)(2 * count - 1) / (high - low);
    if (!isfinite(scale)) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    memset(starts, 0, (2 * count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[(uint32_t)((from[i].squared - low) * scale) + 1]++;
    uint32_t fullest = 0;
    for (uint32_t b = 1, sum = 0; b <= 2 * count; b++) {
        fullest = starts[b] > fullest ? starts[b] : fullest;
        starts[b] = sum += starts[b];
    }
    for (size_t i = 0; i < count; i++)
        to[starts[(uint32_t)((from[i].squared - low) * scale)]++] = from[i];
    for (size_t begin = 0, end = 0; fullest > FEW && depth < DEEPEST && begin < count;
         begin = end) {
        uint32_t bucket = (uint32_t)((to[begin].squared - low) * scale);
        while (end < count && (uint32_t)((to[end].squared - low) * scale) == bucket)
            end++;
        if (end - begin > FEW)
            spread(memcpy(spare, to + begin, (end - begin) * sizeof *to), to + begin, end - begin,
                   spare, starts, depth + 1);
    }
}

/* Returns the chord to the k-th. */
static double collect(Nearby *nearby, const double *point, double chord, size_t k)
{
    nearby->count = 0;
    gather(nearby, 0, point, chord * chord * (1 + 1e-6));
    Near *item = nearby->item;
    spread(nearby->spare, item, nearby->count, nearby->spare, nearby->starts, 0);
    for (size_t i = 1; i < nearby->count; i++) {
        Near next = item[i];
        size_t at = i;
        for (; at > 0 && item[at - 1].squared > next.squared; at--)
            item[at] = item[at - 1];
        item[at] = next;
    }
    double reach = sqrt(item[k - 1].squared);
    for (size_t i = 0; nearby->distance->finish && i < nearby->count; i++)
        wf_square_arcs(&item[i].squared, 1);
    return reach;
}

/* The farthest of any k points bounds the k-th nearest; those beside it in the tree are close. */
static double bound_from_tree(const WfKdTree *tree, size_t position, size_t k)
{
    size_t first = wf_min(position - wf_min(position, k / 2), tree->count - k);
    double farthest = 0;
    for (size_t p = first; p < first + k; p++)
        farthest = fmax(farthest, wf_squared_distance(tree->points + position * tree->width,
                                                      tree->points + p * tree->width, tree->width));
    return sqrt(farthest);
}

void nearby_nearest(Nearby *nearby, size_t position, size_t k)
{
    const WfKdTree *tree = nearby->tree;
    const double *point = tree->points + position * tree->width;
    double bound = nearby->last
                       ? nearby->reach + sqrt(wf_squared_distance(point, nearby->last, tree->width))
                       : bound_from_tree(tree, position, k);
    nearby->reach = collect(nearby, point, bound, k);
    nearby->last = point;
}

/* No chord is longer than its arc. */
void nearby_within(Nearby *nearby, size_t position, double radius)
{
    collect(nearby, nearby->tree->points + position * nearby->tree->width, radius, 1);
}
