/* What the search for a bandwidth and the final fit of a weighted regression share. */
#pragma once

#include "design.h"
#include "nearby.h"

enum { BISQUARE, GAUSSIAN };
enum { AICC, CV };
enum { MOST_TERMS = 32, MOST_PRODUCTS = 560, QUADS = 4, BLOCK = 4 * QUADS, AREAS_AT_ONCE = 64 };

/* Rows are by position in the tree, and the variables are z-scores, for a well-conditioned fit. */
typedef struct {
    WfCall *call;
    const WfKdTree *tree;
    const WfDistance *distance;
    int kernel;
    bool fixed;
    size_t n, p;
    double *x, *y, y_sd; /* x is by row, and starts with 1 */
    /* For each row: the lower triangle of x x', row by row, and then x y; padded to `width`. */
    double *products;
    size_t width;
    Nearby *nearby; /* for each thread */
} Local;

static inline size_t triangle(size_t p)
{
    return p * (p + 1) / 2;
}

/* In bandwidths: how far a weight is above 1e-16. */
static inline double kernel_reach(const Local *local)
{
    return local->kernel == GAUSSIAN ? 8.6 : 1;
}

/* The thread's scratch, ready for a new run of areas. */
Nearby *start_areas(const Local *local, WfRange areas);

/* Finds all that have weight for an area under this bandwidth, or any narrower. */
void find_nearby(const Local *local, Nearby *nearby, size_t position, double bandwidth);

double squared_radius(const Local *local, const Nearby *nearby, double bandwidth);

/* Returns how many of the nearby have weight. */
size_t weigh(const Local *local, const Nearby *nearby, double bandwidth, double *weight);

/* sum = the weighted sum of the products of the first `count`. */
void sum_products(const Local *local, const Nearby *nearby, const double *weight, size_t count,
                  double *sum);

/* Turns the triangle of a weighted sum into L of L L', with its diagonal inverted. Returns p, or
 * the first column that those before it explain to within the tolerance. */
size_t cholesky(size_t p, double *sum, double tolerance);

/* v = L^-1 v */
void forward_solve(size_t p, const double *lower, double *v);

typedef struct {
    double bandwidth; /* the widest tried, if none was feasible */
    bool feasible;
    const WfTable *trials;
} Search;

/* largest may be NaN. */
Search search_bandwidth(const Local *local, int criterion, double largest);
