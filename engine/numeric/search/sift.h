/* The stages of a tile, written once. Each instruction set's file defines TILE_TARGET, TILE_ROWS,
 * TILE_GROUP, the types Floats, Words, Columns and Dots and these functions, and then includes
 * this:
 *
 *   word(group)                 a group of coordinates, as multiply wants it
 *   columns_of(slice)           one stage of a panel, as multiply wants it
 *   multiply(rows, count, groups, columns, dots)
 *                               that stage's dot products, for up to TILE_ROWS rows
 *   dots_at(dots, row, vector)  some of them, as Floats
 *   larger(a, b)
 *   larger_positive(a, b)       may give either, if both are negative
 *   multiply_add(a, b, c)
 *   at_least(a, b)              a bit for each lane
 *   close_up(to, words, bits)   stores the lanes with those bits; may write a whole vector */
#pragma once

#include <float.h>
#include <string.h>

enum { LANES = sizeof(Floats) / sizeof(float), VECTORS = PANEL / LANES };

#define TILE_INLINE TILE_TARGET __attribute__((always_inline)) static inline

TILE_INLINE Floats load(const float *panel, size_t vector)
{
    Floats floats;
    memcpy(&floats, panel + vector * LANES, sizeof floats);
    return floats;
}

TILE_INLINE void store(float *panel, size_t vector, Floats floats)
{
    memcpy(panel + vector * LANES, &floats, sizeof floats);
}

TILE_INLINE Floats all(float x)
{
    return x - (Floats){0};
}

TILE_TARGET static void pack(const int8_t *cells, size_t step, size_t groups, uint32_t *words)
{
    for (size_t g = 0; g < groups; g++)
        words[g] = word(cells + g * step);
}

TILE_TARGET static void project(const uint32_t *words, size_t groups, const Slice *slice,
                                float *out)
{
    Dots dots;
    Columns columns = columns_of(slice);
    multiply(&words, 1, groups, &columns, &dots);
    for (size_t v = 0; v < VECTORS; v++)
        store(out, v, dots_at(&dots, 0, v));
}

TILE_INLINE float largest_lane(Floats floats)
{
    float largest = floats[0];
    for (size_t l = 1; l < LANES; l++)
        largest = floats[l] > largest ? floats[l] : largest;
    return largest;
}

/* Two rows are at least as far apart as their shadows. */
TILE_INLINE void screen(Sifting *sifting)
{
    const RowSide *side = &sifting->side;
    const float *columns = sifting->shadows.column + sifting->panel % PANELS * PANEL;
    Floats nearest = all(-FLT_MAX), reached = all(-FLT_MAX); /* both negated */
    for (size_t v = 0; v < VECTORS; v++) {
        nearest = larger(nearest, -load(columns, v));
        reached = larger(reached, multiply_add(load(sifting->column_reach, v),
                                               all(side->largest_weight), -load(columns, v)));
    }
    nearest = all(largest_lane(nearest));
    reached = all(largest_lane(reached));
    uint32_t near[BLOCK / LANES];
    for (size_t v = 0; v < BLOCK / LANES; v++) {
        Floats own = multiply_add(load(side->reach, v) * load(side->weight, v),
                                  all(sifting->panel_weight), nearest);
        near[v] = at_least(load(sifting->shadows.row, v) + larger(own, reached), all(0));
    }
    Words rows;
    for (int l = 0; l < LANES; l++)
        rows[l] = l;
    size_t count = 0;
    for (size_t v = 0; v < sifting->rows / LANES; v++, rows += LANES) {
        close_up(sifting->row + count, rows, near[v]);
        count += (size_t)__builtin_popcount(near[v]);
    }
    sifting->count = count;
}

/* What a stage finds out about each row's columns in reach. */
typedef enum { NOTHING, WHETHER, WHICH } Question;

/* What the rows share at one stage. Limits are over the row's weight. */
typedef struct {
    const uint32_t *words;
    const Terms *terms;
    size_t groups;
    bool first;
    Question question;
    Columns columns;
    Floats panel_weight, panel_error, change[VECTORS], squared_limit[VECTORS];
    Floats scale[VECTORS], rest[VECTORS];
} Stage;

/* Adds a stage to one row's running dot products, and tests its bound. Returns the answer to
 * the stage's question.
 *
 * A pair is in reach if its rounded distance is at most reach x weights + errors, for the reach of
 * either end. Where it saves an instruction, the other end's part is taken at its largest. */
