/* The bandwidth that the kernels with one share. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    double bandwidth;
} Width;

/* Fills in a bandwidth that was left out. It is widened until every area's near neighbours are
 * within `reach` bandwidths, since a remote area whose weights vanish is cut off from the walk. */
bool choose_bandwidth(WfCall *call, Width *width, const WfSimilarity *similarity, double reach);

#define BANDWIDTH_KEY                                                                              \
    WF_ARGS(Width, WF_PARAM(Width, bandwidth,                                                      \
                            "Width, in distance units. auto is the median distance to the 10th "   \
                            "neighbour, widened if that would cut remote areas off.",              \
                            WF_DEFAULT("auto"), WF_OR_WORD("auto"), WF_ABOVE(0)))
