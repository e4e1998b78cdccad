/* Distances and similarities are recipes for all pairs of rows, never n x n arrays. */
#pragma once

#include <wardflow/table.h>

/* A batch of pairs of rows. */
typedef struct {
    size_t count;
    const double *distance; /* not set for a WfMeasure */
    const uint32_t *from, *to;
    WfCall *call; /* for wf_fail */
    int thread;
} WfPairs;

/* Fills one number for each pair. Runs on many threads at once. The number must depend on that
 * pair alone, and be the same both ways round. */
typedef void WfMeasure(const void *state, const WfMatrix *points, const WfPairs *pairs,
                       double *distance);
typedef void WfKernel(const void *args, const WfPairs *pairs, double *weight);

/* With s the squared Euclidean distance between two points, the distance is factor * s^power, and
 * then finish of that if set. Such a distance gets the fast search. One with a measure does not. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    const WfMatrix *points;
    double factor, power;
    double (*finish)(const void *state, double distance); /* increasing */
    WfMeasure *measure;
    const void *state;
} WfDistance;

typedef enum {
    WF_ANY_SHAPE,  /* every pair is weighed */
    WF_DECREASING, /* never rises with distance, so only the nearest are weighed */
} WfShape;

typedef struct {
    WfType type;
    const WfKeys *keys;
    const WfDistance *distance;
    WfKernel *kernel;
    const void *args;
    WfShape shape;
    /* If set, positive, and WF_DECREASING speaks of distance / sqrt(scale[from] * scale[to]). */
    const double *scale;
} WfSimilarity;

/* Euclidean, until its fields are changed. */
WfDistance *wf_distance_new(WfCall *call, const WfMatrix *points);

/* args must be NULL or kept by the similarity. */
WfSimilarity *wf_similarity_new(WfCall *call, const WfDistance *distance, WfKernel *kernel,
                                const void *args, WfShape shape);

/* The distances of pairs->from and pairs->to, in double precision. */
void wf_distance_measure(const WfDistance *distance, const WfPairs *pairs, double *measured);

/* The one definition of squared Euclidean distance: the same bits on every processor. */
double wf_squared_distance(const double *a, const double *b, size_t width);

/* What a distance without a measure makes of the squared distance between two of its points. */
double wf_distance_from_squared(const WfDistance *distance, double squared);
