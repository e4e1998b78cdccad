/* The stages of a tile, written once. Each instruction set's file defines TILE_TARGET, TILE_ROWS,
 * TILE_GROUP, the vector type Floats and these functions, and then includes this:
 *
 *   multiply(words, groups, slice, dots)  the tile's dot products for one stage
 *   dots_at(dots, row, vector)            some of them, as Floats
 *   larger(a, b), multiply_add(a, b, c)
 *   not_negative(floats)                  a bit for each lane */
#pragma once

#include <float.h>
#include <limits.h>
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

/* Adds a stage to the tile's running dot products, and tests its bound. Returns the survivors, or
 * after the first stage, where most tiles end, only whether there are any.
 *
 * A pair is in reach if half its squared rounded distance is at most half the square of
 * reach x weights + errors, for the reach of either end. Each end takes the other's weight and
 * error at their largest in the tile, so that limits are squared once a row, not once a pair. */
TILE_INLINE int test_stage(const Sifting *sifting, size_t first, const Terms *terms,
                           const Slice *slice, const Slice *before, const Dots *dots,
                           Floats (*total)[VECTORS], bool count_them)
{
    Floats column_limit[VECTORS], change[VECTORS], best = all(-1);
    for (size_t v = 0; v < VECTORS; v++) {
        Floats limit = multiply_add(load(sifting->column_reach, v), all(terms->tile_weight),
                                    load(slice->error, v) + terms->tile_error);
        column_limit[v] = limit * limit * 0.5F;
        change[v] = -load(slice->half_square, v);
        if (before)
            change[v] += load(before->half_square, v);
    }
    int count = 0;
    for (size_t r = 0; r < TILE_ROWS; r++) {
        Floats scale = all(terms[r].scale), rest = all(terms[r].rest), nearest = all(-FLT_MAX);
        Floats limit = multiply_add(all(sifting->row_reach[first + r]), all(sifting->panel_weight),
                                    all(terms[r].error) + slice->largest_error);
        limit = limit * limit * 0.5F;
        uint32_t alive = 0;
#pragma GCC unroll 8
        for (size_t v = 0; v < VECTORS; v++) {
            Floats so_far = change[v];
            if (before)
                so_far += total[r][v];
            total[r][v] = multiply_add(dots_at(dots, r, v) * load(slice->scale, v), scale, so_far);
            Floats margin = multiply_add(rest, load(slice->rest, v), total[r][v]) +
                            larger(limit, column_limit[v]);
            if (count_them)
                alive |= not_negative(margin - terms[r].half_square) << v * LANES;
            else if (v == 0)
                nearest = margin;
            else
                nearest = larger(nearest, margin);
        }
        best = larger(best, nearest - terms[r].half_square);
        sifting->alive[first + r] = alive;
        count += __builtin_popcount(alive);
    }
    return count_them ? count : not_negative(best) ? INT_MAX : 0;
}

TILE_TARGET static bool sift(const Sifting *shared)
{
    const Sifting sifting = *shared;
    const Sketch *sketch = sifting.sketch;
    const size_t *start = sketch->outline->stage_start;
    size_t stages = sketch->outline->stages;
    bool any = false;
    for (size_t first = 0; first < BLOCK; first += TILE_ROWS) {
        Floats total[TILE_ROWS][VECTORS];
        const Slice *before = NULL;
        int count = INT_MAX;
        for (size_t s = 0; s < stages && count > sifting.few; s++) {
            const Slice *slice = sketch_slice(sketch, s, sifting.panel);
            const Terms *terms = sifting.terms + s * BLOCK + first;
            size_t groups = (start[s + 1] - start[s]) / TILE_GROUP;
            Dots dots;
            multiply(sifting.words + start[s] / TILE_GROUP * BLOCK + first * groups, groups, slice,
                     &dots);
            if (s > 0)
                count = test_stage(&sifting, first, terms, slice, before, &dots, total, true);
            else if (stages == 1)
                count = test_stage(&sifting, first, terms, slice, NULL, &dots, total, true);
            else
                count = test_stage(&sifting, first, terms, slice, NULL, &dots, total, false);
            before = slice;
        }
        any |= count > 0;
    }
    return any;
}
