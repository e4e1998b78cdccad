/* The products of each column with each: what covariances and correlations are made of. */
#pragma once

#include <wardflow/call.h>

/* Numbers that are worked out a tile at a time, so that they are never all held. */
typedef struct {
    size_t rows, width;
    bool by_column; /* how a tile is laid out; otherwise by row */
    /* Writes the first `width` columns of these rows, with no gaps. On any thread. */
    void (*fill)(const void *context, WfRange rows, size_t width, double *tile);
    const void *context;
} WfTiles;

/* Cell [i * width + j], for j up to i, is the mean of column i times column j. The same bits for
 * any number of threads, though not for any order of columns. Owned by the call. */
double *wf_mean_products(WfCall *call, const WfTiles *tiles);
