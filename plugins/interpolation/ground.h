#pragma once

#include <wardflow/plugin.h>

/* The points, set in a plane or in space. NULL if the call has failed. */
static inline const WfDistance *ground_distance(WfCall *call, const WfShapes *points)
{
    return wf_result(wf_invoke(call, "distance.geodesic", WF_SETTINGS({"shapes", .value = points})),
                     "distance");
}

/* The points' values. NULL if the call has failed. */
static inline const double *values_at(WfCall *call, const WfShapes *points, const char *variable)
{
    const double *value = wf_table_numbers(call, points->attributes, variable);
    for (size_t i = 0; value && i < points->rows; i++)
        if (fabs(value[i]) > 1e50) {
            wf_fail(call, "'%s' is %g at '%s', which is too large for sums of squares; rescale it",
                    variable, value[i], points->keys->id[i]);
            return NULL;
        }
    return value;
}
