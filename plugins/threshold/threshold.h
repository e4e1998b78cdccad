/* What the thresholders share: turning the pairs that they keep into a sound graph. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfGraph *graph;
} Results;

/* Pairs as the kernel weighed them. Start from {0}. */
typedef struct {
    size_t count;
    WfLink *links;
    double *distance;
} Kept;

void keep_pair(WfCall *call, Kept *kept, WfLink link, double distance);

/* Mends the weights of identical areas, leaves out weights of zero, and fails on any that is
 * negative or not finite. */
const WfGraph *graph_of(WfCall *call, const WfSimilarity *similarity, const Kept *kept,
                        bool directed);

typedef enum { SPLIT_STOP, SPLIT_KEEP, SPLIT_LARGEST, SPLIT_JOIN } Split;

/* Deals with a graph that is in pieces, and reports on it. graph may be NULL after a failure. */
bool give_graph(WfCall *call, const WfSimilarity *similarity, const WfGraph *graph, Split split,
                Results *results);

/* The shortest links that bring a graph into one piece: a minimum spanning tree of its components.
 */
bool find_bridges(WfCall *call, const WfSimilarity *similarity, const WfGraph *graph,
                  Kept *bridges);

/* Each row's component, and the largest of them; a tie goes to the one with the smallest id. */
uint32_t largest_component(WfCall *call, const uint32_t *component, size_t rows);

/* Measures and weighs a few pairs, on any thread. */
void weigh_pairs(WfCall *call, const WfSimilarity *similarity, WfPairs pairs, double *distance,
                 double *weight);

#define SIMILARITY_PORT WF_PORT(Args, similarity, "The similarity of every pair.")
#define SPLIT_KEY                                                                                  \
    WF_PARAM(Args, split,                                                                          \
             "If the graph is in pieces: stop, keep them, keep only the largest, or join them by " \
             "the shortest links that will do it.",                                                \
             WF_CHOICES("stop", "keep", "largest", "join"))
#define GRAPH_RESULT WF_RESULTS(Results, WF_RESULT(Results, graph, "The kept links."))
