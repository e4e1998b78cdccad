#include "banded.h"

#include <string.h>

#include "renumber.h"

enum { AHEAD = 256, STRIDE = 8, WIDEST_SHIFT = 12, FEWEST_ENTRIES = 8192 };

/* The widest bands whose places fit in 32 bits, and that leave each thread several. A row's terms
 * are added in the same order for any width. */
static unsigned choose_shift(const WfGraph *graph)
{
    size_t n = graph->rows;
    size_t bands = wf_min(4 * (size_t)wf_threads(), graph->start[n] / FEWEST_ENTRIES / 2);
    unsigned shift = WIDEST_SHIFT;
    while (shift > 0 && (n << shift > UINT32_MAX || wf_chunks(n, (size_t)1 << shift) < bands))
        shift--;
    return shift;
}

typedef struct {
    const WfGraph *graph;
    const Banded *matrix;
    const uint32_t *position;
} Filling;

static void fill_band(void *context, WfRange positions)
{
    const Filling *f = context;
    const WfGraph *graph = f->graph;
    const Banded *m = f->matrix;
    size_t first = m->start[positions.chunk], count = 0;
    double *place = WF_NEW(m, double, m->start[positions.chunk + 1] - first);
    double *weight = WF_NEW(place, double, m->start[positions.chunk + 1] - first);
    for (size_t p = positions.begin; p < positions.end; p++)
        for (size_t e = graph->start[m->row[p]]; e < graph->start[m->row[p] + 1]; e++, count++) {
            place[count] = (double)(f->position[graph->to[e]] << m->shift | (p - positions.begin));
            weight[count] = graph->weight[e];
        }
    const uint32_t *order = wf_order(place, place, count);
    for (size_t e = 0; e < count; e++) {
        m->place[first + e] = (uint32_t)place[order[e]];
        m->weight[first + e] = weight[order[e]];
    }
    wf_release(m, place);
}

const Banded *banded_new(WfCall *call, const WfGraph *graph)
{
    unsigned shift = choose_shift(graph);
    size_t n = graph->rows, bands = wf_chunks(n, (size_t)1 << shift);
    Banded *m = WF_NEW(call, Banded, 1);
    Numbering numbering = number_by_cluster(call, graph);
    *m = (Banded){n, numbering.row, shift, WF_NEW(m, size_t, bands + 1)};
    for (size_t p = 0; p < n; p++)
        m->start[(p >> shift) + 1] += length_of(graph, m->row[p]);
    /* Each band is padded with zeros to whole strides. */
    for (size_t b = 0; b < bands; b++)
        m->start[b + 1] = m->start[b] + wf_chunks(m->start[b + 1], STRIDE) * STRIDE;
    m->place = WF_NEW(m, uint32_t, m->start[bands] + AHEAD);
    m->weight = WF_NEW(m, double, m->start[bands] + AHEAD);
    wf_parallel(call, n, (size_t)1 << shift, fill_band, &(Filling){graph, m, numbering.position});
    return m;
}

WF_VECTORISED static void multiply_band(void *context, WfRange rows)
{
    const Product p = *(const Product *)context;
    const Banded m = *p.matrix;
    size_t count = rows.end - rows.begin, end = m.start[rows.chunk + 1];
    uint32_t within = (1U << m.shift) - 1;
    double sum[1 << WIDEST_SHIFT];
    memset(sum, 0, count * sizeof *sum);
    for (size_t first = m.start[rows.chunk]; first < end; first += STRIDE) {
        __builtin_prefetch(m.weight + first + AHEAD);
        __builtin_prefetch(m.place + first + AHEAD);
#pragma GCC unroll 8
        for (size_t l = 0; l < STRIDE; l++) {
            uint32_t place = m.place[first + l];
            sum[place & within] += m.weight[first + l] * p.x[place >> m.shift];
        }
    }
    for (size_t r = 0, i = rows.begin; r < count; r++, i++)
        p.y[i] = p.scale * sum[r] + p.shift * p.x[i] - (p.before ? p.before[i] : 0);
}

void banded_multiply(WfCall *call, Product product)
{
    const Banded *matrix = product.matrix;
    wf_parallel(call, matrix->rows, (size_t)1 << matrix->shift, multiply_band, &product);
}
