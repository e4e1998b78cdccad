#include "sliced.h"

enum { SLICE = 4, REGION = 4096, SLICES_AT_ONCE = 1024 };

static size_t length_of(const WfGraph *graph, size_t row)
{
    return graph->start[row + 1] - graph->start[row];
}

/* Grows regions breadth first, each from the first row that is still free. */
static uint32_t *by_region(WfCall *call, const WfGraph *graph)
{
    uint32_t *queue = WF_NEW(call, uint32_t, graph->rows);
    bool *taken = WF_NEW(call, bool, graph->rows);
    for (size_t seed = 0, tail = 0; seed < graph->rows; seed++) {
        if (taken[seed])
            continue;
        size_t head = tail, full = tail + REGION;
        taken[queue[tail++] = (uint32_t)seed] = true;
        for (; head < tail && tail < full; head++)
            for (size_t e = graph->start[queue[head]]; e < graph->start[queue[head] + 1]; e++)
                if (!taken[graph->to[e]])
                    taken[queue[tail++] = graph->to[e]] = true;
    }
    return queue;
}

/* Within each region, longest rows first. */
static const uint32_t *renumber(WfCall *call, const WfGraph *graph)
{
    const uint32_t *near = by_region(call, graph);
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

const Sliced *sliced_new(WfCall *call, const WfGraph *graph)
{
    size_t n = graph->rows, slices = wf_chunks(n, SLICE);
    Sliced *m = WF_NEW(call, Sliced, 1);
    *m = (Sliced){n, renumber(call, graph), WF_NEW(m, size_t, slices + 1)};
    for (size_t s = 0; s < slices; s++)
        m->start[s + 1] = m->start[s] + SLICE * length_of(graph, m->row[s * SLICE]);
    m->to = WF_NEW(m, uint32_t, m->start[slices]);
    m->weight = WF_NEW(m, double, m->start[slices]);
    uint32_t *position = WF_NEW(call, uint32_t, n);
    for (size_t p = 0; p < n; p++)
        position[m->row[p]] = (uint32_t)p;
    for (size_t i = 0; i < n; i++) {
        size_t at = m->start[position[i] / SLICE] + position[i] % SLICE;
        for (size_t e = graph->start[i]; e < graph->start[i + 1]; e++, at += SLICE) {
            m->to[at] = position[graph->to[e]];
            m->weight[at] = graph->weight[e];
        }
    }
    return m;
}

static void multiply_slices(void *context, WfRange slices)
{
    const Product p = *(const Product *)context;
    const Sliced m = *p.matrix;
    for (size_t s = slices.begin; s < slices.end; s++) {
        double sum[SLICE] = {0};
        for (size_t e = m.start[s]; e < m.start[s + 1]; e += SLICE)
            for (size_t l = 0; l < SLICE; l++)
                sum[l] += m.weight[e + l] * p.x[m.to[e + l]];
        for (size_t l = 0, i = s * SLICE; l < SLICE && i < m.rows; l++, i++)
            p.y[i] = p.scale * sum[l] + p.shift * p.x[i] - (p.before ? p.before[i] : 0);
    }
}

void sliced_multiply(WfCall *call, Product product)
{
    wf_parallel(call, wf_chunks(product.matrix->rows, SLICE), SLICES_AT_ONCE, multiply_slices,
                &product);
}