TILE_INLINE uint32_t test_row(Sifting *sifting, const Stage *stage, size_t row, const Dots *dots,
                              size_t in_tile)
{
    const Terms *terms = &stage->terms[row];
    Floats scale = all(terms->scale), rest = all(terms->rest), best = all(0);
    Floats half_square = all(terms->half_square), weight = all(terms->half_square_weight);
    Floats limit = multiply_add(all(sifting->side.reach[row]), stage->panel_weight,
                                all(terms->error) + stage->panel_error);
    uint32_t alive = 0;
#pragma GCC unroll 8
    for (size_t v = 0; v < VECTORS; v++) {
        Floats total = stage->change[v];
        if (!stage->first)
            total += load(sifting->total[row], v);
        total = multiply_add(dots_at(dots, in_tile, v) * stage->scale[v], scale, total);
        store(sifting->total[row], v, total);
        Floats margin = multiply_add(larger_positive(limit * limit, stage->squared_limit[v]),
                                     weight, multiply_add(rest, stage->rest[v], total));
        if (stage->question == WHICH)
            alive |= at_least(margin, half_square) << v * LANES;
        else if (v == 0)
            best = margin;
        else
            best = larger_positive(best, margin);
    }
    return stage->question == WHETHER ? at_least(best, half_square) : alive;
}

TILE_INLINE void sift_tile(Sifting *sifting, const Stage *stage, size_t at, size_t count)
{
    const uint32_t *words[TILE_ROWS];
    for (size_t r = 0; r < TILE_ROWS; r++)
        words[r] = stage->words + sifting->row[at + r] * stage->groups;
    Dots dots;
    multiply(words, count, stage->groups, &stage->columns, &dots);
#pragma GCC unroll 6
    for (size_t r = 0; r < count; r++)
        sifting->alive[at + r] = test_row(sifting, stage, sifting->row[at + r], &dots, r);
}

/* In a pass of its own, since a processor may hold loads back behind a store whose place it does
 * not yet know. */
TILE_INLINE void drop_rows(Sifting *sifting, Question question)
{
    size_t count = sifting->count, kept = 0;
    memset(sifting->alive + count, 0, sizeof(Words));
    for (size_t at = 0; at < count; at += LANES) {
        Words alive, rows;
        memcpy(&alive, sifting->alive + at, sizeof alive);
        memcpy(&rows, sifting->row + at, sizeof rows);
        uint32_t bits = at_least(__builtin_convertvector(-(alive != 0), Floats), all(1));
        close_up(sifting->row + kept, rows, bits);
        if (question == WHICH)
            close_up(sifting->alive + kept, alive, bits);
        kept += (size_t)__builtin_popcount(bits);
    }
    sifting->count = kept;
}

/* Rows with no column left in reach drop out, and the rest close up. */
TILE_INLINE void sift_stage(Sifting *sifting, size_t s, bool first, Question question)
{
    const Sketch *sketch = sifting->sketch;
    const RowSide *side = &sifting->side;
    const Slice *slice = sketch_slice(sketch, s, sifting->panel);
    Stage stage = {side->words + sketch->outline->stage_start[s] / TILE_GROUP * BLOCK,
                   side->terms + s * BLOCK,
                   sketch_width(sketch, s) / TILE_GROUP,
                   first,
                   question,
                   columns_of(slice),
                   all(sifting->panel_weight),
                   all(slice->largest_error / side->least_weight)};
    for (size_t v = 0; v < VECTORS; v++) {
        stage.scale[v] = load(slice->scale, v);
        stage.rest[v] = load(slice->rest, v);
        stage.change[v] = -load(slice->half_square, v);
        if (!first)
            stage.change[v] += load(sketch_slice(sketch, s - 1, sifting->panel)->half_square, v);
        Floats limit = multiply_add(load(slice->error, v) + side->largest_error[s],
                                    all(1 / side->least_weight), load(sifting->column_reach, v));
        stage.squared_limit[v] = limit * limit;
    }
    size_t count = sifting->count;
    if (question != WHICH && count > 2 * TILE_ROWS)
        fetch(sketch_slice(sketch, s + 1, sifting->panel), sketch_slice_size(sketch, s + 1));
    size_t at = 0;
    /* A count that the compiler knows lets a tile stay in registers. */
    for (; at + TILE_ROWS <= count; at += TILE_ROWS)
        sift_tile(sifting, &stage, at, TILE_ROWS);
    if (count - at == 1)
        sift_tile(sifting, &stage, at, 1);
    else if (count - at > 1)
        sift_tile(sifting, &stage, at, count - at);
    if (question != NOTHING)
        drop_rows(sifting, question);
}

/* A test costs about a fifth of a stage, so after one that drops fewer, the next is left out. */
TILE_TARGET static void sift(Sifting *sifting)
{
    size_t last = sifting->sketch->outline->stages - 1;
    screen(sifting);
    if (last > 0 && sifting->count)
        sift_stage(sifting, 0, true, WHETHER);
    for (size_t s = 1; s < last && sifting->count; s++) {
        size_t before = sifting->count;
        sift_stage(sifting, s, false, WHETHER);
        size_t dropped = before - sifting->count;
        for (int skip = (dropped < before / 5) + (dropped < before / 32); skip && s + 1 < last;
             skip--)
            sift_stage(sifting, ++s, false, NOTHING);
    }
    if (sifting->count)
        sift_stage(sifting, last, last == 0, WHICH);
}
