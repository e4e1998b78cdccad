/* For operations that take data and spatial weights: their common keys, and the calls that match
 * the two by id, deal with islands and scale what is left. */
#pragma once

#include <wardflow/op.h>

typedef enum { WF_UNMATCHED_STOP, WF_UNMATCHED_DROP } WfUnmatched;
typedef enum { WF_ISLANDS_KEEP, WF_ISLANDS_STOP, WF_ISLANDS_DROP } WfIslands;
typedef enum { WF_STYLE_ROW, WF_STYLE_BINARY, WF_STYLE_SYMMETRIC, WF_STYLE_NONE } WfStyle;

/* The same rows, but for islands dropped from the graph. Both are NULL if the call has failed. */
typedef struct {
    const WfTable *data;
    const WfGraph *graph;
} WfLinked;

/* The areas that are in both; the others are noted. Those of the data may instead fail the call. */
WfLinked wf_graph_match(WfCall *call, const WfGraph *graph, const WfTable *data,
                        WfUnmatched unmatched);

/* For each row, whether it has no link in either direction. Their ids are added to `ids`. */
const bool *wf_graph_islands(WfCall *call, const WfGraph *graph, WfTexts *ids);

/* Notes the islands. NULL, with the call failed, if they stop it or there is nothing else. */
const WfGraph *wf_graph_treat_islands(WfCall *call, const WfGraph *graph, WfIslands islands);

/* D^-1 W; ones; D^-1/2 S D^-1/2 with S = (W + W') / 2; or the graph itself. */
const WfGraph *wf_graph_scale(WfCall *call, const WfGraph *graph, WfStyle style);

/* Matches, treats islands and scales. */
WfLinked wf_linked(WfCall *call, const WfGraph *graph, const WfTable *data, WfUnmatched unmatched,
                   WfIslands islands, WfStyle style);

/* clang-format off */
#define WF_LINKED_FIELDS const WfTable *data; const WfGraph *graph; int style, unmatched
#define WF_LINKED(call, args, islands)                                                             \
    wf_linked(call, (args)->graph, (args)->data, (args)->unmatched, islands, (args)->style)

#define WF_STYLE_KEY(Struct, default_style)                                                        \
    WF_PARAM(Struct, style, "How to scale the weights.",                                           \
             WF_CHOICES("row", "binary", "symmetric", "none"), WF_DEFAULT(default_style))
#define WF_UNMATCHED_KEY(Struct)                                                                   \
    WF_PARAM(Struct, unmatched, "What to do with an area that the weights lack.",                  \
             WF_CHOICES("stop", "drop"))
#define WF_LINKED_KEYS(Struct, data_help, default_style)                                           \
    WF_PORT(Struct, data, data_help), WF_PORT(Struct, graph, "The spatial weights."),              \
    WF_STYLE_KEY(Struct, default_style), WF_UNMATCHED_KEY(Struct)
/* clang-format on */
