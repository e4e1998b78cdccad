/* A cluster's nearest neighbour is seldom searched for. Each cluster remembers a few candidates,
 * and a floor under the cost of merging with anything else. Ward's cost is reducible: merging two
 * others never brings them nearer than the nearer was. So the floor holds for every cluster that
 * has swallowed no candidate, and a search is due only when all candidates cost more than it. */
#include "agglomerate.h"

#include "grid.h"

enum { CANDIDATES = 16, QUERIES = 64 };
enum { FREE, CHAINED, STALLED };

static constexpr double ROUNDING = 1e-5; /* covers that of single precision */

typedef struct {
    size_t count;
    size_t priced_at; /* the number of live clusters then; 0 if the costs are not to be trusted */
    double floor;
    uint32_t cluster[CANDIDATES]; /* cheapest first */
    double cost[CANDIDATES];
} Shortlist;

/* A cluster has the number of its first point. */
typedef struct {
    WfCall *call;
    WfMatrix *centres;
    double *mass;
    const Grid *grid;
    uint32_t *merged_into;
    size_t *changed_at; /* the number of live clusters after its last merge */
    Shortlist *shortlists;
    uint32_t *waiting; /* for a search */
    size_t waiting_count;

    /* The live clusters, packed into panels. */
    size_t live;
    Word *panels;
    uint32_t *cluster_at, *place_of;
    float *lightness; /* by place: 1 / mass, in units of the greatest first mass */
    double unit;
} Forest;

static double cost_of(const Forest *f, size_t a, size_t b)
{
    return wf_squared_distance(wf_row(f->centres, a), wf_row(f->centres, b), f->centres->width) /
           (1 / f->mass[a] + 1 / f->mass[b]);
}

static uint32_t find(uint32_t *merged_into, uint32_t cluster)
{
    while (merged_into[cluster] != cluster)
        cluster = merged_into[cluster] = merged_into[merged_into[cluster]];
    return cluster;
}

/* Whatever does not fit on the list lowers its floor. */
static void offer(Shortlist *list, uint32_t cluster, double cost)
{
    if (cost > list->floor)
        return;
    size_t at = list->count;
    if (at == CANDIDATES) {
        list->floor = fmax(cost, list->cost[--at]);
        if (cost >= list->cost[at])
            return;
    }
    list->count = at + 1;
    for (; at > 0 && list->cost[at - 1] > cost; at--) {
        list->cost[at] = list->cost[at - 1];
        list->cluster[at] = list->cluster[at - 1];
    }
    list->cost[at] = cost;
    list->cluster[at] = cluster;
}

/* Offers the present owners of some old candidates, at today's costs. */
static void offer_again(const Forest *f, uint32_t cluster, const Shortlist *old, Shortlist *list)
{
    for (size_t c = 0; c < old->count; c++) {
        uint32_t other = find(f->merged_into, old->cluster[c]);
        bool known = other == cluster;
        for (size_t l = 0; l < list->count; l++)
            known |= list->cluster[l] == other;
        if (!known)
            offer(list, other, cost_of(f, cluster, other));
    }
}

static inline bool any_lane(const Lanes *lanes)
{
    typedef int64_t Half __attribute__((vector_size(sizeof(Lanes) / 2), may_alias, aligned(4)));
    Half either = ((const Half *)lanes)[0] | ((const Half *)lanes)[1];
    return either[0] | either[1];
}

