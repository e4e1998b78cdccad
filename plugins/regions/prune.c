/* Areas are held by their position in a depth-first walk of the forest. So a tree is a run of
 * `members` with its root first, and every subtree is a run within that. */
#include <string.h>

#include "heap.h"
#include "regions.h"

enum { CUTS_AT_ONCE = 1024 };

/* Closing a region as soon as it reaches the floor, from the leaves inwards, makes the most regions
 * that a tree can hold (Perl and Schach 1981). This is the state of that count. */
typedef struct {
    double regions, open;
} Room;

typedef struct {
    Entry offer; /* of its best cut */
    uint32_t begin, end;
    uint32_t cut; /* the member whose link to its parent is the best to cut */
    bool wastes;  /* after that cut, the two sides have room for one region fewer */
} Tree;

typedef struct {
    const Map *map;
    CutRule rule;
    uint32_t *members, *spare;
    Tree *trees;
    size_t tree_count;
    Entry *offers;
    double slack; /* room for regions beyond those asked for */
    /* By position. Sizes and sums are of the subtree, within its present tree. */
    uint32_t *row, *parent, *size;
    double *sum, *gain, *mass, *mean;
    Room *below, *around;
    uint32_t root;
} Pruning;

static double *sum_of(const Pruning *p, uint32_t position)
{
    return p->sum + position * p->map->data->width;
}

WF_VECTORISED static void add_scaled(double *restrict sum, const double *restrict x, double scale,
                                     size_t width)
{
    for (size_t j = 0; j < width; j++)
        sum[j] += scale * x[j];
}

static void walk(Pruning *p, Links forest)
{
    WfCall *call = p->map->call;
    size_t n = p->map->data->rows;
    WfLink *ranked = WF_NEW(call, WfLink, forest.count);
    for (size_t e = 0; e < forest.count; e++)
        ranked[e] = (WfLink){forest.link[e].from, forest.link[e].to, (double)e + 1};
    const WfGraph *graph =
        wf_graph_from_links(call, p->map->data->keys, ranked, forest.count, false);
    WfLink *stack = WF_NEW(call, WfLink, n); /* from a parent's position to a child's row */
    bool *seen = WF_NEW(call, bool, n);
    for (uint32_t first = 0, at = 0; first < n; first++) {
        if (seen[first])
            continue;
        uint32_t begin = at;
        stack[0] = (WfLink){WF_NO_ROW, first};
        for (size_t depth = 1; depth > 0; at++) {
            WfLink step = stack[--depth];
            seen[step.to] = true;
            p->members[at] = at;
            p->row[at] = step.to;
            p->parent[at] = step.from;
            p->gain[at] = step.weight;
            p->mass[at] = p->map->mass[step.to];
            for (size_t e = graph->start[step.to]; e < graph->start[step.to + 1]; e++)
                if (!seen[graph->to[e]])
                    stack[depth++] = (WfLink){at, graph->to[e], graph->weight[e]};
        }
        p->trees[p->tree_count++] = (Tree){.begin = begin, .end = at};
    }
}

/* Sums are taken from the first area, so that a large offset costs no digits. */
static void sum_subtrees(const Pruning *p)
{
    const WfMatrix *data = p->map->data;
    for (uint32_t v = (uint32_t)data->rows; v-- > 0;) {
        uint32_t parent = p->parent[v];
        p->size[v]++;
        if (parent != WF_NO_ROW)
            p->size[parent] += p->size[v];
        if (p->rule != GREATEST_GAIN)
            continue;
        double *sum = sum_of(p, v);
        const double *x = wf_row(data, p->row[v]);
        for (size_t j = 0; j < data->width; j++)
            sum[j] += x[j] - data->cells[j];
        if (parent != WF_NO_ROW)
            add_scaled(sum_of(p, parent), sum, 1, data->width);
    }
}

static Room closed(const Pruning *p, Room room)
{
    return room.open >= p->map->floor ? (Room){room.regions + 1, 0} : room;
}

/* The room on the parent's side of a member's link. */
static Room room_above(const Pruning *p, uint32_t v)
{
    Room all = p->around[p->parent[v]], own = closed(p, p->below[v]);
    return closed(p, (Room){all.regions - own.regions, all.open - own.open});
}

/* Counts room from the leaves up, then from the root down. Returns the whole tree's. */
static double measure_room(const Pruning *p, const uint32_t *members, size_t count)
{
    for (size_t m = 0; m < count; m++)
        p->below[members[m]] = (Room){0, p->mass[members[m]]};
    for (size_t m = count - 1; m > 0; m--) {
        Room own = closed(p, p->below[members[m]]), *parent = &p->below[p->parent[members[m]]];
        *parent = (Room){parent->regions + own.regions, parent->open + own.open};
    }
    p->around[members[0]] = p->below[members[0]];
    for (size_t m = 1; m < count; m++) {
        Room above = room_above(p, members[m]), below = p->below[members[m]];
        p->around[members[m]] = (Room){above.regions + below.regions, above.open + below.open};
    }
    return closed(p, p->below[members[0]]).regions;
}

/* The squared length of sum - size * mean, in lanes that every instruction set adds alike. */
WF_VECTORISED static double departure(const double *sum, double size, const double *mean,
                                      size_t width)
{
    enum { LANES = 8 };
    double lane[LANES] = {0}, total = 0;
    size_t j = 0;
    for (; j + LANES <= width; j += LANES)
        for (size_t l = 0; l < LANES; l++)
            lane[l] += (sum[j + l] - size * mean[j + l]) * (sum[j + l] - size * mean[j + l]);
    for (; j < width; j++)
        total += (sum[j] - size * mean[j]) * (sum[j] - size * mean[j]);
    return total + ((lane[0] + lane[4]) + (lane[1] + lane[5])) +
           ((lane[2] + lane[6]) + (lane[3] + lane[7]));
}

