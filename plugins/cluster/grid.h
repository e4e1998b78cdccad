/* Points rounded to a grid of 16-bit integers, where distances are cheap and free of rounding. By
 * the triangle inequality such a distance is within `error` of the true one times `scale`, so it
 * can rule pairs out, and leave the rest to be settled in double precision. */
#pragma once

#include <wardflow/plugin.h>

enum { PANEL = 8, GRID_RADIUS = 22000 }; /* a squared diameter fits 31 bits */

/* Covers the rounding of single-precision sums of grid distances. */
static constexpr float GRID_SLACK = 0.05F;

typedef float Floats __attribute__((vector_size(PANEL * sizeof(float)), aligned(sizeof(float))));
typedef int32_t Lanes __attribute__((vector_size(sizeof(Floats)), aligned(sizeof(int32_t))));

/* Two coordinates. The last word of a point is its squared length instead. */
typedef union {
    int16_t half[2];
    int32_t whole;
} Word;

typedef struct {
    size_t width, words, stride;
    const double *origin;
    double scale;
    float error;
    Word *rows; /* the data's */
} Grid;

/* A grid that holds the data's rows, and so any mean of them. */
const Grid *grid_new(WfCall *call, const WfMatrix *data);

void grid_round(const Grid *grid, const double *point, Word *row);

static inline Word *grid_row(const Grid *grid, size_t row)
{
    return grid->rows + row * grid->stride;
}

static inline int32_t grid_squared_length(const Grid *grid, size_t row)
{
    return grid_row(grid, row)[grid->words - 1].whole;
}

/* A panel interleaves PANEL points, to be measured against at once. */
Word *panels_new(const void *owner, const Grid *grid, size_t points);
void panels_put(const Grid *grid, Word *panels, size_t place, const Word *row);

static inline const Word *panel_at(const Grid *grid, const Word *panels, size_t panel)
{
    return panels + panel * grid->words * PANEL;
}

/* The distance from each row to each point of the panel. */
void grid_measure(const Grid *grid, const Word *const *rows, size_t count, const Word *panel,
                  float (*distance)[PANEL]);

float grid_distance(const Grid *grid, const Word *a, const Word *b);
