#include "block.h"

#include <string.h>

enum { ENTRIES_AT_ONCE = 1 << 18, FEWEST_CHUNKS = 8 };
/* Beside a float's error; keeps products from underflow. */
static constexpr double NEGLIGIBLE = 1e-12;

static void fill_rows(void *context, WfRange positions)
{
    const Block *b = context;
    const WfGraph *graph = b->problem->matrix;
    for (size_t p = positions.begin; p < positions.end; p++) {
        uint32_t row = b->numbering.row[p];
        for (size_t e = graph->start[row], at = b->start[p]; e < graph->start[row + 1]; e++, at++) {
            b->column[at] = b->numbering.position[graph->to[e]];
            b->weight[at] = graph->weight[e];
            b->single_weight[at] = graph->weight[e] > NEGLIGIBLE ? (float)graph->weight[e] : 0;
        }
        b->known[p] = b->problem->known[row];
    }
    WfRandom random = wf_random(b->problem->call, 0, positions.chunk);
    for (size_t first = 0; first < b->width / LANES * b->rows; first += b->rows)
        for (size_t p = positions.begin; p < positions.end; p++)
            for (size_t l = 0; l < LANES; l++)
                b->residuals[first + p][l] = (float)(wf_random_unit(&random) - 0.5);
}

Block *block_new(const Problem *problem, size_t count)
{
    const WfGraph *graph = problem->matrix;
    size_t n = graph->rows, entries = graph->start[n], width = wf_chunks(count, LANES) * LANES;
    wf_memory_require((double)n * (double)width * (2 * sizeof(double) + sizeof(float)));
    Block *b = WF_NEW(problem->call, Block, 1);
    *b = (Block){.problem = problem,
                 .rows = n,
                 .width = width,
                 .grain =
                     wf_min(wf_chunks(n, FEWEST_CHUNKS), wf_chunks(ENTRIES_AT_ONCE * n, entries)),
                 .numbering = number_by_cluster(problem->call, graph),
                 .start = WF_NEW(b, size_t, n + 1),
                 .column = WF_NEW(b, uint32_t, entries + 3 * AHEAD),
                 .weight = WF_NEW(b, double, entries),
                 .single_weight = WF_NEW(b, float, entries + 2 * AHEAD),
                 .known = WF_NEW(b, double, n),
                 .vectors = WF_NEW(b, double, n *width),
                 .values = WF_NEW(b, double, width),
                 .residuals = WF_NEW(b, Singles, n * width / LANES),
                 .errors = WF_NEW(b, double, width),
                 .images = WF_NEW(b, double, n *width)};
    for (size_t p = 0; p < n; p++)
        b->start[p + 1] = b->start[p] + length_of(graph, b->numbering.row[p]);
    wf_parallel(problem->call, n, b->grain, fill_rows, b);
    return b;
}

/* next = scale S now + shift now - next + part residuals */
typedef struct {
    const Block *block;
    const float *residuals, *now;
    float *next;
    float scale, shift;
    Singles part;
} Step;

/* Unrolled, the short loops would not be vectorised. */
WF_VECTORISED static void step_rows(void *context, WfRange rows)
{
    const Step s = *(const Step *)context;
    const Block b = *s.block;
    for (size_t p = rows.begin; p < rows.end; p++) {
        Singles sum = {0};
        /* What is read once is fetched as such, and leaves the cache to the linked rows. */
        __builtin_prefetch(s.residuals + wf_min(p + LANES, b.rows) * LANES, 0, 0);
        for (size_t e = b.start[p] + AHEAD; e < b.start[p] + AHEAD + 2 * LANES; e += LANES) {
            __builtin_prefetch(b.column + e + AHEAD, 0, 0);
            __builtin_prefetch(b.single_weight + e, 0, 0);
        }
        for (size_t e = b.start[p]; e < b.start[p + 1]; e++) {
            __builtin_prefetch(s.now + (size_t)b.column[e + AHEAD] * LANES);
            const float *x = s.now + (size_t)b.column[e] * LANES;
#pragma GCC unroll 1
            for (size_t l = 0; l < LANES; l++)
                sum[l] += b.single_weight[e] * x[l];
        }
#pragma GCC unroll 1
        for (size_t l = 0, at = p * LANES; l < LANES; l++, at++)
            sum[l] =
                s.scale * sum[l] + s.shift * s.now[at] - s.next[at] + s.part[l] * s.residuals[at];
        memcpy(s.next + p * LANES, sum, sizeof sum);
    }
}

typedef struct {
    const Block *block;
    size_t first;
    const float *change;
    const double *height;
} Update;

WF_VECTORISED static void update_rows(void *context, WfRange rows)
{
    const Update u = *(const Update *)context;
    for (size_t p = rows.begin; p < rows.end; p++) {
        double *restrict v = u.block->vectors + p * u.block->width + u.first;
        for (size_t l = 0; l < LANES; l++)
            v[l] = u.height[l] * v[l] + u.change[p * LANES + l];
    }
}

/* T(S) v is T(value) v and a change that follows from the residual alone. The change shrinks with
 * the residual, so floats serve for it however exact v has become. */
static void filter_lanes(const Block *b, Filter filter, size_t first)
{
    WfCall *call = b->problem->call;
    float *term[] = {(float *)b->images, (float *)b->images + b->rows * LANES};
    double height[LANES], before[LANES];
    Step step = {b, b->residuals[first / LANES * b->rows]};
    for (size_t l = 0; l < LANES; l++) {
        before[l] = 1;
        height[l] = filter.scale * b->values[first + l] + filter.shift;
    }
    memset(term[0], 0, b->rows * sizeof(Singles));
    for (size_t at = 0; at < b->rows * LANES; at++)
        term[1][at] = (float)filter.scale * step.residuals[at];
    step.scale = (float)(2 * filter.scale);
    step.shift = (float)(2 * filter.shift);
    for (int d = 2; d <= filter.degree; d++) {
        for (size_t l = 0; l < LANES; l++) {
            step.part[l] = (float)(2 * filter.scale * height[l]);
            double next =
                2 * (filter.scale * b->values[first + l] + filter.shift) * height[l] - before[l];
            before[l] = height[l];
            height[l] = next;
        }
        step.now = term[1 - d % 2];
        step.next = term[d % 2];
        wf_parallel(call, b->rows, b->grain, step_rows, &step);
    }
    wf_parallel(call, b->rows, b->grain, update_rows,
                &(Update){b, first, term[filter.degree % 2], height});
}

void block_filter(const Block *block, Filter filter)
{
    for (size_t first = 0; first < block->width; first += LANES)
        filter_lanes(block, filter, first);
}

Eigenpairs block_pairs(const Block *block, size_t count)
{
    Eigenpairs pairs = eigenpairs_new(block->problem->call, count, block->rows);
    memcpy(pairs.real, block->values, count * sizeof *pairs.real);
    for (size_t i = 0; i < block->rows; i++)
        for (size_t c = 0; c < count; c++)
            pairs.vectors[c * block->rows + i] =
                block->vectors[block->numbering.position[i] * block->width + c];
    return pairs;
}