/* Offers every live cluster to these clusters' lists: at its cost, or at the grid's bound of it. */
WF_VECTORISED static void scan(const Forest *f, const uint32_t *cluster, size_t count, bool exactly)
{
    const Grid *grid = f->grid;
    const Word *rows[QUERIES] = {0};
    float limit[QUERIES], own[QUERIES], distance[QUERIES][PANEL], error = grid->error;
    double to_cost = f->unit / grid->scale / grid->scale * (1 - ROUNDING);
    for (size_t q = 0; q < count; q++) {
        rows[q] = grid_row(grid, cluster[q]);
        own[q] = f->lightness[f->place_of[cluster[q]]];
        f->shortlists[cluster[q]] = (Shortlist){.floor = limit[q] = INFINITY};
    }
    for (size_t first = 0; first < f->live; first += PANEL) {
        grid_measure(grid, rows, count, panel_at(grid, f->panels, first / PANEL), distance);
        Floats lightness = *(const Floats *)(f->lightness + first);
        for (size_t q = 0; q < count; q++) {
            Floats gap = *(const Floats *)distance[q] - error, both = lightness + own[q];
            gap = (Floats)((Lanes)gap & (gap > 0));
            Lanes near = gap * gap < both * limit[q];
            if (!any_lane(&near))
                continue;
            Shortlist *list = &f->shortlists[cluster[q]];
            for (size_t l = 0; l < wf_min(PANEL, f->live - first); l++) {
                uint32_t other = f->cluster_at[first + l];
                if (near[l] && other != cluster[q])
                    offer(list, other,
                          exactly ? cost_of(f, cluster[q], other)
                                  : gap[l] * gap[l] / both[l] * to_cost);
            }
            limit[q] = (float)(list->floor / to_cost) + (list->floor > 0 ? 1e-20F : 0);
        }
    }
}

/* Prices a list afresh. False if nothing on it is sure to be the nearest. */
static bool refresh(const Forest *f, uint32_t cluster)
{
    Shortlist *list = &f->shortlists[cluster], old = *list;
    list->count = 0;
    offer_again(f, cluster, &old, list);
    list->priced_at = f->live;
    return list->count > 0;
}

/* Makes new lists for some of the waiting clusters. */
static void search(void *context, WfRange range)
{
    const Forest *f = context;
    scan(f, f->waiting + range.begin, range.end - range.begin, false);
    for (const uint32_t *c = f->waiting + range.begin; c < f->waiting + range.end; c++)
        if (!refresh(f, *c))
            scan(f, c, 1, true);
}

/* The cluster's list, with its nearest neighbour first; or NULL if it must wait for a search. */
static const Shortlist *nearest(const Forest *f, uint32_t cluster)
{
    const Shortlist *list = &f->shortlists[cluster];
    bool stands =
        list->count && f->changed_at[list->cluster[0]] >= list->priced_at && list->priced_at;
    return stands || refresh(f, cluster) ? list : NULL;
}

static void put(Forest *f, uint32_t cluster, size_t place)
{
    f->cluster_at[place] = cluster;
    f->place_of[cluster] = (uint32_t)place;
    f->lightness[place] = (float)(f->unit / f->mass[cluster]);
    panels_put(f->grid, f->panels, place, grid_row(f->grid, cluster));
}

static WfMerge merge(Forest *f, uint32_t a, uint32_t b)
{
    double cost = cost_of(f, a, b), mass = f->mass[a] + f->mass[b], share = f->mass[b] / mass;
    double *centre = wf_row(f->centres, a);
    for (size_t j = 0; j < f->centres->width; j++)
        centre[j] += share * (wf_row(f->centres, b)[j] - centre[j]);
    f->mass[a] = mass;
    f->merged_into[b] = a;
    grid_round(f->grid, centre, grid_row(f->grid, a));
    put(f, a, f->place_of[a]);
    put(f, f->cluster_at[--f->live], f->place_of[b]);
    f->changed_at[a] = f->changed_at[b] = f->live;

    /* By Lance and Williams's formula, the cost to a cluster on neither list is a weighted mean of
     * two terms that are no less than these. */
    Shortlist of_a = f->shortlists[a], of_b = f->shortlists[b], *list = &f->shortlists[a];
    *list = (Shortlist){.floor = fmin((1 - share) * of_a.floor + share * of_b.floor,
                                      of_a.floor + of_b.floor - cost)};
    offer_again(f, a, &of_a, list);
    offer_again(f, a, &of_b, list);
    list->priced_at = f->live;
    return (WfMerge){a, b, .increase = cost, .size = mass};
}

/* Follows nearest neighbours from a cluster, merging mutual ones, until the chain is used up or
 * comes to a cluster that must wait. Then the whole chain waits. */
