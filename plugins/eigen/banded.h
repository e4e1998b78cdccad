/* A sparse matrix laid out for many products: renumbered so that linked rows lie close together,
 * and cut into bands of rows. A band's entries go by column, so a product reads x in order while
 * the band's sums stay in the nearest cache. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    size_t rows;
    const uint32_t *row; /* the graph's row at each position */
    unsigned shift;      /* a band has 2^shift rows */
    size_t *start;       /* of each band */
    uint32_t *place;     /* the column, shifted, and the row within the band */
    double *weight;
} Banded;

const Banded *banded_new(WfCall *call, const WfGraph *graph);

/* y = scale S x + shift x - before, by position. `before` may be NULL, or y. */
typedef struct {
    const Banded *matrix;
    double scale, shift;
    const double *x, *before;
    double *y;
} Product;

void banded_multiply(WfCall *call, Product product);
