#include "joints.h"

enum { NEARBY = 64 }; /* areas to search round one */

struct Joints {
    const WfGraph *graph;
    const uint32_t *region;
    /* The connected sets of the areas that are present, joined by size so that joins can be undone.
     */
    bool *absent;
    uint32_t *parent, *size, *history;
    size_t joins;
    uint32_t *front, *queue, *joined, *waiting;
};

Joints *joints_new(WfCall *call, const WfGraph *graph, const uint32_t *region)
{
    Joints *j = WF_NEW(call, Joints, 1);
    *j = (Joints){graph, region, WF_NEW(j, bool, graph->rows)};
    uint32_t **each[] = {&j->parent, &j->size,   &j->history, &j->front,
                         &j->queue,  &j->joined, &j->waiting};
    for (size_t a = 0; a < sizeof each / sizeof *each; a++)
        *each[a] = WF_NEW(j, uint32_t, graph->rows + 1);
    return j;
}

static uint32_t root_of(const Joints *j, uint32_t area)
{
    while (j->parent[area] != area)
        area = j->parent[area];
    return area;
}

static void put_back(Joints *j, uint32_t area)
{
    uint32_t own = area;
    for (size_t e = j->graph->start[area]; e < j->graph->start[area + 1]; e++) {
        uint32_t to = j->graph->to[e];
        uint32_t other = j->absent[to] || j->region[to] != j->region[area] ? own : root_of(j, to);
        if (other == own)
            continue;
        uint32_t smaller = j->size[own] <= j->size[other] ? own : other;
        own = j->parent[smaller] = smaller == own ? other : own;
        j->size[own] += j->size[smaller];
        j->history[j->joins++] = smaller;
    }
    j->absent[area] = false;
}

static void undo_to(Joints *j, size_t joins)
{
    while (j->joins > joins) {
        uint32_t smaller = j->history[--j->joins];
        j->size[j->parent[smaller]] -= j->size[smaller];
        j->parent[smaller] = smaller;
    }
}

static bool neighbours_meet(const Joints *j, uint32_t area)
{
    uint32_t met = WF_NO_ROW;
    for (size_t e = j->graph->start[area]; e < j->graph->start[area + 1]; e++) {
        uint32_t to = j->graph->to[e];
        if (to == area || j->region[to] != j->region[area])
            continue;
        if (met != WF_NO_ROW && root_of(j, to) != met)
            return false;
        met = root_of(j, to);
    }
    return true;
}

/* Only these areas are absent. Each half is put back while the other is gone through. */
static void go_through(Joints *j, const uint32_t *areas, size_t count, Spared *spared,
                       void *context)
{
    if (count == 1 && neighbours_meet(j, *areas))
        spared(context, *areas);
    const uint32_t *half[] = {areas, areas + count / 2, areas + count};
    for (size_t side = 0, joins = j->joins; count > 1 && side < 2; side++) {
        for (const uint32_t *area = half[!side]; area < half[!side + 1]; area++)
            put_back(j, *area);
        go_through(j, half[side], (size_t)(half[side + 1] - half[side]), spared, context);
        undo_to(j, joins);
        for (const uint32_t *area = half[!side]; area < half[!side + 1]; area++)
            j->absent[*area] = true;
    }
}

void each_spared(Joints *j, const uint32_t *areas, size_t count, Spared *spared, void *context)
{
    j->joins = 0;
    for (uint32_t i = 0; i < j->graph->rows; i++) {
        j->absent[i] = true;
        j->parent[i] = i;
        j->size[i] = 1;
    }
    for (uint32_t i = 0, listed = 0; i < j->graph->rows; i++)
        if (listed < count && areas[listed] == i)
            listed++;
        else
            put_back(j, i);
    go_through(j, areas, count, spared, context);
}

/* Each neighbour starts a front. They advance together until all have met, or one has nowhere left
 * to go. */
bool spared_nearby(const Joints *j, uint32_t area)
{
    const WfGraph *graph = j->graph;
    uint32_t count = 0, home = j->region[area];
    for (size_t e = graph->start[area]; e < graph->start[area + 1]; e++)
        if (j->region[graph->to[e]] == home && graph->to[e] != area) {
            j->queue[count++] = graph->to[e];
            j->front[graph->to[e]] = j->joined[count] = count;
            j->waiting[count] = 1;
        }
    uint32_t fronts = count;
    for (size_t head = 0; fronts > 1 && head < NEARBY; head++) {
        uint32_t at = j->queue[head], own = wf_sets_find(j->joined, j->front[at]);
        for (size_t e = graph->start[at]; e < graph->start[at + 1]; e++) {
            uint32_t next = graph->to[e];
            if (j->region[next] != home || next == area)
                continue;
            if (!j->front[next]) {
                j->front[j->queue[count++] = next] = own;
                j->waiting[own]++;
            }
            uint32_t met = j->front[next] == own ? own : wf_sets_find(j->joined, j->front[next]);
            if (met != own) {
                j->joined[met] = own;
                j->waiting[own] += j->waiting[met];
                fronts--;
            }
        }
        if (--j->waiting[own] == 0)
            break;
    }
    for (size_t q = 0; q < count; q++)
        j->front[j->queue[q]] = 0;
    return fronts <= 1;
}
