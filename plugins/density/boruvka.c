/* In each round every component takes its lightest link out. Points go by their position in the
 * k-d tree, and weights are squared. */
#include <stdatomic.h>

#include "density.h"

#define MIXED UINT32_MAX

typedef struct {
    const WfKdTree *tree;
    const double *core;
    uint32_t *component;
    uint32_t *to;       /* the far end of a point's lightest link out, or WF_NO_ROW if not known */
    double *weight;     /* that link's weight, or a lower bound on it */
    SharedBound *bound; /* by component */
    uint32_t *node_component;
    double *node_core; /* the least in the node */
} Forest;

typedef struct {
    const Forest *forest;
    size_t from;
    uint32_t component, to;
    double least, weight;
} Search;

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static void search(Search *s, uint32_t index)
{
    const Forest *f = s->forest;
    const WfKdNode *node = &f->tree->nodes[index];
    if (f->node_component[index] == s->component ||
        greater(f->node_core[index], s->least) >= s->weight)
        return;
    if (node->left) {
        Children children = children_of(f->tree, node, s->from);
        for (size_t c = 0; c < 2 && children.gap[c] < s->weight; c++)
            search(s, children.node[c]);
        return;
    }
    for (uint32_t q = node->begin; q < node->end; q++) {
        double weight =
            greater(squared_between(f->tree, s->from, q), greater(f->core[q], s->least));
        if (weight < s->weight && f->component[q] != s->component) {
            s->weight = weight;
            s->to = q;
        }
    }
}

static void search_points(void *context, WfRange range)
{
    const Forest *f = context;
    for (size_t p = range.begin; p < range.end; p++) {
        SharedBound *bound = &f->bound[f->component[p]];
        Search s = {f,
                    p,
                    f->component[p],
                    WF_NO_ROW,
                    f->weight[p],
                    atomic_load_explicit(bound, memory_order_relaxed)};
        if (f->to[p] != WF_NO_ROW || s.least >= s.weight)
            continue;
        search(&s, 0);
        f->weight[p] = s.weight;
        if ((f->to[p] = s.to) != WF_NO_ROW)
            atomic_store_explicit(bound, s.weight, memory_order_relaxed);
    }
}

static void label_nodes(const Forest *f)
{
    for (size_t index = f->tree->node_count; index-- > 0;) {
        const WfKdNode *node = &f->tree->nodes[index];
        uint32_t shared = f->component[node->begin];
        double least =
            node->left ? fmin(f->node_core[node->left], f->node_core[node->right]) : INFINITY;
        if (node->left &&
            (f->node_component[node->left] != shared || f->node_component[node->right] != shared))
            shared = MIXED;
        for (size_t p = node->begin; !node->left && p < node->end; p++) {
            shared = f->component[p] == shared ? shared : MIXED;
            least = f->core[p] < least ? f->core[p] : least;
        }
        f->node_component[index] = shared;
        f->node_core[index] = least;
    }
}

/* Finds the point of each component whose known link is lightest, and bounds the component by it.
 */
static void choose_lightest(const Forest *f, uint32_t *lightest)
{
    for (uint32_t p = 0; p < f->tree->count; p++) {
        uint32_t own = f->component[p];
        if (own == p)
            atomic_init(&f->bound[own], INFINITY);
        if (f->to[p] != WF_NO_ROW && f->component[f->to[p]] == own)
            f->to[p] = WF_NO_ROW;
        if (f->to[p] != WF_NO_ROW && f->weight[p] < f->bound[own]) {
            atomic_init(&f->bound[own], f->weight[p]);
            lightest[own] = p;
        }
    }
}

WfLink *span_by_boruvka(const Space *space)
{
    WfCall *call = space->call;
    const WfKdTree *tree = space->tree;
    size_t n = space->count;
    Forest f = {tree,
                squared_cores(space),
                wf_sets_new(call, n),
                WF_NEW(call, uint32_t, n),
                WF_NEW(call, double, n),
                WF_NEW(call, SharedBound, n),
                WF_NEW(call, uint32_t, tree->node_count),
                WF_NEW(call, double, tree->node_count)};
    for (size_t p = 0; p < n; p++) {
        f.to[p] = WF_NO_ROW;
        f.weight[p] = f.core[p];
    }
    WfLink *links = WF_NEW(call, WfLink, n);
    uint32_t *sets = wf_sets_new(call, n), *lightest = WF_NEW(call, uint32_t, n);
    for (size_t count = 0; count + 1 < n;) {
        label_nodes(&f);
        choose_lightest(&f, lightest);
        wf_parallel(call, n, POINTS_AT_ONCE, search_points, &f);
        choose_lightest(&f, lightest);
        for (uint32_t c = 0; c < n; c++) {
            uint32_t p = lightest[c];
            if (f.component[c] == c && wf_sets_join(sets, p, f.to[p]))
                links[count++] = (WfLink){tree->row[p], tree->row[f.to[p]],
                                          wf_distance_from_squared(space->distance, f.weight[p])};
        }
        for (uint32_t p = 0; p < n; p++)
            f.component[p] = wf_sets_find(sets, p);
    }
    return links;
}
