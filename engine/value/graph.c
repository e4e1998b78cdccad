#include <stdlib.h>
#include <wardflow/graph.h>

enum { ROWS_AT_ONCE = 2048, SHORT_ROW = 48 };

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

/* Links gathered by row. After tidying, row i is the first kept[i] from start[i]. */
typedef struct {
    WfLink *links;
    size_t *start, *kept;
} Rows;

/* Shell's sort: most rows are short, where this is plain insertion. */
static void sort_row(WfLink *row, size_t count)
{
    for (size_t gap = count > SHORT_ROW ? count / 4 : 1;; gap = gap * 3 / 8) {
        gap = wf_max(gap, 1);
        for (size_t e = gap; e < count; e++) {
            WfLink link = row[e];
            size_t at = e;
            for (; at >= gap && row[at - gap].to > link.to; at -= gap)
                row[at] = row[at - gap];
            row[at] = link;
        }
        if (gap == 1)
            return;
    }
}

static void tidy_rows(void *context, WfRange range)
{
    const Rows *rows = context;
    for (size_t i = range.begin; i < range.end; i++) {
        WfLink *row = rows->links + rows->start[i];
        size_t count = rows->kept[i], kept = 0;
        sort_row(row, count);
        for (size_t e = 0; e < count; e++) {
            if (kept == 0 || row[kept - 1].to != row[e].to)
                row[kept++] = row[e];
            else if (row[e].weight > row[kept - 1].weight)
                row[kept - 1] = row[e];
        }
        rows->kept[i] = kept;
    }
}

WfGraph *wf_graph_from_links(WfCall *call, const WfKeys *keys, const WfLink *links, size_t count,
                             bool directed)
{
    size_t n = keys->count, entries = 0;
    WfLink *gathered = WF_NEW(call, WfLink, directed ? count : 2 * count);
    Rows rows = {gathered, WF_NEW(gathered, size_t, n + 1), WF_NEW(gathered, size_t, n)};
    for (const WfLink *link = links; link < links + count; link++) {
        rows.start[link->from + 1]++;
        rows.start[link->to + 1] += !directed;
    }
    for (size_t i = 0; i < n; i++)
        rows.start[i + 1] += rows.start[i];
    for (const WfLink *link = links; link < links + count; link++) {
        gathered[rows.start[link->from] + rows.kept[link->from]++] = *link;
        if (!directed)
            gathered[rows.start[link->to] + rows.kept[link->to]++] =
                (WfLink){link->to, link->from, link->weight};
    }
    wf_parallel(call, n, ROWS_AT_ONCE, tidy_rows, &rows);

    for (size_t i = 0; i < n; i++)
        entries += rows.kept[i];
    WfGraph *graph = wf_graph_new(call, keys, entries, directed);
    for (size_t i = 0, at = 0; i < n; i++) {
        for (size_t e = rows.start[i]; e < rows.start[i] + rows.kept[i]; e++, at++) {
            graph->to[at] = gathered[e].to;
            graph->weight[at] = gathered[e].weight;
        }
        graph->start[i + 1] = at;
    }
    wf_release(call, gathered);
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