static WfMerge *follow_chain(Forest *f, uint32_t start, uint32_t *chain, uint8_t *state,
                             WfMerge *merges)
{
    size_t length = 0;
    state[chain[length++] = start] = CHAINED;
    while (length > 0 && f->live > 1) {
        uint32_t tip = chain[length - 1], before = chain[length > 1 ? length - 2 : 0];
        const Shortlist *list = nearest(f, tip);
        if (!list) {
            f->waiting[f->waiting_count++] = tip;
            break;
        }
        uint32_t next = list->cluster[0];
        if (length > 1 && (state[next] == CHAINED || list->cost[0] >= cost_of(f, tip, before))) {
            length -= 2;
            state[tip] = state[before] = FREE;
            *merges++ = merge(f, (uint32_t)wf_min(tip, before), (uint32_t)wf_max(tip, before));
        } else if (state[next] == STALLED) {
            break;
        } else {
            state[chain[length++] = next] = CHAINED;
        }
    }
    while (length > 0)
        state[chain[--length]] = STALLED;
    return merges;
}

/* Searches are saved up, since they are far quicker many at a time. */
static bool merge_all(Forest *f, WfMerge *merges)
{
    size_t n = f->live;
    uint32_t *chain = WF_NEW(f->call, uint32_t, n);
    uint8_t *state = WF_NEW(f->call, uint8_t, n);
    while (f->live > 1) {
        f->waiting_count = 0;
        for (uint32_t c = 0; c < n; c++)
            state[c] = FREE;
        for (uint32_t c = 0; c < n; c++)
            while (f->merged_into[c] == c && state[c] == FREE)
                merges = follow_chain(f, c, chain, state, merges);
        if (!wf_parallel(f->call, f->waiting_count, QUERIES, search, f))
            return false;
        wf_progress(f->call, 1 - 0.5 * (double)f->live / (double)n);
    }
    return true;
}

/* Puts merges in order of cost, each after those that made its parts, and numbers the nodes. */
static void sort_merges(WfCall *call, const WfMerge *found, size_t n, WfMerge *merges)
{
    double *rank = WF_NEW(call, double, n), *made_at = WF_NEW(call, double, n);
    for (size_t m = 0; m + 1 < n; m++)
        rank[m] = made_at[found[m].left] =
            fmax(found[m].increase, fmax(made_at[found[m].left], made_at[found[m].right]));
    const uint32_t *order = wf_order(call, rank, n - 1);
    uint32_t *node = WF_NEW(call, uint32_t, n);
    for (uint32_t i = 0; i < n; i++)
        node[i] = i;
    for (size_t m = 0; m + 1 < n; m++) {
        WfMerge next = found[order[m]];
        uint32_t a = node[next.left], b = node[next.right];
        double increase = rank[order[m]];
        merges[m] =
            (WfMerge){a < b ? a : b, a < b ? b : a, sqrt(2 * increase), increase, next.size};
        node[next.left] = (uint32_t)(n + m);
    }
}

bool agglomerate(WfCall *call, WfMatrix *centres, double *mass, WfMerge *merges)
{
    size_t n = centres->rows;
    const Grid *grid = grid_new(call, centres);
    if (!grid)
        return false;
    Forest f = {.call = call,
                .centres = centres,
                .mass = mass,
                .grid = grid,
                .merged_into = WF_NEW(call, uint32_t, n),
                .changed_at = WF_NEW(call, size_t, n),
                .shortlists = WF_NEW(call, Shortlist, n),
                .waiting = WF_NEW(call, uint32_t, n),
                .live = n,
                .panels = panels_new(call, grid, n),
                .cluster_at = WF_NEW(call, uint32_t, n),
                .place_of = WF_NEW(call, uint32_t, n),
                .lightness = WF_NEW(call, float, n + PANEL)};
    for (size_t i = 0; i < n; i++) {
        f.unit = fmax(f.unit, mass[i]);
        f.changed_at[i] = n;
    }
    for (uint32_t i = 0; i < n; i++)
        put(&f, f.merged_into[i] = i, i);
    WfMerge *found = WF_NEW(call, WfMerge, n);
    if (!merge_all(&f, found))
        return false;
    sort_merges(call, found, n, merges);
    return true;
}
