#pragma once

#include <wardflow/plugin.h>

/* The points, set in a plane or in space. NULL if the call has failed. */
static inline const WfDistance *ground_distance(WfCall *call, const WfShapes *points)
{
    return wf_result(wf_invoke(call, "distance.geodesic", WF_SETTINGS({"shapes", .value = points})),
                     "distance");
}
