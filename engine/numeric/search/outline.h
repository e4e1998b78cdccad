/* Rows on their principal axes, in 16 bits. */
#pragma once

#include <wardflow/table.h>

enum {
    OUTLINE_STEP = 16, /* rows are padded to a multiple of this */
    WIDEST_STAGE = 64,
};

typedef struct {
    double scale, squared_length, error;
} OutlineRow;

/* The queries' rows, then the reference's. Lengths are in the data's units times `unit`. */
typedef struct {
    const WfMatrix *queries, *reference;
    size_t count, stride;
    double unit;
    int16_t *cells;
    OutlineRow *rows;
    size_t stages;
    size_t *stage_start; /* the first coordinate of each stage, and the end of the last */
} Outline;

const Outline *wf_outline_new(WfCall *call, const WfMatrix *queries, const WfMatrix *reference);

static inline const double *outline_source(const Outline *outline, size_t row)
{
    size_t queries = outline->queries->rows;
    return row < queries ? wf_row(outline->queries, row)
                         : wf_row(outline->reference, row - queries);
}

/* Bounds on the distances from one row to each of some others. */
void wf_outline_bound(const Outline *outline, uint32_t row, const uint32_t *others, size_t count,
                      float *low, float *high);

/* Sends for memory that will be read soon. */
static inline void fetch(const void *start, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)start + at);
}

/* Sorts rows so that each run of `block`, and each shorter run within one, is close together. */
void wf_outline_arrange(WfCall *call, const Outline *outline, uint32_t *rows, size_t count,
                        size_t block);
