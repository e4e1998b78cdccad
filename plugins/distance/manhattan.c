#include "distance.h"

enum { LANES = 16 };

/* A fixed number of running sums: vector code of any width adds in this same order. */
WF_VECTORISED static double city_block(const double *a, const double *b, size_t width)
{
    double lane[LANES] = {0}, sum = 0;
    size_t j = 0;
    for (; j + LANES <= width; j += LANES)
        for (size_t l = 0; l < LANES; l++)
            lane[l] += fabs(a[j + l] - b[j + l]);
    for (size_t l = 0; l < LANES && j > 0; l++)
        sum += lane[l];
    for (; j < width; j++)
        sum += fabs(a[j] - b[j]);
    return sum;
}

static void measure(const void *, const WfMatrix *points, const WfPairs *pairs, double *distance)
{
    for (size_t p = 0; p < pairs->count; p++)
        distance[p] =
            city_block(wf_row(points, pairs->from[p]), wf_row(points, pairs->to[p]), points->width);
}

static bool run(WfCall *call, const void *args, void *results)
{
    WfDistance *distance = wf_distance_new(call, ((const Data *)args)->data);
    distance->measure = measure;
    ((Results *)results)->distance = distance;
    return true;
}

const WfOp distance_manhattan = {
    .name = "distance.manhattan",
    .revision = 1,
    .summary = "The sum of the differences in each variable.",
    .formula = "sum |x - y|",
    .details = "Every pair is measured, so the time grows with the square of the areas.",
    .example = "apart: {use: distance.manhattan, data: scaled}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
