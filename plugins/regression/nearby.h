/* The points around each point of a k-d tree in turn, in order of distance. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    double squared; /* of the distance on the ground */
    size_t position;
} Near;

/* One thread's scratch. Each answer bounds the next, so points should be asked in tree order. */
typedef struct {
    const WfKdTree *tree;
    const WfDistance *distance;
    size_t count;
    Near *item, *spare;
    uint32_t *starts;
    double *weight;     /* room for the caller to weigh them */
    const double *last; /* the point of the last answer, whose k-th was a chord of `reach` away */
    double reach;
} Nearby;

Nearby nearby_new(WfCall *call, const WfKdTree *tree, const WfDistance *distance);

/* At least the k nearest, the point itself among them. Set `last` to NULL when k changes. */
void nearby_nearest(Nearby *nearby, size_t position, size_t k);

/* At least those within the radius. */
void nearby_within(Nearby *nearby, size_t position, double radius);
