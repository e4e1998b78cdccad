/* A first, very cheap bound between two blocks: two rows are at least as far apart as their shadows
 * on the line through the blocks' centres. On census data it spares half the tiles' work. */
#pragma once

#include "numeric/search/tile.h"

/* A block's mean, in the first stage's coordinates and the length of the rest. */
typedef struct {
    float at[WIDEST_STAGE], rest;
} Centre;

Centre wf_centre_of(const Sketch *sketch, size_t block);
float wf_centres_apart(const Sketch *sketch, const Centre *a, const Centre *b); /* squared */

void wf_shadows_cast(const Tile *tile, const Sketch *sketch, const Centre *centres, size_t block,
                     size_t other, Shadows *shadows);
