/* The engine's side of a distance. */
#pragma once

#include <wardflow/neighbours.h>

/* Where a distance's neighbours outlive the run. */
typedef struct {
    /* At least k for each row, owned by the call; or NULL. */
    const WfNeighbours *(*load)(void *context, WfCall *call, size_t k);
    void (*save)(void *context, WfCall *call, const WfNeighbours *neighbours);
    void *context;
} WfNeighbourStore;

/* The one part of a value that changes after its step; used on the main thread only. */
typedef struct {
    const WfNeighbours *known;
    WfNeighbourStore store;
} WfDistanceMemo;

WfDistanceMemo *wf_distance_memo(const WfDistance *distance);

WfNeighbours *wf_neighbours_new(const void *owner, size_t rows, size_t k);
