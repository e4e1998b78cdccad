/* Only the borders between adjoining clusters have costs, so memory grows with the number of links.
 *
 * A large cluster may swallow thousands of areas one by one and hardly move, and it would take
 * quadratic time to measure all its borders after each. So a border is kept by its larger side,
 * under the key sqrt(cost) + drift, where the drift sums bounds on how far each of that cluster's
 * merges could lower the root of any cost. The key less the present drift is then a lower bound,
 * and a border is measured again only when it comes first, or when its smaller side changes. */
#include <string.h>

#include "heap.h"
#include "regions.h"

enum { PAIRS_AT_ONCE = 1 << 14 };
static constexpr double ROUNDED_UP = 1 + 1e-6;

/* Its rank is that of the shortest link across it. */
typedef struct {
    Entry kept, lent; /* in the heaps of its larger and of its smaller side */
    double cost;
    uint32_t larger, smaller;
    uint32_t measured_at; /* the size of the larger, then */
} Border;

typedef struct {
    Entry offer; /* the cheapest border that it keeps */
    Entry *kept, *lent;
    double drift, squares; /* the sum of squares about its centre */
    uint32_t size;
} Cluster;

/* A neighbour of two clusters that are merging. */
typedef struct {
    uint32_t cluster, border;
    double cost[2]; /* of its border with each, or NaN */
} Neighbour;

typedef struct {
    const Map *map;
    Linkage linkage;
    Links links;
    Border *borders;
    Cluster *clusters; /* each goes by one of its areas */
    Entry *offers;
    double *centres;
    uint32_t *next; /* the areas of a cluster form a ring */
    Neighbour *neighbours;
    uint32_t neighbour_count, *listed_after; /* by cluster: 1 + its place among those, or 0 */
    uint32_t *rows;
    double *farthest;
} Merging;

static double *centre_of(const Merging *m, uint32_t cluster)
{
    return m->centres + cluster * m->map->data->width;
}

static double ward_cost(const Merging *m, uint32_t a, uint32_t b)
{
    double first = m->clusters[a].size, second = m->clusters[b].size;
    return wf_squared_distance(centre_of(m, a), centre_of(m, b), m->map->data->width) * first *
           second / (first + second);
}

/* The mean squared distance over all pairs follows from the centres and the spreads. */
static double average_cost(const Merging *m, uint32_t a, uint32_t b)
{
    const Cluster *first = &m->clusters[a], *second = &m->clusters[b];
    return wf_squared_distance(centre_of(m, a), centre_of(m, b), m->map->data->width) +
           (first->squares / first->size + second->squares / second->size);
}

typedef struct {
    const WfMatrix *data;
    const uint32_t *many, *few;
    size_t few_count;
    double *farthest; /* by chunk */
} Spanning;

static void span(void *context, WfRange range)
{
    const Spanning *s = context;
    double farthest = 0;
    for (size_t i = range.begin; i < range.end; i++)
        for (size_t j = 0; j < s->few_count; j++) {
            double squared = wf_squared_distance(wf_row(s->data, s->many[i]),
                                                 wf_row(s->data, s->few[j]), s->data->width);
            farthest = squared > farthest ? squared : farthest;
        }
    s->farthest[range.chunk] = farthest;
}

static size_t list_areas(const Merging *m, uint32_t cluster, uint32_t *rows)
{
    for (size_t i = 0; i < m->clusters[cluster].size; i++)
        rows[i] = i ? m->next[rows[i - 1]] : cluster;
    return m->clusters[cluster].size;
}

/* No pair of areas is measured twice, since clusters that adjoin go on adjoining. */
static double complete_cost(const Merging *m, uint32_t a, uint32_t b)
{
    if (m->clusters[a].size < m->clusters[b].size)
        return complete_cost(m, b, a);
    size_t many = list_areas(m, a, m->rows), few = list_areas(m, b, m->rows + many);
    size_t grain = 1 + PAIRS_AT_ONCE / (few + 1);
    wf_parallel(m->map->call, many, grain, span,
                &(Spanning){m->map->data, m->rows, m->rows + many, few, m->farthest});
    double farthest = 0;
    for (size_t chunk = 0; chunk < wf_chunks(many, grain); chunk++)
        farthest = fmax(farthest, m->farthest[chunk]);
    return farthest;
}

static double cost_from_centres(const Merging *m, uint32_t a, uint32_t b)
{
    return m->linkage == WARD ? ward_cost(m, a, b) : average_cost(m, a, b);
}

static void keep(Merging *m, Border *border, double cost)
{
    Cluster *keeper = &m->clusters[border->larger];
    border->cost = cost;
    border->measured_at = keeper->size;
    border->kept.key = sqrt(cost) + keeper->drift;
    heap_add(&keeper->kept, &border->kept);
}

static void open_border(Merging *m, uint32_t rank, uint32_t a, uint32_t b, double cost)
{
    Border *border = &m->borders[rank];
    bool swap = m->clusters[b].size > m->clusters[a].size;
    *border =
        (Border){{.rank = rank}, {.rank = rank}, .larger = swap ? b : a, .smaller = swap ? a : b};
    heap_add(&m->clusters[border->smaller].lent, &border->lent);
    keep(m, border, cost);
}

