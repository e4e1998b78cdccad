/* Halves the rows again and again across the direction in which they vary most. Rows that end up
 * side by side are alike, so a tile's pairs tend to be all far or all near. */
#include <math.h>
#include <string.h>
#include <wardflow/maths.h>

#include "numeric/search/outline.h"
#include "numeric/select.h"

enum { FEATURES = 40, LEADING = 32, SAMPLE = 128, ITERATIONS = 4, SMALLEST = 8, SERIAL_DEPTH = 3 };

typedef struct {
    float key;
    uint32_t row;
} Keyed;

typedef struct {
    Keyed *items;
    size_t count;
} Piece;

typedef struct {
    const Outline *outline;
    size_t block;
    const uint32_t *rows;
    float (*features)[FEATURES]; /* the leading coordinates, and the length of the rest */
    Piece pieces[1 << SERIAL_DEPTH];
    size_t count;
} Job;

static void describe(void *context, WfRange range)
{
    const Job *job = context;
    const Outline *outline = job->outline;
    for (size_t i = range.begin; i < range.end; i++) {
        const OutlineRow *row = &outline->rows[job->rows[i]];
        const int16_t *cells = outline->cells + job->rows[i] * outline->stride;
        double rest = row->squared_length;
        for (size_t j = 0; j < wf_min(LEADING, outline->stride); j++) {
            double x = cells[j] * row->scale;
            job->features[i][j] = (float)x;
            rest -= x * x;
        }
        job->features[i][LEADING] = rest > 0 ? (float)sqrt(rest) : 0;
    }
}

static inline float along(const float *x, const float *direction)
{
    float lane[8] = {0};
    for (size_t j = 0; j < FEATURES; j += 8)
        for (size_t l = 0; l < 8; l++)
            lane[l] += x[j + l] * direction[j + l];
    return ((lane[0] + lane[4]) + (lane[1] + lane[5])) +
           ((lane[2] + lane[6]) + (lane[3] + lane[7]));
}

/* Power iteration on a sample, by signs, so that outliers do not set the direction. */
WF_VECTORISED static void set_keys(const Job *job, Piece piece)
{
    size_t size = wf_min(SAMPLE, piece.count);
    float sample[SAMPLE][FEATURES], mean[FEATURES] = {0}, direction[FEATURES];
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < FEATURES; j++) {
            sample[i][j] = job->features[piece.items[i * piece.count / size].row][j];
            mean[j] += sample[i][j] / (float)size;
        }
    for (size_t j = 0; j < FEATURES; j++)
        direction[j] = sample[0][j] - mean[j];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        float next[FEATURES] = {0}, middle = along(mean, direction);
        for (size_t i = 0; i < size; i++) {
            float side = along(sample[i], direction) > middle ? 1 : -1;
            for (size_t j = 0; j < FEATURES; j++)
                next[j] += side * (sample[i][j] - mean[j]);
        }
        memcpy(direction, next, sizeof next);
    }
    for (size_t i = 0; i < piece.count; i++)
        piece.items[i].key = along(job->features[piece.items[i].row], direction);
}

static inline double key_at(const void *items, ptrdiff_t i)
{
    return ((const Keyed *)items)[i].key;
}

static inline void swap_items(void *all, ptrdiff_t i, ptrdiff_t j)
{
    Keyed *items = all, item = items[i];
    items[i] = items[j];
    items[j] = item;
}

static void halve(Job *job, Piece piece, int depth)
{
    if (depth == SERIAL_DEPTH) {
        job->pieces[job->count++] = piece;
        return;
    }
    if (piece.count <= SMALLEST)
        return;
    size_t step = piece.count > job->block ? job->block : piece.count > 32 ? 32 : 6;
    size_t first = wf_chunks(piece.count, step) / 2 * step;
    set_keys(job, piece);
    wf_select(piece.items, key_at, swap_items, 0, (ptrdiff_t)piece.count - 1, (ptrdiff_t)first);
    halve(job, (Piece){piece.items, first}, depth + 1);
    halve(job, (Piece){piece.items + first, piece.count - first}, depth + 1);
}

static void halve_piece(void *context, WfRange range)
{
    Job *job = context;
    halve(job, job->pieces[range.begin], SERIAL_DEPTH + 1);
}

void wf_outline_arrange(WfCall *call, const Outline *outline, uint32_t *rows, size_t count,
                        size_t block)
{
    Keyed *items = WF_NEW(call, Keyed, count);
    uint32_t *before = memcpy(WF_NEW(items, uint32_t, count), rows, count * sizeof *rows);
    Job job = {outline, block, before, wf_alloc(items, count, sizeof *job.features)};
    wf_parallel(call, count, 1024, describe, &job);
    for (size_t i = 0; i < count; i++)
        items[i].row = (uint32_t)i;
    halve(&job, (Piece){items, count}, 0);
    wf_parallel(call, job.count, 1, halve_piece, &job);
    for (size_t i = 0; i < count; i++)
        rows[i] = before[items[i].row];
    wf_release(call, items);
}
