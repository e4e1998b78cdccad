#include "renumber.h"

enum { LEVELS = 16, LEVEL = 1 << 11, FULL = (LEVELS - 1) * LEVEL, TAKEN = LEVELS * LEVEL };

/* A row's share of links to rows already taken, and what each such link adds. */
typedef struct {
    uint16_t share, step;
} Waiting;

/* Takes next a row with the largest share of its links to rows already taken, so that each cluster
 * is finished before the next is begun. Rows wait in one queue for each level of that share. */
Numbering number_by_cluster(WfCall *call, const WfGraph *graph)
{
    size_t n = graph->rows, head[LEVELS] = {0}, tail[LEVELS] = {0};
    uint32_t *order = WF_NEW(call, uint32_t, n), *position = WF_NEW(call, uint32_t, n);
    uint32_t *queue = WF_NEW(call, uint32_t, LEVELS *n);
    Waiting *waiting = WF_NEW(queue, Waiting, n);
    for (uint32_t i = 0; i < n; i++) {
        queue[tail[0]++] = i;
        waiting[i].step = (uint16_t)wf_chunks(FULL, wf_max(1, length_of(graph, i)));
    }
    for (size_t taken = 0; taken < n;) {
        size_t level = LEVELS - 1;
        while (head[level] == tail[level])
            level--;
        uint32_t row = queue[level * n + head[level]++];
        if (waiting[row].share == TAKEN)
            continue;
        waiting[row].share = TAKEN;
        if (head[level] + 2 < tail[level])
            __builtin_prefetch(graph->to + graph->start[queue[level * n + head[level] + 2]]);
        position[row] = (uint32_t)taken;
        order[taken++] = row;
        for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++) {
            uint32_t to = graph->to[e];
            size_t was = waiting[to].share, share = was + (was < FULL ? waiting[to].step : 0);
            share = was < FULL ? wf_min(share, FULL) : was;
            waiting[to].share = (uint16_t)share;
            if (share / LEVEL > was / LEVEL)
                queue[share / LEVEL * n + tail[share / LEVEL]++] = to;
        }
    }
    wf_release(call, queue);
    return (Numbering){order, position};
}
