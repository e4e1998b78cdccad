/* Values as bytes, for the cache. Recipes and figures hold code, and are not serialised. */
#pragma once

#include <wardflow/neighbours.h>

typedef void WfSink(void *context, const void *bytes, size_t size);

bool wf_serialisable(WfType type);

/* Each returns the number of bytes; with no sink, only counts them. */
size_t wf_value_write(const void *value, WfSink *sink, void *context);
size_t wf_neighbours_write(const WfNeighbours *neighbours, WfSink *sink, void *context);

/* Owned by the call. NULL if the bytes are not what the functions above write. */
const void *wf_value_read(WfCall *call, const void *bytes, size_t size);
const WfNeighbours *wf_neighbours_read(WfCall *call, const void *bytes, size_t size);
