/* An order of a graph's rows in which linked rows lie close together, so that products find them
 * in the cache. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const uint32_t *row;      /* at each position */
    const uint32_t *position; /* of each row */
} Numbering;

Numbering number_by_cluster(WfCall *call, const WfGraph *graph);

static inline size_t length_of(const WfGraph *graph, size_t row)
{
    return graph->start[row + 1] - graph->start[row];
}
