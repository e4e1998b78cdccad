#include "numeric/search/tile.h"

#ifdef __x86_64__
/* A test builds this file over emulated instructions, for machines that lack the real ones. */
#ifndef TILE_TARGET
#include <immintrin.h>
#define TILE_TARGET __attribute__((target("avx512f,avx512vnni,popcnt")))
#endif

enum { TILE_ROWS = 6, TILE_GROUP = 4 };
typedef __m512 Floats;

typedef struct {
    __m512i of[TILE_ROWS][2];
} Dots;

static bool available(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vnni");
}

/* One side of the multiplication must be unsigned, so rows are offset. */
static uint32_t word(const int8_t *group)
{
    uint32_t bytes = 0;
    for (size_t g = 0; g < TILE_GROUP; g++)
        bytes |= (uint32_t)(group[g] + SKETCH_LIMIT) << 8 * g;
    return bytes;
}

TILE_TARGET __attribute__((always_inline)) static inline void
multiply_rows(const uint32_t *const *rows, size_t count, size_t groups, const Slice *slice,
              Dots *dots)
{
    const __m512i *columns = (const __m512i *)slice->cells;
    __m512i total[TILE_ROWS][2];
    int32_t offset[PANEL];
    for (size_t c = 0; c < PANEL; c++)
        offset[c] = -SKETCH_LIMIT * slice->sum[c];
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; v < 2; v++)
            total[r][v] = _mm512_loadu_si512(offset + 16 * v);
    for (size_t g = 0; g < groups; g++, columns += 2)
        for (size_t r = 0; r < count; r++) {
            __m512i row = _mm512_set1_epi32((int)rows[r][g]);
            for (size_t v = 0; v < 2; v++)
                total[r][v] = _mm512_dpbusd_epi32(total[r][v], row, columns[v]);
        }
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; v < 2; v++)
            dots->of[r][v] = total[r][v];
}

/* Fewer rows would only wait on each other's sums. */
TILE_TARGET __attribute__((always_inline)) static inline void
multiply(const uint32_t *const *rows, size_t count, size_t groups, const Slice *slice, Dots *dots)
{
    if (count > 1)
        multiply_rows(rows, TILE_ROWS, groups, slice, dots);
    else
        multiply_rows(rows, 1, groups, slice, dots);
}

#define dots_at(dots, row, vector) __builtin_convertvector((Words)(dots)->of[row][vector], Floats)
#define larger _mm512_max_ps
#define larger_positive larger
#define multiply_add _mm512_fmadd_ps
#define not_negative(floats) ((uint32_t)_mm512_cmp_ps_mask(floats, _mm512_setzero_ps(), _CMP_GE_OQ))
typedef int32_t Words __attribute__((vector_size(64)));

#include "numeric/search/sift.h"

const Tile wf_tile_avx512 = {"avx512", TILE_GROUP, available, pack, project, sift};
#endif
