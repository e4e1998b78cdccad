#include "density.h"

/* A node of the single-linkage tree: the rows first, then the merges, lowest first. */
typedef struct {
    uint32_t event; /* the topmost of the merges of one height that this node hangs from */
    uint32_t size, least_row;
    uint32_t large; /* of an event: how many of its parts are big enough to be clusters */
    uint32_t branch;
    double
        height; /* for a part too small to be a cluster, becomes the height at which it fell out */
} Node;

static Node *single_linkage(WfCall *call, const WfLink *spanning, uint32_t rows)
{
    Node *nodes = WF_NEW(call, Node, 2 * (size_t)rows);
    double *weight = WF_NEW(call, double, rows);
    for (uint32_t i = 0; i < rows; i++) {
        nodes[i] = (Node){.size = 1, .least_row = i, .height = -1};
        weight[i] = spanning[i].weight;
    }
    const uint32_t *order = wf_order(call, weight, rows - 1);
    uint32_t *sets = wf_sets_new(call, rows), *top = wf_sets_new(call, rows);
    for (uint32_t m = 0; m + 1 < rows; m++) {
        WfLink link = spanning[order[m]];
        uint32_t a = wf_sets_find(sets, link.from), b = wf_sets_find(sets, link.to);
        nodes[top[a]].event = nodes[top[b]].event = rows + m;
        nodes[rows + m] = (Node){.size = nodes[top[a]].size + nodes[top[b]].size,
                                 .least_row = a < b ? a : b,
                                 .height = link.weight};
        wf_sets_join(sets, a, b);
        top[a] = top[b] = rows + m;
    }
    return nodes;
}

/* Merges of equal height become one event with many parts, so their order cannot matter. Those
 * that are absorbed get the size 0. */
static void join_equal_heights(Node *nodes, size_t root, size_t min_cluster_size)
{
    for (Node *node = nodes + root; node-- > nodes;) {
        if (nodes[node->event].size == 0)
            node->event = nodes[node->event].event;
        if (node->height == nodes[node->event].height)
            node->size = 0;
        nodes[node->event].large += node->size >= min_cluster_size;
    }
}

/* Puts the branches in an order that does not depend on which spanning tree was found. */
static void renumber(WfCall *call, Condensed *tree, const double *least_row, size_t rows)
{
    const uint32_t *by_row = wf_order(call, least_row, tree->count);
    double *falling = WF_NEW(call, double, tree->count);
    for (size_t b = 0; b < tree->count; b++)
        falling[b] = -tree->branches[by_row[b]].appears;
    const uint32_t *order = wf_order(call, falling, tree->count);
    uint32_t *number = WF_NEW(call, uint32_t, tree->count);
    Branch *sorted = WF_NEW(call, Branch, tree->count);
    for (uint32_t b = 0; b < tree->count; b++) {
        number[by_row[order[b]]] = b;
        sorted[b] = tree->branches[by_row[order[b]]];
        sorted[b].parent = number[sorted[b].parent];
    }
    tree->branches = sorted;
    for (size_t i = 0; i < rows; i++)
        tree->branch[i] = number[tree->branch[i]];
}

Condensed condense(WfCall *call, const WfLink *spanning, size_t rows, size_t min_cluster_size)
{
    Node *nodes = single_linkage(call, spanning, (uint32_t)rows);
    size_t root = 2 * rows - 2, most = 2 * (rows / min_cluster_size);
    join_equal_heights(nodes, root, min_cluster_size);
    Condensed tree = {1, WF_NEW(call, Branch, most), WF_NEW(call, uint32_t, rows),
                      WF_NEW(call, double, rows)};
    double *least_row = WF_NEW(call, double, most);
    tree.branches[0] = (Branch){0, (uint32_t)rows, INFINITY, INFINITY};
    for (Node *node = nodes + root; node-- > nodes;) {
        const Node *event = &nodes[node->event];
        if (node->size == 0)
            continue;
        Branch *branch = &tree.branches[node->branch = event->branch];
        branch->ends = fmin(branch->ends, event->height);
        if (node->size < min_cluster_size) {
            node->height = event->height;
        } else if (event->large > 1) {
            least_row[tree.count] = node->least_row;
            tree.branches[tree.count] =
                (Branch){event->branch, node->size, event->height, INFINITY};
            node->branch = (uint32_t)tree.count++;
        }
    }
    for (size_t i = 0; i < rows; i++) {
        tree.branch[i] = nodes[i].branch;
        tree.leaves[i] = nodes[i].height;
    }
    renumber(call, &tree, least_row, rows);
    return tree;
}
