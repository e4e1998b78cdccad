#include "numeric/search/shadows.h"

#include <math.h>
#include <wardflow/maths.h>

enum { LINE_LENGTH = SKETCH_LIMIT - 1 };

Centre wf_centre_of(const Sketch *sketch, size_t block)
{
    const Outline *outline = sketch->outline;
    Centre centre = {0};
    for (size_t p = block * BLOCK; p < (block + 1) * BLOCK; p++) {
        size_t position = sketch->row[p] == WF_NO_ROW ? block * BLOCK : p;
        const int16_t *cells = outline->cells + sketch->row[position] * outline->stride;
        float share = (float)outline->rows[sketch->row[position]].scale / BLOCK;
        for (size_t j = 0; j < sketch_width(sketch, 0); j++)
            centre.at[j] += (float)cells[j] * share;
        centre.rest += sketch_slice(sketch, 0, position / PANEL)->rest[position % PANEL] / BLOCK;
    }
    return centre;
}

WF_VECTORISED float wf_centres_apart(const Sketch *sketch, const Centre *a, const Centre *b)
{
    float lane[8] = {(a->rest - b->rest) * (a->rest - b->rest)};
    for (size_t j = 0; j < sketch_width(sketch, 0); j += 8)
        for (size_t l = 0; l < 8; l++)
            lane[l] += (a->at[j + l] - b->at[j + l]) * (a->at[j + l] - b->at[j + l]);
    return ((lane[0] + lane[4]) + (lane[1] + lane[5])) +
           ((lane[2] + lane[6]) + (lane[3] + lane[7]));
}

/* Of unit length: `step` times the packed coordinates, and `rest`. */
typedef struct {
    uint32_t words[WIDEST_STAGE];
    float step, rest;
} Line;

static inline void shade(const Tile *tile, const Sketch *sketch, const Line *line, size_t block,
                         float towards, float *restrict shadow)
{
    for (size_t p = 0; p < PANELS; p++, shadow += PANEL) {
        const Slice *slice = sketch_slice(sketch, 0, block * PANELS + p);
        tile->project(line->words, sketch_width(sketch, 0) / tile->group, slice, shadow);
        for (size_t c = 0; c < PANEL; c++)
            shadow[c] = shadow[c] * line->step * slice->scale[c] + line->rest * slice->rest[c] +
                        towards * slice->error[c];
    }
}

WF_VECTORISED void wf_shadows_cast(const Tile *tile, const Sketch *sketch, const Centre *centres,
                                   size_t block, size_t other, Shadows *shadows)
{
    const Centre *from = &centres[block], *to = &centres[other];
    float apart = wf_centres_apart(sketch, from, to);
    float stretch = apart > 1e-20F ? LINE_LENGTH / sqrtf(apart) : 0;
    int8_t cells[WIDEST_STAGE];
    int32_t squares = 1;
    for (size_t j = 0; j < WIDEST_STAGE; j++) {
        float x = (to->at[j] - from->at[j]) * stretch;
        int32_t whole = (int32_t)(x + copysignf(0.5F, x));
        cells[j] = (int8_t)whole;
        squares += whole * whole;
    }
    Line line;
    tile->pack(cells, tile->group, sketch_width(sketch, 0) / tile->group, line.words);
    float rest = (to->rest - from->rest) * stretch;
    line.step = 1 / sqrtf((float)squares + rest * rest);
    line.rest = rest * line.step;
    shade(tile, sketch, &line, block, 1, shadows->row);
    shade(tile, sketch, &line, other, -1, shadows->column);
}
