/* A sparse matrix laid out for many products: renumbered so that linked rows lie close together,
 * and cut into slices of rows of equal length (Kreutzer et al. 2014), which need no branches. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    size_t rows;
    const uint32_t *row; /* the graph's row at each position */
    size_t *start;       /* of each slice */
    uint32_t *to;
    double *weight;
} Sliced;

const Sliced *sliced_new(WfCall *call, const WfGraph *graph);

/* y = scale S x + shift x - before, by position. `before` may be NULL, or y. */
typedef struct {
    const Sliced *matrix;
    double scale, shift;
    const double *x, *before;
    double *y;
} Product;

void sliced_multiply(WfCall *call, Product product);
