/* The innermost tile, which is all that differs between instruction sets. */
#pragma once

#include "numeric/search/sketch.h"

/* One row of a block at one stage: what a Slice holds for each of its lanes. */
typedef struct {
    float scale, rest, half_square, error;
    float tile_error, tile_weight; /* on a tile's first row, the largest among its rows */
} Terms;

/* A block's rows against one panel. */
typedef struct {
    const Sketch *sketch;
    size_t panel;
    const uint32_t *words; /* stage by stage, then row by row: a word for each group */
    const Terms *terms;    /* stage by stage, then row by row */
    const float *row_reach, *column_reach; /* each times its own weight */
    float panel_weight;                    /* the largest */
    int few;         /* survivors that are cheaper to take one by one than to give another stage */
    uint32_t *alive; /* the result: for each row, a bit for each column still in reach */
} Sifting;

typedef struct {
    const char *name;
    size_t group, rows;
    bool (*available)(void);
    uint32_t (*word)(const int8_t *group); /* a group of one row's coordinates, as sift wants it */
    bool (*sift)(const Sifting *sifting);  /* true if any pair is alive */
} Tile;

extern const Tile wf_tile_avx512, wf_tile_avx2, wf_tile_portable;

/* The best that this machine has, or the one named in WARDFLOW_SIMD; NULL if that cannot run. */
const Tile *wf_tile_choose(void);
