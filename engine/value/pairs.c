#include "value/pairs.h"

#include <math.h>
#include <wardflow/maths.h>

enum { LANES = 16 };

typedef struct {
    WfDistance distance;
    WfDistanceMemo memo;
} Remembering;

WfDistance *wf_distance_new(WfCall *call, const WfMatrix *points)
{
    WfDistance *distance = &WF_NEW(call, Remembering, 1)->distance;
    *distance = (WfDistance){
        .type = WF_DISTANCE, .keys = points->keys, .points = points, .factor = 1, .power = 0.5};
    wf_keep(distance, points);
    return distance;
}

WfDistanceMemo *wf_distance_memo(const WfDistance *distance)
{
    return &((Remembering *)distance)->memo;
}

WfSimilarity *wf_similarity_new(WfCall *call, const WfDistance *distance, WfKernel *kernel,
                                const void *args, WfShape shape)
{
    WfSimilarity *similarity = WF_NEW(call, WfSimilarity, 1);
    *similarity =
        (WfSimilarity){WF_SIMILARITY, distance->keys, distance, kernel, args, shape, NULL};
    wf_keep(similarity, distance);
    return similarity;
}

WfNeighbours *wf_neighbours_new(const void *owner, size_t rows, size_t k)
{
    WfNeighbours *neighbours = WF_NEW(owner, WfNeighbours, 1);
    *neighbours = (WfNeighbours){rows, k, WF_NEW(neighbours, uint32_t, rows *k),
                                 WF_NEW(neighbours, double, rows *k), NULL};
    return neighbours;
}

/* A fixed number of running sums: vector code of any width adds in this same order. */
WF_VECTORISED static double sum_in_lanes(const double *a, const double *b, size_t groups)
{
    double lane[LANES] = {0};
    for (size_t group = 0; group < groups; group++, a += LANES, b += LANES)
        for (size_t l = 0; l < LANES; l++)
            lane[l] += (a[l] - b[l]) * (a[l] - b[l]);
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t l = 0; l < half; l++)
            lane[l] += lane[l + half];
    return lane[0];
}

double wf_squared_distance(const double *a, const double *b, size_t width)
{
    double sum = width < LANES ? 0 : sum_in_lanes(a, b, width / LANES);
    for (size_t j = width - width % LANES; j < width; j++)
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

double wf_distance_from_squared(const WfDistance *distance, double squared)
{
    double power = distance->power;
    double raised = power == 0.5 ? sqrt(squared) : power == 1 ? squared : pow(squared, power);
    raised *= distance->factor;
    return distance->finish ? distance->finish(distance->state, raised) : raised;
}

void wf_distance_measure(const WfDistance *distance, const WfPairs *pairs, double *measured)
{
    const WfMatrix *points = distance->points;
    if (distance->measure) {
        distance->measure(distance->state, points, pairs, measured);
        return;
    }
    for (size_t p = 0; p < pairs->count; p++)
        measured[p] = wf_distance_from_squared(
            distance, wf_squared_distance(wf_row(points, pairs->from[p]),
                                          wf_row(points, pairs->to[p]), points->width));
}