static void renew_offer(Merging *m, uint32_t index)
{
    Cluster *cluster = &m->clusters[index];
    Border *first = NULL;
    while (cluster->kept &&
           (first = &m->borders[cluster->kept->rank])->measured_at != cluster->size) {
        heap_remove(&first->kept);
        keep(m, first, cost_from_centres(m, index, first->smaller));
    }
    if (first && cluster->offer.place && cluster->offer.key == first->cost &&
        cluster->offer.rank == first->kept.rank)
        return;
    heap_remove(&cluster->offer);
    if (first) {
        cluster->offer = (Entry){first->cost, first->kept.rank};
        heap_add(&m->offers, &cluster->offer);
    }
}

/* Closes the borders in a heap of pair[side], and lists who lay across them. */
static void close_borders(Merging *m, Entry *const *heap, const uint32_t pair[2], size_t side)
{
    while (*heap) {
        uint32_t rank = (uint32_t)(*heap)->rank;
        Border *border = &m->borders[rank];
        heap_remove(&border->kept);
        heap_remove(&border->lent);
        uint32_t other = border->larger == pair[side] ? border->smaller : border->larger;
        if (other == pair[!side])
            continue;
        if (!m->listed_after[other]) {
            m->neighbours[m->neighbour_count++] = (Neighbour){other, rank, {NAN, NAN}};
            m->listed_after[other] = m->neighbour_count;
        }
        Neighbour *neighbour = &m->neighbours[m->listed_after[other] - 1];
        neighbour->border = (uint32_t)wf_min(neighbour->border, rank);
        neighbour->cost[side] = border->cost;
    }
}

static void absorb(const Merging *m, uint32_t a, uint32_t b)
{
    Cluster *first = &m->clusters[a], *second = &m->clusters[b];
    size_t width = m->map->data->width;
    double spread = sqrt(first->squares / first->size), *centre = centre_of(m, a);
    double share = (double)second->size / (first->size + second->size);
    double shift = ROUNDED_UP * share * sqrt(wf_squared_distance(centre, centre_of(m, b), width));
    first->squares += second->squares + ward_cost(m, a, b);
    first->size += second->size;
    /* The root of an average cost is a Euclidean distance, with the spread as one more axis. */
    first->drift += m->linkage == WARD
                        ? shift * sqrt(first->size)
                        : hypot(shift, fmin(sqrt(first->squares / first->size) - spread, 0));
    for (size_t j = 0; j < width; j++)
        centre[j] += share * (centre_of(m, b)[j] - centre[j]);
    uint32_t after = m->next[a];
    m->next[a] = m->next[b];
    m->next[b] = after;
}

/* The first of the pair takes in the second. */
static void merge(Merging *m, const uint32_t pair[2])
{
    m->neighbour_count = 0;
    for (size_t side = 0; side < 2; side++) {
        close_borders(m, &m->clusters[pair[side]].lent, pair, side);
        if (side == 1 || m->linkage == COMPLETE)
            close_borders(m, &m->clusters[pair[side]].kept, pair, side);
    }
    Neighbour *end = m->neighbours + m->neighbour_count;
    for (Neighbour *n = m->neighbours; m->linkage == COMPLETE && n < end; n++)
        for (size_t side = 0; side < 2; side++)
            if (isnan(n->cost[side]))
                n->cost[side] = complete_cost(m, pair[side], n->cluster);
    absorb(m, pair[0], pair[1]);
    for (const Neighbour *n = m->neighbours; n < end; n++) {
        open_border(m, n->border, pair[0], n->cluster,
                    m->linkage == COMPLETE ? fmax(n->cost[0], n->cost[1])
                                           : cost_from_centres(m, pair[0], n->cluster));
        m->listed_after[n->cluster] = 0;
        renew_offer(m, n->cluster);
    }
    renew_offer(m, pair[0]);
    renew_offer(m, pair[1]);
}

static void start_from_areas(Merging *m)
{
    const WfMatrix *data = m->map->data;
    memcpy(m->centres, data->cells, data->rows * data->width * sizeof(double));
    for (uint32_t i = 0; i < data->rows; i++) {
        m->clusters[i].size = 1;
        m->next[i] = i;
    }
    for (uint32_t e = 0; e < m->links.count; e++) {
        WfLink link = m->links.link[e];
        open_border(m, e, link.from, link.to, m->linkage == WARD ? link.weight / 2 : link.weight);
    }
    for (uint32_t i = 0; i < data->rows; i++)
        renew_offer(m, i);
}

Links merge_adjoining(const Map *map, Linkage linkage)
{
    size_t n = map->data->rows;
    Links links = shortest_first(map), forest = {0, WF_NEW(map->call, WfLink, n)};
    Merging *m = WF_NEW(map->call, Merging, 1);
    *m = (Merging){map,
                   linkage,
                   links,
                   .borders = WF_NEW(m, Border, links.count),
                   .clusters = WF_NEW(m, Cluster, n),
                   .centres = WF_NEW(m, double, n * map->data->width),
                   .next = WF_NEW(m, uint32_t, n),
                   .neighbours = WF_NEW(m, Neighbour, n),
                   .listed_after = WF_NEW(m, uint32_t, n),
                   .rows = WF_NEW(m, uint32_t, n),
                   .farthest = WF_NEW(m, double, n)};
    for (start_from_areas(m); m->offers;) {
        const Border *border = &m->borders[m->offers->rank];
        forest.link[forest.count] = links.link[m->offers->rank];
        forest.link[forest.count++].weight = border->cost;
        merge(m, (uint32_t[]){border->larger, border->smaller});
        if (forest.count % 1024 == 0)
            wf_progress(map->call, (double)forest.count / (double)n);
    }
    wf_release(map->call, m);
    return forest;
}
