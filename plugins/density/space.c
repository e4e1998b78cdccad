#include "density.h"

enum {
    WIDEST_FOR_TREE = 12,  /* eigenvectors lie near a thin surface, so pruning still pays */
    SPARE_NEIGHBOURS = 20, /* longer lists leave fewer basins to join by measuring */
};

static bool check_magnitude(WfCall *call, const WfMatrix *points)
{
    for (size_t c = 0; c < points->rows * points->width; c++)
        if (fabs(points->cells[c]) > 1e100)
            return wf_fail(call, "'%s' lies too far out to measure distances to; rescale the data",
                           points->keys->id[c / points->width]);
    return true;
}

bool space_init(Space *space, WfCall *call, const WfDistance *distance, int min_points)
{
    const WfMatrix *points = distance->points;
    *space = (Space){call, distance, points->rows, (size_t)min_points};
    if (space->min_points > space->count)
        return wf_fail(call, "min_points = %d is more than the data's %s; lower it", min_points,
                       wf_counted(call, space->count, "point"));
    if (!check_magnitude(call, points))
        return false;
    if (space->count == 1 || (!distance->measure && points->width <= WIDEST_FOR_TREE))
        space->tree = wf_kdtree_new(call, points->cells, points->rows, points->width);
    else
        space->nearest = wf_neighbours(
            call, distance, wf_min(space->min_points + SPARE_NEIGHBOURS, space->count - 1));
    return !wf_failed(call);
}

typedef struct {
    const Space *space;
    double *heaps; /* for each thread, the least squared distances so far, greatest on top */
    double *core;
} Coring;

static void replace_greatest(double *heap, size_t count, double value)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

static void gather(const Space *space, uint32_t index, size_t p, double *heap)
{
    const WfKdNode *node = &space->tree->nodes[index];
    if (node->left) {
        Children children = children_of(space->tree, node, p);
        for (size_t c = 0; c < 2 && children.gap[c] < heap[0]; c++)
            gather(space, children.node[c], p, heap);
        return;
    }
    for (size_t q = node->begin; q < node->end; q++) {
        double squared = squared_between(space->tree, p, q);
        if (squared < heap[0])
            replace_greatest(heap, space->min_points, squared);
    }
}

/* Keeps the threads' heaps out of one another's cache lines. */
static size_t heap_stride(const Space *space)
{
    return space->min_points + 16;
}

static void find_cores(void *context, WfRange range)
{
    const Coring *c = context;
    double *heap = c->heaps + (size_t)range.thread * heap_stride(c->space);
    for (size_t p = range.begin; p < range.end; p++) {
        for (size_t k = 0; k < c->space->min_points; k++)
            heap[k] = INFINITY;
        gather(c->space, 0, p, heap);
        c->core[p] = heap[0];
    }
}

const double *squared_cores(const Space *space)
{
    Coring c = {space, WF_NEW(space->call, double, (size_t)wf_threads() * heap_stride(space)),
                WF_NEW(space->call, double, space->count)};
    wf_parallel(space->call, space->count, POINTS_AT_ONCE, find_cores, &c);
    return c.core;
}

const double *core_distances(const Space *space)
{
    double *core = WF_NEW(space->call, double, space->count);
    const double *squared = space->tree ? squared_cores(space) : NULL;
    for (size_t i = 0; i < space->count; i++)
        if (squared)
            core[space->tree->row[i]] = wf_distance_from_squared(space->distance, squared[i]);
        else if (space->min_points > 1)
            core[i] = space->nearest->distance[i * space->nearest->k + space->min_points - 2];
    return core;
}

WfTable *clusters_of(const Space *space, const uint32_t *label, const WfClasses **classes)
{
    WfCall *call = space->call;
    WfClasses *found = wf_classes_new(call, space->distance->keys);
    size_t count = wf_classes_add_labels(found, "cluster", label, space->count)->count, noise = 0;
    for (size_t i = 0; i < space->count; i++)
        noise += label[i] == WF_NO_CLASS;
    wf_finding(call, "%s, and %s of noise (%.1f%%)", wf_counted(call, count, "cluster"),
               wf_counted(call, noise, "point"), 100 * (double)noise / (double)space->count);
    *classes = found;
    const WfTable *codes = wf_convert(call, found, WF_TABLE);
    WfTable *table = wf_table_new(call, found->keys);
    wf_table_add_from(table, codes, codes->columns, NULL);
    return table;
}
