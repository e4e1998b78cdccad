/* Many vectors side by side, so that one reading of the matrix serves them all. */
#pragma once

#include "renumber.h"
#include "spectrum.h"

enum {
    LANES = 16,
    AHEAD = 256, /* how many entries early a linked row is sent for */
};

/* One entry of each of LANES vectors. */
typedef float Singles[LANES];

/* Rows are by position. */
typedef struct {
    const Problem *problem;
    size_t rows, width; /* a multiple of LANES */
    size_t grain;       /* rows in a thread's turn */
    Numbering numbering;
    size_t *start; /* S, by rows */
    uint32_t *column;
    double *weight;
    float *single_weight;
    double *known;
    double *vectors;    /* `width` in each row */
    double *values;     /* from the largest down */
    Singles *residuals; /* S v - value v: all the rows of the first LANES vectors, then the next */
    double *errors;     /* the residuals' lengths */
    double *images;     /* scratch, the size of the vectors */
} Block;

/* Of at least `count` vectors. They are 0 and their residuals random, so that a first filter starts
 * it off. */
Block *block_new(const Problem *problem, size_t count);

/* Multiplies the vectors by the Chebyshev polynomial of this degree in scale S + shift. */
typedef struct {
    int degree;
    double scale, shift;
} Filter;

void block_filter(const Block *block, Filter filter);

/* Turns the vectors into the best eigenvectors within their span, and gives them their values,
 * residuals and errors. False if they are too nearly dependent. */
bool block_refine(const Block *block);

/* The first vectors and their values, in the graph's order. */
Eigenpairs block_pairs(const Block *block, size_t count);
