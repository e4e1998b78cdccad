/* For operations of any family that take data and spatial weights: their common keys, and the
 * calls that match the two by id and then scale what is left. */
#pragma once

#include <wardflow/plugin.h>

#define WEIGHT_STYLES "row", "binary", "symmetric", "none"
#define UNMATCHED_CHOICES "stop", "drop"

#define WEIGHTED_FIELDS                                                                            \
    const WfTable *data;                                                                           \
    const WfGraph *graph;                                                                          \
    int style, unmatched

#define UNMATCHED_PARAM(Struct)                                                                    \
    WF_PARAM(Struct, unmatched, "What to do with an area that the weights lack.",                  \
             WF_CHOICES(UNMATCHED_CHOICES))

#define WEIGHTED_PARAMS(Struct, data_help, default_style)                                          \
    WF_PORT(Struct, data, data_help), WF_PORT(Struct, graph, "The spatial weights."),              \
        WF_PARAM(Struct, style, "How to scale the weights.", WF_CHOICES(WEIGHT_STYLES),            \
                 WF_DEFAULT(default_style)),                                                       \
        UNMATCHED_PARAM(Struct)

/* The same rows, but for islands dropped from the graph. Both are NULL if the call has failed. */
typedef struct {
    const WfTable *data;
    const WfGraph *graph;
} Weighted;

static inline Weighted weighted(WfCall *call, const WfTable *data, const WfGraph *graph, int style,
                                int unmatched, const char *islands)
{
    const WfResults *matched =
        wf_invoke(call, "weights.match",
                  WF_SETTINGS({"graph", .value = graph}, {"data", .value = data},
                              {"unmatched", (WF_NAMES(UNMATCHED_CHOICES))[unmatched]}));
    const WfResults *scaled =
        matched ? wf_invoke(call, "weights.standardise",
                            WF_SETTINGS({"graph", .value = wf_result(matched, "graph")},
                                        {"style", (WF_NAMES(WEIGHT_STYLES))[style]},
                                        {"islands", islands}))
                : NULL;
    return scaled ? (Weighted){wf_result(matched, "data"), wf_result(scaled, "graph")}
                  : (Weighted){0};
}

#define WEIGHTED(call, a, islands)                                                                 \
    weighted(call, (a)->data, (a)->graph, (a)->style, (a)->unmatched, islands)
