#include "distance.h"

extern const WfOp distance_manhattan;

typedef struct {
    WfMeasure *manhattan;
    double *total; /* of each area */
} State;

static void measure(const void *state, const WfMatrix *points, const WfPairs *pairs,
                    double *distance)
{
    const State *s = state;
    s->manhattan(NULL, points, pairs, distance);
    for (size_t p = 0; p < pairs->count; p++) {
        double total = s->total[pairs->from[p]] + s->total[pairs->to[p]];
        distance[p] = total > 0 ? distance[p] / total : 0;
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    if (!distance_manhattan.run(call, args, results))
        return false;
    WfDistance *distance = (WfDistance *)((Results *)results)->distance;
    const WfMatrix *points = distance->points;
    State *state = WF_NEW(distance, State, 1);
    *state = (State){distance->measure, WF_NEW(state, double, points->rows)};
    for (size_t i = 0; i < points->rows; i++)
        for (size_t j = 0; j < points->width; j++) {
            if (wf_row(points, i)[j] < 0)
                return wf_fail(
                    call,
                    "distance.bray_curtis needs counts or shares, but some values are negative");
            state->total[i] += wf_row(points, i)[j];
        }
    distance->measure = measure;
    distance->state = state;
    return true;
}

const WfOp distance_bray_curtis = {
    .name = "distance.bray_curtis",
    .revision = 1,
    .summary = "The share of two areas' counts that they do not have in common.",
    .formula = "sum |x - y| / sum (x + y)",
    .details = "For counts or shares, not z-scores. Every pair is measured, so the time grows with "
               "the square of the areas.",
    .citation = "Bray and Curtis (1957), An ordination of the upland forest communities of "
                "southern Wisconsin",
    .example = "unshared: {use: distance.bray_curtis, data: census}",
    DATA_PORT,
    DISTANCE_RESULT,
    .run = run,
};
