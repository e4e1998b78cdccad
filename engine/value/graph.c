#include <string.h>
#include <wardflow/graph.h>
#include <wardflow/maths.h>

enum { ROWS_AT_ONCE = 2048, ENTRIES_AT_ONCE = 8192, MOST_BANDS = 1024 };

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

/* Links dealt into bands of 2^shift rows, each of which is then sorted within the cache. */
typedef struct {
    WfCall *call;
    size_t rows, shift;
    WfLink *links;
    size_t *start; /* of each band among the links */
    size_t *kept;  /* by band: its entries in the graph, and then where they begin */
    WfGraph *graph;
} Bands;

static void deal(const Bands *bands, size_t size, const WfLink *links, size_t count, bool directed)
{
    size_t *start = bands->start, shift = bands->shift;
    for (const WfLink *link = links; link < links + count; link++) {
        start[(link->from >> shift) + 2]++;
        start[(link->to >> shift) + 2] += !directed;
    }
    for (size_t b = 0; b < size; b++)
        start[b + 2] += start[b + 1];
    for (const WfLink *link = links; link < links + count; link++) {
        bands->links[start[(link->from >> shift) + 1]++] = *link;
        if (!directed)
            bands->links[start[(link->to >> shift) + 1]++] =
                (WfLink){link->to, link->from, link->weight};
    }
}

/* Sorts a band, and keeps the strongest of each repeated link. */
static void tidy_band(void *context, WfRange band)
{
    const Bands *bands = context;
    WfLink *links = bands->links + bands->start[band.begin];
    size_t count = bands->start[band.end] - bands->start[band.begin], kept = 0;
    WfLink *dealt = memcpy(WF_NEW(bands->call, WfLink, count), links, count * sizeof *links);
    double *key = WF_NEW(dealt, double, count);
    for (size_t e = 0; e < count; e++)
        key[e] =
            (double)((dealt[e].from - (band.begin << bands->shift)) * bands->rows + dealt[e].to);
    const uint32_t *order = wf_order(dealt, key, count);
    for (size_t e = 0; e < count; e++) {
        WfLink link = dealt[order[e]];
        bool repeat = e > 0 && key[order[e]] == key[order[e - 1]];
        kept -= repeat;
        double rival = repeat ? links[kept].weight : link.weight;
        links[kept++] = (WfLink){link.from, link.to, link.weight > rival ? link.weight : rival};
    }
    bands->kept[band.end] = kept;
    wf_release(bands->call, dealt);
}

static void copy_band(void *context, WfRange band)
{
    const Bands *bands = context;
    WfGraph *graph = bands->graph;
    const WfLink *link = bands->links + bands->start[band.begin];
    size_t at = bands->kept[band.begin], end = wf_min(band.end << bands->shift, bands->rows);
    for (size_t i = band.begin << bands->shift; i < end; graph->start[++i] = at)
        for (; at < bands->kept[band.end] && link->from == i; at++, link++) {
            graph->to[at] = link->to;
            graph->weight[at] = link->weight;
        }
}

WfGraph *wf_graph_from_links(WfCall *call, const WfKeys *keys, const WfLink *links, size_t count,
                             bool directed)
{
    size_t n = keys->count, entries = directed ? count : 2 * count, shift = 0;
    while (n >> shift > wf_min(entries / ENTRIES_AT_ONCE, MOST_BANDS))
        shift++;
    size_t size = wf_chunks(n, (size_t)1 << shift);
    WfLink *dealt = WF_NEW(call, WfLink, entries);
    Bands bands = {
        call, n, shift, dealt, WF_NEW(dealt, size_t, size + 2), WF_NEW(dealt, size_t, size + 1)};
    deal(&bands, size, links, count, directed);
    wf_parallel(call, size, 1, tidy_band, &bands);
    for (size_t b = 0; b < size; b++)
        bands.kept[b + 1] += bands.kept[b];
    bands.graph = wf_graph_new(call, keys, bands.kept[size], directed);
    wf_parallel(call, size, 1, copy_band, &bands);
    wf_release(call, dealt);
    return bands.graph;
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
