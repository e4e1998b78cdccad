#include <stdlib.h>
#include <wardflow/graph.h>

enum { ROWS_AT_ONCE = 2048 };

WfGraph *wf_graph_new(WfCall *call, const WfKeys *keys, size_t entries, bool directed)
{
    WfGraph *graph = WF_NEW(call, WfGraph, 1);
    *graph = (WfGraph){WF_GRAPH,
                       keys,
                       keys->count,
                       directed,
                       WF_NEW(graph, size_t, keys->count + 1),
                       WF_NEW(graph, uint32_t, entries),
                       WF_NEW(graph, double, entries)};
    wf_keep(graph, keys);
    return graph;
}

/* Links gathered by where they end: those into j are from start[j] up to start[j + 1]. */
typedef struct {
    size_t *start;
    uint32_t *from;
    double *weight;
} Arrivals;

static Arrivals gather(WfCall *call, size_t n, const WfLink *links, size_t count, bool directed)
{
    size_t *start = WF_NEW(call, size_t, n + 2), entries = directed ? count : 2 * count;
    Arrivals in = {start, WF_NEW(start, uint32_t, entries), WF_NEW(start, double, entries)};
    for (const WfLink *link = links; link < links + count; link++) {
        start[link->to + 2]++;
        start[link->from + 2] += !directed;
    }
    for (size_t j = 0; j < n; j++)
        start[j + 2] += start[j + 1];
    for (const WfLink *link = links; link < links + count; link++)
        for (int back = 0; back <= !directed; back++) {
            size_t at = start[(back ? link->from : link->to) + 1]++;
            in.from[at] = back ? link->to : link->from;
            in.weight[at] = link->weight;
        }
    return in;
}

/* Keeps the strongest of each repeated link, and counts the links out of each row. */
static void merge_repeats(Arrivals in, size_t n, size_t *length)
{
    size_t *after = WF_NEW(in.start, size_t, n), kept = 0; /* one past each row's latest link */
    for (size_t j = 0, e = 0; j < n; j++) {
        size_t end = in.start[j + 1];
        for (in.start[j] = kept; e < end; e++) {
            uint32_t from = in.from[e];
            bool fresh = after[from] <= in.start[j];
            size_t at = fresh ? kept : after[from] - 1;
            double weight = in.weight[e], rival = in.weight[fresh ? e : at];
            in.from[at] = from;
            in.weight[at] = weight > rival ? weight : rival;
            after[from] = at + 1;
            length[from] += fresh;
            kept += fresh;
        }
    }
    in.start[n] = kept;
}

/* Dealing links out in the order of their ends leaves every row sorted. */
WfGraph *wf_graph_from_links(WfCall *call, const WfKeys *keys, const WfLink *links, size_t count,
                             bool directed)
{
    size_t n = keys->count;
    Arrivals in = gather(call, n, links, count, directed);
    size_t *next = WF_NEW(in.start, size_t, n);
    merge_repeats(in, n, next);
    WfGraph *graph = wf_graph_new(call, keys, in.start[n], directed);
    for (size_t i = 0; i < n; i++) {
        graph->start[i + 1] = graph->start[i] + next[i];
        next[i] = graph->start[i];
    }
    for (uint32_t j = 0; j < n; j++)
        for (size_t e = in.start[j]; e < in.start[j + 1]; e++) {
            size_t at = next[in.from[e]]++;
            graph->to[at] = j;
            graph->weight[at] = in.weight[e];
        }
    wf_release(call, in.start);
    return graph;
}

size_t wf_graph_links(const WfGraph *graph)
{
    size_t links = 0;
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            links += graph->directed || graph->to[e] >= i;
    return links;
}

double wf_graph_weight(const WfGraph *graph, uint32_t from, uint32_t to)
{
    for (size_t low = graph->start[from], high = graph->start[from + 1]; low < high;) {
        size_t middle = (low + high) / 2;
        if (graph->to[middle] == to)
            return graph->weight[middle];
        if (graph->to[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

typedef struct {
    const WfGraph *graph;
    const double *x;
    double *y;
} Product;

static void multiply_rows(void *context, WfRange rows)
{
    const Product *product = context;
    const WfGraph *graph = product->graph;
    for (size_t i = rows.begin; i < rows.end; i++) {
        double sum = 0;
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            sum += graph->weight[e] * product->x[graph->to[e]];
        product->y[i] = sum;
    }
}

void wf_graph_multiply(WfCall *call, const WfGraph *graph, const double *x, double *y)
{
    wf_parallel(call, graph->rows, ROWS_AT_ONCE, multiply_rows, &(Product){graph, x, y});
}

WfLaplacian *wf_laplacian_new(WfCall *call, const WfGraph *graph, WfNormalisation normalisation)
{
    WfLaplacian *laplacian = WF_NEW(call, WfLaplacian, 1);
    double *degree = WF_NEW(laplacian, double, graph->rows);
    for (size_t i = 0; i < graph->rows; i++)
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++)
            degree[i] += graph->weight[e];
    *laplacian = (WfLaplacian){WF_LAPLACIAN, graph->keys, graph, normalisation, degree};
    wf_keep(laplacian, graph);
    return laplacian;
}
