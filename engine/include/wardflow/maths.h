/* Small numerical tools that many operations share. */
#pragma once

#include <wardflow/call.h>

/* A random stream that depends only on the seed, the operation and the item. */
typedef struct {
    uint64_t state;
} WfRandom;

WfRandom wf_random(const WfCall *call, int seed, uint64_t item);

/* SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t wf_random_bits(WfRandom *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* From 0 up to, but not including, 1. */
static inline double wf_random_unit(WfRandom *random)
{
    return (double)(wf_random_bits(random) >> 11) * 0x1p-53;
}

/* From 0 to bound - 1. */
static inline size_t wf_random_below(WfRandom *random, size_t bound)
{
    return (size_t)((__uint128_t)wf_random_bits(random) * bound >> 64);
}

typedef struct {
    double min, max, mean, sd; /* sd divides by n, and is 0 exactly when min == max */
} WfMoments;

/* count must not be 0. Accurate at any offset and scale. */
WfMoments wf_moments(const double *x, size_t count);

/* The positions of x from smallest to largest, ties in order. Owned by `owner`. */
uint32_t *wf_order(const void *owner, const double *x, size_t count);

/* A copy of x from smallest to largest. Owned by `owner`. */
double *wf_sorted(const void *owner, const double *x, size_t count);

/* Ranks from 1 to count, with ties sharing their average. Owned by `owner`. */
double *wf_ranks(const void *owner, const double *x, size_t count);

/* The quantile p, from 0 to 1, of at least one sorted number, by definition `type` (1 to 9) of
 * Hyndman and Fan (1996). Type 7 is the default of R and NumPy. */
double wf_quantile(const double *sorted, size_t count, double p, int type);

/* y = alpha A x + beta y, or the same with A transposed, as BLAS's dgemv but on all threads. Column
 * j of A starts at a + j * lead. */
typedef struct {
    bool transposed;
    size_t rows, columns, lead;
    double alpha, beta;
    const double *a, *x;
    double *y;
} WfTallProduct;

void wf_multiply_tall(WfCall *call, WfTallProduct product);

/* Marks a loop-heavy function to be built for each vector instruction set, chosen at run time.
 * The build never fuses or reorders arithmetic, so each version gives the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(WF_NO_CLONES)
#define WF_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WF_VECTORISED
#endif

/* Four doubles that are added or multiplied at once, for sums that the compiler would not keep in
 * registers by itself. May be laid over any doubles. */
typedef double WfQuad __attribute__((vector_size(32), aligned(8), may_alias));
