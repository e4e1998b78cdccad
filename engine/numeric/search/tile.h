/* The innermost tile, which is all that differs between instruction sets. */
#pragma once

#include "numeric/search/sketch.h"

/* One row of a block at one stage: what a Slice holds for each of its lanes. */
typedef struct {
    float scale, rest, half_square;
    float error; /* over its weight */
    float half_square_weight;
} Terms;

/* A block laid out by row, so that any of its rows can make a tile. */
typedef struct {
    uint32_t *words;      /* stage by stage, then row by row: a word for each group */
    Terms *terms;         /* stage by stage, then row by row */
    float *largest_error; /* at each stage */
    const float *weight;
    float least_weight, largest_weight;
    float reach[BLOCK];
} RowSide;

/* Where two blocks' rows lie on a line, each as near the other block as its error allows. */
typedef struct {
    float row[BLOCK], column[BLOCK];
} Shadows;

/* A block's rows against one panel. */
typedef struct {
    const Sketch *sketch;
    RowSide side;
    Shadows shadows;
    size_t panel, rows;        /* so many of the side's first rows meet it */
    float column_reach[PANEL]; /* each times its own weight */
    float panel_weight;        /* the largest */
    alignas(64) float total[BLOCK][PANEL];
    /* The result: the rows with a column in reach, and for each a bit for each such column. */
    size_t count;
    uint32_t row[2 * BLOCK], alive[2 * BLOCK]; /* a last tile goes past the count */
} Sifting;

typedef struct {
    const char *name;
    size_t group;
    bool (*available)(void);
    /* Coordinates, whose groups lie `step` apart, as the tile wants a row's. */
    void (*pack)(const int8_t *cells, size_t step, size_t groups, uint32_t *words);
    /* One packed row's dot product with each column. */
    void (*project)(const uint32_t *words, size_t groups, const Slice *slice, float *dots);
    void (*sift)(Sifting *sifting);
} Tile;

extern const Tile wf_tile_avx512, wf_tile_avx2, wf_tile_portable;

/* The best that this machine has, or the one named in WARDFLOW_SIMD; NULL if that cannot run. */
const Tile *wf_tile_choose(void);
