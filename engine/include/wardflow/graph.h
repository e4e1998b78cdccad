/* Sparse weighted links: a thresholded similarity, or spatial weights. */
#pragma once

#include <wardflow/keys.h>

/* Row i's links are entries start[i] to start[i + 1] - 1, sorted by `to`. An undirected link is
 * held from both ends. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows;
    bool directed;
    size_t *start;
    uint32_t *to;
    double *weight;
} WfGraph;

typedef struct {
    uint32_t from, to;
    double weight;
} WfLink;

/* Room for that many entries, to fill in. */
WfGraph *wf_graph_new(WfCall *call, const WfKeys *keys, size_t entries, bool directed);

/* From links in any order. An undirected link may be given from either end or both. A link given
 * more than once counts once, with its largest weight. */
WfGraph *wf_graph_from_links(WfCall *call, const WfKeys *keys, const WfLink *links, size_t count,
                             bool directed);

/* Links, counting an undirected one once. */
size_t wf_graph_links(const WfGraph *graph);

/* The weight of the link from one row to another, or 0 if there is none. */
double wf_graph_weight(const WfGraph *graph, uint32_t from, uint32_t to);

/* Numbers each row's component, ignoring direction, in order of smallest row. Returns how many. */
size_t wf_graph_components(WfCall *call, const WfGraph *graph, uint32_t *component);

/* "2 components: 3 areas (a, b, c); 3 areas (d, e, f)", or NULL if the graph is in one piece. */
const char *wf_graph_describe_split(WfCall *call, const WfGraph *graph);

/* y = W x, on all threads. */
void wf_graph_multiply(WfCall *call, const WfGraph *graph, const double *x, double *y);

/* Disjoint sets over 0..count-1, each named by its smallest member. */
uint32_t *wf_sets_new(const void *owner, size_t count);
uint32_t wf_sets_find(uint32_t *sets, uint32_t member);
bool wf_sets_join(uint32_t *sets, uint32_t a, uint32_t b); /* false if already joined */

/* With W the weights and D their row sums. */
typedef enum {
    WF_BY_ROWS,      /* I - D^-1 W */
    WF_BY_COLUMNS,   /* I - W D^-1 */
    WF_SYMMETRIC,    /* I - D^-1/2 W D^-1/2 */
    WF_UNNORMALISED, /* D - W */
} WfNormalisation;

typedef struct {
    WfType type;
    const WfKeys *keys;
    const WfGraph *graph;
    WfNormalisation normalisation;
    const double *degree;
} WfLaplacian;

WfLaplacian *wf_laplacian_new(WfCall *call, const WfGraph *graph, WfNormalisation normalisation);
