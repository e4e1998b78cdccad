#include <string.h>

#include "numeric/search/tile.h"

#ifdef __x86_64__
/* A test builds this file over emulated instructions, for machines that lack the real ones. */
#ifndef TILE_TARGET
#include <immintrin.h>
#define TILE_TARGET __attribute__((target("avx512f,avx512vnni,popcnt")))
#endif

enum { TILE_ROWS = 6, TILE_GROUP = 4 };
typedef __m512 Floats;
typedef int32_t Words __attribute__((vector_size(64)));
typedef int16_t Sums __attribute__((vector_size(32), may_alias));

typedef struct {
    __m512i of[TILE_ROWS][2];
} Dots;

typedef struct {
    const __m512i *cells;
    __m512i offset[2];
} Columns;

static bool available(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vnni");
}

/* One side of the multiplication must be unsigned, so rows are offset. */
static uint32_t word(const int8_t *group)
{
    uint32_t bytes = 0;
    memcpy(&bytes, group, sizeof bytes);
    return (bytes ^ 0x80808080U) - (128 - SKETCH_LIMIT) * 0x01010101U;
}

TILE_TARGET static inline Columns columns_of(const Slice *slice)
{
    Columns columns = {(const __m512i *)slice->cells};
    for (size_t v = 0; v < 2; v++)
        columns.offset[v] =
            (__m512i)(__builtin_convertvector(((const Sums *)slice->sum)[v], Words) *
                      -SKETCH_LIMIT);
    return columns;
}

TILE_TARGET __attribute__((always_inline)) static inline void
multiply_rows(const uint32_t *const *rows, size_t count, size_t groups, const Columns *panel,
              Dots *dots)
{
    const __m512i *columns = panel->cells;
    __m512i total[TILE_ROWS][2];
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; v < 2; v++)
            total[r][v] = panel->offset[v];
#pragma GCC unroll 8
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
multiply(const uint32_t *const *rows, size_t count, size_t groups, const Columns *panel, Dots *dots)
{
    if (count > 1)
        multiply_rows(rows, TILE_ROWS, groups, panel, dots);
    else
        multiply_rows(rows, 1, groups, panel, dots);
}

#define dots_at(dots, row, vector) __builtin_convertvector((Words)(dots)->of[row][vector], Floats)
#define larger _mm512_max_ps
#define larger_positive larger
#define multiply_add _mm512_fmadd_ps
#define at_least(a, b) ((uint32_t)_mm512_cmp_ps_mask(a, b, _CMP_GE_OQ))
#define close_up(to, words, bits)                                                                  \
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((uint16_t)(bits), (__m512i)(words)))

#include "numeric/search/sift.h"

const Tile wf_tile_avx512 = {"avx512", TILE_GROUP, available, pack, project, sift};
#endif
