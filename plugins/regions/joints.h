/* Which areas hold their region together. */
#pragma once

#include <wardflow/plugin.h>

typedef struct Joints Joints;

/* The graph is undirected. `region` is read at each call, so it may change between them. */
Joints *joints_new(WfCall *call, const WfGraph *graph, const uint32_t *region);

/* For every area at once, whether its region would fall apart without it. */
void find_joints(const Joints *j, bool *is_joint);

/* True if the area's region is shown to stay whole without it, by a search of about `most` areas.
 */
bool whole_without(const Joints *j, uint32_t area, size_t most);
