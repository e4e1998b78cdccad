/* The outline in 8 bits, a stage at a time, laid out for tiles. */
#pragma once

#include "numeric/search/outline.h"

enum {
    PANEL = 32,  /* rows that lie side by side, as a tile's columns */
    BLOCK = 192, /* rows that are paired with another block's at once */
    PANELS = BLOCK / PANEL,
    /* A stage's coordinates are no larger than SKETCH_LIMIT and no longer than SKETCH_LENGTH, so
     * AVX2 can add two offset products, and a whole dot product, in 16 bits. */
    SKETCH_LIMIT = 90,
    SKETCH_LENGTH = 181,
};

/* One stage of one panel. All but the first two speak of the stages so far. */
typedef struct {
    alignas(64) int16_t sum[PANEL]; /* of the coordinates */
    float scale[PANEL];
    float rest[PANEL];        /* the length of the coordinates still to come */
    float half_square[PANEL]; /* half the squared length, rest included, rounded well down */
    float error[PANEL], largest_error;
    alignas(64) int8_t cells[]; /* `group` coordinates of each row in turn, then the next `group` */
} Slice;

typedef struct {
    const Outline *outline;
    size_t group, panels;
    const uint32_t *row; /* at each position; WF_NO_ROW pads a side to whole blocks */
    char **stage;
} Sketch;

const Sketch *wf_sketch_new(WfCall *call, const Outline *outline, const uint32_t *row,
                            size_t positions, size_t group);

static inline size_t sketch_width(const Sketch *sketch, size_t stage)
{
    return sketch->outline->stage_start[stage + 1] - sketch->outline->stage_start[stage];
}

static inline size_t sketch_slice_size(const Sketch *sketch, size_t stage)
{
    return sizeof(Slice) + PANEL * sketch_width(sketch, stage);
}

static inline Slice *sketch_slice(const Sketch *sketch, size_t stage, size_t panel)
{
    return (Slice *)(sketch->stage[stage] + panel * sketch_slice_size(sketch, stage));
}
