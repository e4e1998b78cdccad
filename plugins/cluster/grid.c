#include "grid.h"

#if defined(__x86_64__) && !defined(WF_NO_CLONES)
#include <immintrin.h>
#define GRID_AVX2
#endif

enum { ROWS_AT_ONCE = 4096, TILE = 4, FETCH_AHEAD = 20 };

void grid_round(const Grid *grid, const double *point, Word *row)
{
    int32_t length = 0;
    for (size_t j = 0; j < 2 * (grid->words - 1); j++) {
        long x = j < grid->width ? lrint((point[j] - grid->origin[j]) * grid->scale) : 0;
        row[j / 2].half[j % 2] = (int16_t)x;
        length += (int32_t)(x * x);
    }
    row[grid->words - 1].whole = length;
}

typedef struct {
    const Grid *grid;
    const WfMatrix *data;
} Rounding;

static void round_rows(void *context, WfRange rows)
{
    const Rounding *r = context;
    for (size_t i = rows.begin; i < rows.end; i++)
        grid_round(r->grid, wf_row(r->data, i), grid_row(r->grid, i));
}

const Grid *grid_new(WfCall *call, const WfMatrix *data)
{
    Grid *grid = WF_NEW(call, Grid, 1);
    size_t width = data->width, words = wf_chunks(width, 2) + 1, stride = words + words % 2;
    double *origin = WF_NEW(grid, double, width), farthest = 0, offset = 0;
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < width; j++)
            origin[j] += wf_row(data, i)[j];
    for (size_t j = 0; j < width; j++) {
        origin[j] /= (double)data->rows;
        offset += fabs(origin[j]);
    }
    for (size_t i = 0; i < data->rows; i++)
        farthest = fmax(farthest, wf_squared_distance(wf_row(data, i), origin, width));
    if (!isfinite(farthest * (double)data->rows)) {
        wf_fail(call, "the values are too large to square; standardise them first");
        return NULL;
    }
    /* The margin leaves room for means that rounding has pushed outside the data. */
    double radius = sqrt(farthest) + 1e-9 * offset;
    *grid = (Grid){.width = width,
                   .words = words,
                   .stride = stride,
                   .origin = origin,
                   .scale = GRID_RADIUS / fmax(radius, 1e-140),
                   .error = sqrtf((float)width) + GRID_SLACK,
                   .rows = wf_alloc(grid, data->rows, stride * sizeof(Word))};
    wf_parallel(call, data->rows, ROWS_AT_ONCE, round_rows, &(Rounding){grid, data});
    return grid;
}

Word *panels_new(const void *owner, const Grid *grid, size_t points)
{
    return wf_alloc(owner, wf_chunks(points, PANEL), PANEL * grid->words * sizeof(Word));
}

void panels_put(const Grid *grid, Word *panels, size_t place, const Word *row)
{
    Word *column = (Word *)panel_at(grid, panels, place / PANEL) + place % PANEL;
    for (size_t w = 0; w < grid->words; w++)
        column[w * PANEL] = row[w];
}

WF_VECTORISED float grid_distance(const Grid *grid, const Word *a, const Word *b)
{
    size_t last = grid->words - 1;
    const int16_t *x = (const int16_t *)a, *y = (const int16_t *)b;
    int32_t dot = 0;
    for (size_t j = 0; j < 2 * last; j++)
        dot += x[j] * y[j];
    return sqrtf((float)(a[last].whole + b[last].whole - 2 * dot));
}

static void measure_plainly(size_t last, const Word *row, const Word *panel, float *distance)
{
    int32_t dot[PANEL] = {0};
    for (size_t w = 0; w < last; w++, panel += PANEL)
        for (size_t l = 0; l < PANEL; l++)
            dot[l] += row[w].half[0] * panel[l].half[0] + row[w].half[1] * panel[l].half[1];
    for (size_t l = 0; l < PANEL; l++)
        distance[l] = sqrtf((float)(row[last].whole + panel[l].whole - 2 * dot[l]));
}

#ifdef GRID_AVX2
__attribute__((target("avx2"), always_inline)) static inline void
measure_tile(size_t last, const Word *const *rows, size_t count, const __m256i *panel,
             float (*distance)[PANEL])
{
    __m256i dot[TILE] = {0};
#pragma GCC unroll 2
    for (size_t w = 0; w < last; w++)
        for (size_t r = 0; r < count; r++)
            dot[r] = _mm256_add_epi32(
                dot[r], _mm256_madd_epi16((__m256i)_mm256_broadcast_ss((const float *)&rows[r][w]),
                                          panel[w]));
    for (size_t r = 0; r < count; r++) {
        __m256i lengths = _mm256_add_epi32(_mm256_set1_epi32(rows[r][last].whole), panel[last]);
        __m256i squared = _mm256_sub_epi32(lengths, _mm256_add_epi32(dot[r], dot[r]));
        _mm256_storeu_ps(distance[r], _mm256_sqrt_ps(_mm256_cvtepi32_ps(squared)));
    }
}

__attribute__((target("avx2"))) static void measure_avx2(size_t last, const Word *const *rows,
                                                         size_t count, const __m256i *panel,
                                                         float (*distance)[PANEL])
{
    size_t r = 0, fetched = 0;
    for (; r + TILE <= count; r += TILE) {
        for (; fetched < wf_min(r + FETCH_AHEAD, count); fetched++) {
            __builtin_prefetch(rows[fetched]);
            __builtin_prefetch(rows[fetched] + last);
        }
        measure_tile(last, rows + r, TILE, panel, distance + r);
    }
    for (; r < count; r++)
        measure_tile(last, rows + r, 1, panel, distance + r);
}
#endif

void grid_measure(const Grid *grid, const Word *const *rows, size_t count, const Word *panel,
                  float (*distance)[PANEL])
{
#ifdef GRID_AVX2
    if (__builtin_cpu_supports("avx2")) {
        measure_avx2(grid->words - 1, rows, count, (const __m256i *)panel, distance);
        return;
    }
#endif
    for (size_t r = 0; r < count; r++)
        measure_plainly(grid->words - 1, rows[r], panel, distance[r]);
}
