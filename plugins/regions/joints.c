#include "joints.h"

#include <string.h>

/* An area on the path of a depth-first walk. */
typedef struct {
    uint32_t area, earliest; /* the earliest visit that a link from its subtree reaches */
    size_t next;             /* of its links */
} Step;

struct Joints {
    const WfGraph *graph;
    const uint32_t *region;
    uint32_t *visit;
    Step *path;
    uint32_t *front, *queue, *joined, *waiting;
};

Joints *joints_new(WfCall *call, const WfGraph *graph, const uint32_t *region)
{
    size_t n = graph->rows;
    Joints *j = WF_NEW(call, Joints, 1);
    *j = (Joints){graph,
                  region,
                  WF_NEW(j, uint32_t, n),
                  WF_NEW(j, Step, n),
                  WF_NEW(j, uint32_t, n),
                  WF_NEW(j, uint32_t, n),
                  WF_NEW(j, uint32_t, n),
                  WF_NEW(j, uint32_t, n)};
    return j;
}

/* Hopcroft and Tarjan (1973). */
static void walk_region(const Joints *j, uint32_t root, bool *is_joint)
{
    const WfGraph *graph = j->graph;
    uint32_t clock = j->visit[root] = 1, branches = 0, home = j->region[root];
    Step *top = j->path;
    *top = (Step){root, clock, graph->start[root]};
    while (top > j->path || top->next < graph->start[root + 1]) {
        if (top->next == graph->start[top->area + 1]) {
            uint32_t earliest = (top--)->earliest;
            is_joint[top->area] |= earliest >= j->visit[top->area];
            top->earliest = (uint32_t)wf_min(top->earliest, earliest);
            branches += top == j->path;
            continue;
        }
        uint32_t to = graph->to[top->next++];
        if (j->region[to] == home && j->visit[to])
            top->earliest = (uint32_t)wf_min(top->earliest, j->visit[to]);
        else if (j->region[to] == home)
            *++top = (Step){to, j->visit[to] = ++clock, graph->start[to]};
    }
    is_joint[root] = branches > 1;
}

void find_joints(const Joints *j, bool *is_joint)
{
    memset(j->visit, 0, j->graph->rows * sizeof *j->visit);
    memset(is_joint, 0, j->graph->rows * sizeof *is_joint);
    for (uint32_t i = 0; i < j->graph->rows; i++)
        if (!j->visit[i])
            walk_region(j, i, is_joint);
}

/* Each neighbour starts a front. They advance together until all have met, or one has nowhere left
 * to go. */
bool whole_without(const Joints *j, uint32_t area, size_t most)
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
    for (size_t head = 0; fronts > 1 && head < most; head++) {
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