/* How far the sum of squares would fall if each of the candidates in `spare` were cut off. */
static void weigh_cuts(void *context, WfRange range)
{
    const Pruning *p = context;
    double whole = p->size[p->root];
    for (size_t c = range.begin; c < range.end; c++) {
        uint32_t v = p->spare[c];
        double size = p->size[v];
        p->gain[v] = departure(sum_of(p, v), size, p->mean, p->map->data->width) * whole /
                     (size * (whole - size));
    }
}

/* Queues the tree's best cut among those that leave the request possible. */
static void offer_cut(Pruning *p, Tree *tree)
{
    const uint32_t *members = p->members + tree->begin;
    size_t count = tree->end - tree->begin, candidates = 0;
    double room = measure_room(p, members, count);
    for (size_t m = 1; m < count; m++) {
        double inside = closed(p, p->below[members[m]]).regions;
        double outside = room_above(p, members[m]).regions;
        if (inside > 0 && outside > 0 && room - inside - outside <= p->slack)
            p->spare[candidates++] = members[m];
    }
    if (candidates == 0)
        return;
    if (p->rule == GREATEST_GAIN) {
        p->root = members[0];
        for (size_t j = 0; j < p->map->data->width; j++)
            p->mean[j] = sum_of(p, p->root)[j] / (double)count;
        wf_parallel(p->map->call, candidates, CUTS_AT_ONCE, weigh_cuts, p);
    }
    tree->offer = (Entry){INFINITY};
    for (const uint32_t *v = p->spare; v < p->spare + candidates; v++) {
        Entry entry = {-p->gain[*v], p->row[*v]};
        if (precedes(&entry, &tree->offer)) {
            tree->offer = entry;
            tree->cut = *v;
        }
    }
    tree->wastes = closed(p, p->below[tree->cut]).regions + room_above(p, tree->cut).regions < room;
    heap_add(&p->offers, &tree->offer);
}

/* Moves the subtree to the end of its tree's run, where it becomes a new tree. */
static void cut(Pruning *p, Tree *tree)
{
    uint32_t v = tree->cut, size = p->size[v], *run = p->members + tree->begin;
    for (uint32_t above = p->parent[v]; above != WF_NO_ROW; above = p->parent[above]) {
        p->size[above] -= size;
        if (p->rule == GREATEST_GAIN)
            add_scaled(sum_of(p, above), sum_of(p, v), -1, p->map->data->width);
    }
    p->parent[v] = WF_NO_ROW;
    while (*run != v)
        run++;
    tree->end -= size;
    memcpy(p->spare, run, size * sizeof *run);
    memmove(run, run + size, (size_t)(p->members + tree->end - run) * sizeof *run);
    memcpy(p->members + tree->end, p->spare, size * sizeof *run);
    p->trees[p->tree_count++] = (Tree){.begin = tree->end, .end = tree->end + size};
    p->slack -= tree->wastes;
}

const WfClasses *prune(const Map *map, Links forest, size_t count, CutRule rule)
{
    WfCall *call = map->call;
    size_t n = map->data->rows, width = map->data->width;
    Pruning p = {map,
                 rule,
                 .members = WF_NEW(call, uint32_t, n),
                 .spare = WF_NEW(call, uint32_t, n),
                 .trees = WF_NEW(call, Tree, count),
                 .slack = -(double)count,
                 .row = WF_NEW(call, uint32_t, n),
                 .parent = WF_NEW(call, uint32_t, n),
                 .size = WF_NEW(call, uint32_t, n),
                 .sum = WF_NEW(call, double, rule == GREATEST_GAIN ? n * width : 0),
                 .gain = WF_NEW(call, double, n),
                 .mass = WF_NEW(call, double, n),
                 .mean = WF_NEW(call, double, width),
                 .below = WF_NEW(call, Room, n),
                 .around = WF_NEW(call, Room, n)};
    walk(&p, forest);
    sum_subtrees(&p);
    for (const Tree *tree = p.trees; tree < p.trees + p.tree_count; tree++)
        p.slack += measure_room(&p, p.members + tree->begin, tree->end - tree->begin);
    for (uint32_t t = 0; p.slack >= 0 && t < p.tree_count; t++)
        offer_cut(&p, &p.trees[t]);
    while (p.tree_count < count && p.offers) {
        Tree *tree = (Tree *)p.offers;
        heap_remove(&tree->offer);
        if (!tree->wastes || p.slack > 0) {
            cut(&p, tree);
            offer_cut(&p, &p.trees[p.tree_count - 1]);
        }
        offer_cut(&p, tree);
        wf_progress(call, (double)p.tree_count / (double)count);
    }
    if (p.tree_count < count || p.slack < 0) {
        wf_fail(call,
                "count = %zu cannot be met with %s: this method's spanning tree has room for only "
                "%s of that size. Lower either",
                count, map->constraint,
                wf_counted(call, p.slack < 0 ? count - (size_t)-p.slack : p.tree_count, "region"));
        return NULL;
    }
    for (uint32_t t = 0; t < count; t++)
        for (size_t m = p.trees[t].begin; m < p.trees[t].end; m++)
            p.spare[p.row[p.members[m]]] = t;
    return regions_of(map, p.spare, count);
}
