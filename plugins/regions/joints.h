/* Which areas hold their region together. */
#pragma once

#include <wardflow/plugin.h>

typedef struct Joints Joints;

/* The graph is undirected. `region` is read at each call, so it may change between them. */
Joints *joints_new(WfCall *call, const WfGraph *graph, const uint32_t *region);

/* Goes through the areas, which must increase, and calls `spared` for each whose region would stay
 * whole without it. That call may move the area. Time is close to linear, whatever the shapes. */
typedef void Spared(void *context, uint32_t area);
void each_spared(Joints *j, const uint32_t *areas, size_t count, Spared *spared, void *context);

/* True if a short search shows that the area's region would stay whole without it. */
bool spared_nearby(const Joints *j, uint32_t area);
