#include "numeric/search/sketch.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <wardflow/maths.h>

typedef struct {
    int32_t squares, largest;
} Extent;

typedef struct {
    int32_t sum, squares, overlap; /* overlap is the dot product with what was rounded */
} Rounded;

static inline Extent extent_of(const int16_t *x, size_t width)
{
    int32_t squares = 0, largest = 0;
    for (size_t j = 0; j < width; j++) {
        squares += x[j] * x[j];
        largest = abs(x[j]) > largest ? abs(x[j]) : largest;
    }
    return (Extent){squares, largest};
}

static inline Rounded round_stage(const int16_t *x, size_t width, float stretch, int8_t *restrict q)
{
    int32_t sum = 0, squares = 0, overlap = 0;
    for (size_t j = 0; j < width; j++) {
        int32_t whole = (int32_t)((float)x[j] * stretch + copysignf(0.5F, x[j]));
        q[j] = (int8_t)whole;
        sum += whole;
        squares += whole * whole;
        overlap += whole * x[j];
    }
    return (Rounded){sum, squares, overlap};
}

WF_VECTORISED static void sketch_row(const Sketch *sketch, size_t panel, size_t lane, uint32_t row)
{
    const Outline *outline = sketch->outline;
    const OutlineRow *whole = &outline->rows[row];
    const int16_t *x = outline->cells + row * outline->stride;
    double rest = extent_of(x, outline->stride).squares, kept = 0, lost = 0;
    double slack = 16 * FLT_EPSILON * sqrt(whole->squared_length); /* for its shadow's roundoffs */
    for (size_t s = 0; s < outline->stages; x += sketch_width(sketch, s++)) {
        size_t width = sketch_width(sketch, s), group = sketch->group;
        Extent extent = extent_of(x, width);
        /* Rounding lengthens a stage by at most half a step in each coordinate. */
        double stretch =
            fmin((SKETCH_LENGTH - 0.51 * sqrt((double)width)) / sqrt(extent.squares + 1),
                 SKETCH_LIMIT / (extent.largest + 1.0));
        int8_t q[WIDEST_STAGE] = {0};
        Rounded rounded = round_stage(x, width, (float)stretch, q);
        double step = rounded.squares ? (double)rounded.overlap / rounded.squares : 0;
        kept += step * rounded.overlap;
        lost += fmax(0, extent.squares - step * rounded.overlap);
        rest -= extent.squares;

        Slice *slice = sketch_slice(sketch, s, panel);
        for (size_t j = 0; j < width; j += group)
            for (size_t g = 0; g < group; g++)
                slice->cells[j * PANEL + lane * group + g] = q[j + g];
        slice->sum[lane] = (int16_t)rounded.sum;
        slice->scale[lane] = (float)(step * whole->scale);
        slice->rest[lane] = (float)(sqrt(rest) * whole->scale);
        /* Each of the floats that the bound is made from errs by a roundoff of the squared lengths.
         */
        double shrink = 1 - 4 * (double)(s + 16) * FLT_EPSILON;
        slice->half_square[lane] =
            (float)(shrink * (kept + rest) * whole->scale * whole->scale / 2);
        slice->error[lane] = (float)((sqrt(lost) * whole->scale + whole->error) * 1.0001 + slack);
        slice->largest_error = fmaxf(slice->largest_error, slice->error[lane]);
    }
}

static void sketch_panels(void *context, WfRange panels)
{
    const Sketch *sketch = context;
    for (size_t p = panels.begin * PANEL; p < panels.end * PANEL; p++) {
        if (sketch->row[p] != WF_NO_ROW)
            sketch_row(sketch, p / PANEL, p % PANEL, sketch->row[p]);
        else
            for (size_t s = 0; s < sketch->outline->stages; s++)
                sketch_slice(sketch, s, p / PANEL)->half_square[p % PANEL] = FLT_MAX / 4;
    }
}

const Sketch *wf_sketch_new(WfCall *call, const Outline *outline, const uint32_t *row,
                            size_t positions, size_t group)
{
    Sketch *sketch = WF_NEW(call, Sketch, 1);
    *sketch =
        (Sketch){outline, group, positions / PANEL, row, WF_NEW(sketch, char *, outline->stages)};
    for (size_t s = 0; s < outline->stages; s++)
        sketch->stage[s] = wf_alloc(sketch, sketch->panels, sketch_slice_size(sketch, s));
    wf_parallel(call, sketch->panels, PANELS, sketch_panels, sketch);
    return sketch;
}
