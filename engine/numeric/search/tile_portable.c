/* For any processor: OpenBLAS multiplies the same small integers as floats, which is exact. */
#include <cblas.h>
#include <string.h>

#include "numeric/search/tile.h"

#define TILE_TARGET
enum { TILE_ROWS = 96, TILE_GROUP = 1 };
typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Words __attribute__((vector_size(16)));

typedef struct {
    Floats of[TILE_ROWS][PANEL / 4];
} Dots;

typedef const Slice *Columns;
#define columns_of(slice) (slice)

static bool available(void)
{
    return true;
}

static uint32_t word(const int8_t *group)
{
    float x = *group;
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static void multiply(const uint32_t *const *rows, size_t count, size_t groups, const Columns *panel,
                     Dots *dots)
{
    const Slice *slice = *panel;
    float gathered[TILE_ROWS * WIDEST_STAGE], columns[WIDEST_STAGE * PANEL];
    for (size_t r = 0; r < count; r++)
        memcpy(gathered + r * groups, rows[r], groups * sizeof(float));
    for (size_t c = 0; c < groups * PANEL; c++)
        columns[c] = slice->cells[c];
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, PANEL, (int)groups, 1,
                gathered, (int)groups, columns, PANEL, 0, (float *)dots->of, PANEL);
}

static inline Floats larger(Floats a, Floats b)
{
    Words first = a > b;
    return (Floats)((first & (Words)a) | (~first & (Words)b));
}

static inline uint32_t at_least(Floats a, Floats b)
{
    Words bits = (a >= b) & (Words){1, 2, 4, 8};
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof bits);
    return (uint32_t)((halves[0] | halves[1]) | (halves[0] | halves[1]) >> 32);
}

static inline void close_up(uint32_t *to, Words words, uint32_t bits)
{
    for (int l = 0; l < 4; l++) {
        *to = (uint32_t)words[l];
        to += bits >> l & 1;
    }
}

#define dots_at(dots, row, vector) ((dots)->of[row][vector])
#define larger_positive larger
#define multiply_add(a, b, c) ((a) * (b) + (c))

#include "numeric/search/sift.h"

const Tile wf_tile_portable = {"portable", TILE_GROUP, available, pack, project, sift};
