/* The stages of a tile, written once. Each instruction set's file defines TILE_TARGET, TILE_ROWS,
 * TILE_GROUP, the vector type Floats and these functions, and then includes this:
 *
 *   multiply(words, groups, slice, dots)  the tile's dot products for one stage
 *   dots_at(dots, row, vector)            some of them, as Floats
 *   larger(a, b), multiply_add(a, b, c)
 *   not_negative(floats)                  a bit for each lane */
#pragma once

#include <string.h>

enum { LANES = sizeof(Floats) / sizeof(float), VECTORS = PANEL / LANES };

#define TILE_INLINE TILE_TARGET __attribute__((always_inline)) static inline

TILE_INLINE Floats load(const float *panel, size_t vector)
{
    Floats floats;
    memcpy(&floats, panel + vector * LANES, sizeof floats);
    return floats;
}

TILE_INLINE Floats all(float x)
{
    return x - (Floats){0};
}

/* Adds a stage to the tile's running dot products, and tests its bound. Returns the survivors. */
TILE_INLINE int test_stage(const Sifting *sifting, size_t first, const Terms *terms,
                           const Slice *slice, const Dots *dots, Floats (*total)[VECTORS],
                           bool begun)
{
    int count = 0;
    for (size_t r = 0; r < TILE_ROWS; r++) {
        Floats scale = all(terms[r].scale), rest = all(terms[r].rest), error = all(terms[r].error);
        Floats reach = all(sifting->row_reach[first + r]),
               weight = all(sifting->row_weight[first + r]);
        uint32_t alive = 0;
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++) {
            Floats part = dots_at(dots, r, v) * load(slice->scale, v);
            if (begun)
                total[r][v] = multiply_add(part, scale, total[r][v]);
            else
                total[r][v] = part * scale;
            /* Minus half the squared distance of the rounded rows, and how far that may be. */
            Floats near = multiply_add(rest, load(slice->rest, v), total[r][v]) -
                          (load(slice->half_square, v) + terms[r].half_square);
            Floats limit = multiply_add(larger(reach, load(sifting->column_reach, v)),
                                        weight * load(sifting->column_weight, v),
                                        error + load(slice->error, v));
            alive |= not_negative(multiply_add(limit, limit, near + near)) << v * LANES;
        }
        sifting->alive[first + r] = alive;
        count += __builtin_popcount(alive);
    }
    return count;
}

TILE_TARGET static bool sift(const Sifting *shared)
{
    const Sifting sifting = *shared;
    const Sketch *sketch = sifting.sketch;
    const size_t *start = sketch->outline->stage_start;
    bool any = false;
    for (size_t first = 0; first < sifting.rows; first += TILE_ROWS) {
        Floats total[TILE_ROWS][VECTORS];
        int count = BLOCK * PANEL;
        for (size_t s = 0; s < sketch->outline->stages && count > sifting.few; s++) {
            const Slice *slice = sketch_slice(sketch, s, sifting.panel);
            const Terms *terms = sifting.terms + s * BLOCK + first;
            size_t groups = (start[s + 1] - start[s]) / TILE_GROUP;
            Dots dots;
            multiply(sifting.words + start[s] / TILE_GROUP * BLOCK + first * groups, groups, slice,
                     &dots);
            count = s ? test_stage(&sifting, first, terms, slice, &dots, total, true)
                      : test_stage(&sifting, first, terms, slice, &dots, total, false);
        }
        any |= count > 0;
    }
    return any;
}
