#include "sliced.h"

enum { LEVELS = 16, AHEAD = 256, SLICE = 4, REGION = 4096, ENTRIES_AT_ONCE = 16384 };

static size_t length_of(const WfGraph *graph, size_t row)
{
    return graph->start[row + 1] - graph->start[row];
}

/* Takes next a row with the largest share of its links to rows already taken, so that each cluster
 * is finished before the next is begun. Rows wait in one queue for each level of that share. */
static uint32_t *by_cluster(WfCall *call, const WfGraph *graph)
{
    size_t n = graph->rows, head[LEVELS] = {0}, tail[LEVELS] = {0};
    uint32_t *order = WF_NEW(call, uint32_t, n), *queue = WF_NEW(call, uint32_t, LEVELS * n);
    float *share = WF_NEW(queue, float, n), *step = WF_NEW(queue, float, n);
    for (uint32_t i = 0; i < n; i++) {
        queue[tail[0]++] = i;
        step[i] = (LEVELS - 1) / (float)length_of(graph, i);
    }
    for (size_t taken = 0; taken < n;) {
        size_t level = LEVELS - 1;
        while (head[level] == tail[level])
            level--;
        uint32_t row = queue[level * n + head[level]++];
        if (share[row] >= LEVELS)
            continue;
        share[row] = LEVELS;
        order[taken++] = row;
        for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++) {
            uint32_t to = graph->to[e];
            size_t was = (size_t)share[to];
            if (was >= LEVELS - 1)
                continue;
            share[to] = fminf(share[to] + step[to], LEVELS - 1);
            level = (size_t)share[to];
            if (level > was)
                queue[level * n + tail[level]++] = to;
        }
    }
    wf_release(call, queue);
    return order;
}

/* Within each region, longest rows first. */
static const uint32_t *renumber(WfCall *call, const WfGraph *graph)
{
    const uint32_t *near = by_cluster(call, graph);
    uint32_t *row = WF_NEW(call, uint32_t, graph->rows);
    double *key = WF_NEW(call, double, REGION);
    for (size_t first = 0; first < graph->rows; first += REGION) {
        size_t count = wf_min(REGION, graph->rows - first);
        for (size_t p = 0; p < count; p++)
            key[p] = -(double)length_of(graph, near[first + p]);
        const uint32_t *order = wf_order(key, key, count);
        for (size_t p = 0; p < count; p++)
            row[first + p] = near[first + order[p]];
    }
    return row;
}

typedef struct {
    const WfGraph *graph;
    const Sliced *matrix;
    const uint32_t *position;
} Filling;

static void fill_slices(void *context, WfRange positions)
{
    const Filling *f = context;
    const WfGraph *graph = f->graph;
    for (size_t p = positions.begin; p < positions.end; p++) {
        size_t row = f->matrix->row[p], at = f->matrix->start[p / SLICE] + p % SLICE;
        for (size_t e = graph->start[row]; e < graph->start[row + 1]; e++, at += SLICE) {
            f->matrix->to[at] = f->position[graph->to[e]];
            f->matrix->weight[at] = graph->weight[e];
        }
    }
}

const Sliced *sliced_new(WfCall *call, const WfGraph *graph)
{
    size_t n = graph->rows, slices = wf_chunks(n, SLICE);
    Sliced *m = WF_NEW(call, Sliced, 1);
    *m = (Sliced){n, renumber(call, graph), WF_NEW(m, size_t, slices + 1)};
    for (size_t s = 0; s < slices; s++)
        m->start[s + 1] = m->start[s] + SLICE * length_of(graph, m->row[s * SLICE]);
    m->to = WF_NEW(m, uint32_t, m->start[slices] + AHEAD);
    m->weight = WF_NEW(m, double, m->start[slices] + AHEAD);
    uint32_t *position = WF_NEW(call, uint32_t, n);
    for (size_t p = 0; p < n; p++)
        position[m->row[p]] = (uint32_t)p;
    wf_parallel(call, n, REGION, fill_slices, &(Filling){graph, m, position});
    return m;
}

static void multiply_slices(void *context, WfRange slices)
{
    const Product p = *(const Product *)context;
    const Sliced m = *p.matrix;
    for (size_t s = slices.begin; s < slices.end; s++) {
        double sum[SLICE] = {0};
        for (size_t e = m.start[s]; e < m.start[s + 1]; e += SLICE) {
            __builtin_prefetch(m.weight + e + AHEAD);
            __builtin_prefetch(m.to + e + AHEAD);
            for (size_t l = 0; l < SLICE; l++)
                sum[l] += m.weight[e + l] * p.x[m.to[e + l]];
        }
        for (size_t l = 0, i = s * SLICE; l < SLICE && i < m.rows; l++, i++)
            p.y[i] = p.scale * sum[l] + p.shift * p.x[i] - (p.before ? p.before[i] : 0);
    }
}

void sliced_multiply(WfCall *call, Product product)
{
    size_t slices = wf_chunks(product.matrix->rows, SLICE);
    size_t chunks = wf_chunks(product.matrix->start[slices] + 1, ENTRIES_AT_ONCE);
    wf_parallel(call, slices, wf_chunks(slices, wf_min(chunks, 24 * (size_t)wf_threads())),
                multiply_slices, &product);
}
