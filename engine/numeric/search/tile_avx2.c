#include "numeric/search/tile.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TILE_TARGET __attribute__((target("avx2,fma,popcnt")))
enum { TILE_ROWS = 6, TILE_GROUP = 2 };
typedef __m256 Floats;
typedef int32_t Words __attribute__((vector_size(32)));

typedef struct {
    alignas(32) int16_t of[TILE_ROWS][PANEL];
} Dots;

typedef const Slice *Columns;
#define columns_of(slice) (slice)

static bool available(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

/* One side of the multiplication must be unsigned, so rows are offset. */
static uint32_t word(const int8_t *group)
{
    return (uint32_t)(group[0] + SKETCH_LIMIT + ((group[1] + SKETCH_LIMIT) << 8)) * 0x10001U;
}

/* In assembly, since the tile needs all 16 registers, and GCC shuffles or spills them otherwise. */
TILE_TARGET static inline void add_products(__m256i *first, __m256i *second, __m256i row,
                                            __m256i left, __m256i right)
{
    __m256i product;
    __asm__(
        "vpmaddubsw %4, %2, %3\n\tvpmaddubsw %5, %2, %2\n\tvpaddw %3, %0, %0\n\tvpaddw %2, %1, %1"
        : "+x"(*first), "+x"(*second), "+&x"(row), "=&x"(product)
        : "x"(left), "x"(right));
}

/* As a float, since Zen then needs no arithmetic unit for it. */
TILE_TARGET static inline __m256i broadcast(const uint32_t *word)
{
    return _mm256_castps_si256(_mm256_broadcast_ss((const float *)word));
}

/* Sums stay in 16 bits, which doubles the rate. They wrap on the way, but the true total fits. */
TILE_TARGET __attribute__((always_inline)) static inline void
multiply_rows(const uint32_t *const *rows, size_t count, size_t groups, const Slice *slice,
              Dots *dots)
{
    const __m256i *columns = (const __m256i *)slice->cells, *sums = (const __m256i *)slice->sum;
    __m256i total[TILE_ROWS][2], offset = _mm256_set1_epi16(-SKETCH_LIMIT);
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; v < 2; v++)
            total[r][v] = _mm256_mullo_epi16(sums[v], offset);
#pragma GCC unroll 2
    for (size_t g = 0; g < groups; g++, columns += 2) {
        __m256i left = columns[0], right = columns[1];
        for (size_t r = 0; r < count; r++)
            add_products(&total[r][0], &total[r][1], broadcast(rows[r] + g), left, right);
    }
    for (size_t r = 0; r < count; r++)
        for (size_t v = 0; v < 2; v++)
            _mm256_store_si256((__m256i *)dots->of[r] + v, total[r][v]);
}

TILE_TARGET __attribute__((always_inline)) static inline void
multiply(const uint32_t *const *rows, size_t count, size_t groups, const Columns *panel, Dots *dots)
{
    const Slice *slice = *panel;
    if (count > 3)
        multiply_rows(rows, TILE_ROWS, groups, slice, dots);
    else if (count > 1)
        multiply_rows(rows, 3, groups, slice, dots);
    else
        multiply_rows(rows, 1, groups, slice, dots);
}

TILE_TARGET static inline Floats dots_at(const Dots *dots, size_t row, size_t vector)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(((const __m128i *)dots->of[row])[vector]));
}

/* For each set of 8 bits, the lanes that it names, one to a hexadecimal digit, lowest first.
 * Ln lists them for each setting of the n lowest bits, given those of the higher. */
#define L1(l) (l), (l) << 4
#define L2(l) L1(l), L1((l) << 4 | 1)
#define L3(l) L2(l), L2((l) << 4 | 2)
#define L4(l) L3(l), L3((l) << 4 | 3)
#define L5(l) L4(l), L4((l) << 4 | 4)
#define L6(l) L5(l), L5((l) << 4 | 5)
#define L7(l) L6(l), L6((l) << 4 | 6)
static const uint32_t NAMED[256] = {L7(0U), L7(7U)};

TILE_TARGET static inline void close_up(uint32_t *to, Words words, uint32_t bits)
{
    __m256i lanes = _mm256_srlv_epi32(_mm256_set1_epi32((int)NAMED[bits]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32((__m256i)words, lanes));
}

#define larger _mm256_max_ps
#define larger_positive(a, b) ((Floats)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))
#define multiply_add _mm256_fmadd_ps
#define at_least(a, b) (255U ^ (uint32_t)_mm256_movemask_ps((a) - (b)))

#include "numeric/search/sift.h"

const Tile wf_tile_avx2 = {"avx2", TILE_GROUP, available, pack, project, sift};
#endif
