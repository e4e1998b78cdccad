#include <string.h>

#include "ground.h"

enum { BATCH = 512, LANES = 8, PLACES_AT_ONCE = 64 };

typedef struct {
    const WfShapes *points, *at;
    const char *variable;
    double power;
    int nearest;
} Args;

typedef struct {
    const WfTable *data, *summary;
} Results;

/* Points by axis, in whole batches. Those that fill the last are infinitely far away. */
typedef struct {
    size_t count;
    double *axis[3], *value;
} Sources;

typedef struct {
    WfCall *call;
    const Args *args;
    const WfDistance *distance;
    const WfKdTree *tree;
    const double *value;
    const WfMatrix *places;
    Sources all;
    double *prediction;
} Job;

static Sources sources_new(const void *owner, size_t count)
{
    Sources s = {wf_chunks(count, LANES) * LANES};
    s.value = WF_NEW(owner, double, 4 * s.count);
    for (size_t axis = 0; axis < 3; axis++)
        s.axis[axis] = s.value + (axis + 1) * s.count;
    for (size_t p = count; p < s.count; p++)
        s.axis[0][p] = INFINITY;
    return s;
}

static void set_source(const Job *job, const Sources *s, size_t p, size_t row)
{
    for (size_t axis = 0; axis < job->places->width; axis++)
        s->axis[axis][p] = wf_row(job->distance->points, row)[axis];
    s->value[p] = job->value[row];
}

/* `nearest` is the least squared distance. It takes the weight 1, so that no power overflows. */
WF_VECTORISED static double weighted_mean(const Job *job, const Sources *s, const double place[3],
                                          size_t skip, double nearest)
{
    double top[LANES] = {0}, bottom[LANES] = {0}, weight[BATCH];
    for (size_t first = 0; first < s->count; first += BATCH) {
        size_t count = wf_min(BATCH, s->count - first);
        for (size_t p = 0; p < count; p++) {
            double x = place[0] - s->axis[0][first + p], y = place[1] - s->axis[1][first + p];
            double z = place[2] - s->axis[2][first + p];
            weight[p] = x * x + y * y + z * z;
        }
        if (skip - first < count)
            weight[skip - first] = INFINITY;
        if (job->distance->finish)
            wf_square_arcs(weight, count);
        for (size_t p = 0; nearest == 0 && p < count; p++)
            weight[p] = weight[p] == 0;
        for (size_t p = 0; nearest > 0 && p < count; p++)
            weight[p] = nearest / weight[p];
        for (size_t p = 0; job->args->power != 2 && p < count; p++)
            weight[p] = pow(weight[p], job->args->power / 2);
        for (size_t p = 0; p + LANES <= count; p += LANES)
            for (size_t l = 0; l < LANES; l++) {
                top[l] += weight[p + l] * s->value[first + p + l];
                bottom[l] += weight[p + l];
            }
    }
    for (size_t l = 1; l < LANES; l++) {
        top[0] += top[l];
        bottom[0] += bottom[l];
    }
    return top[0] / bottom[0];
}

static void predict(void *context, WfRange places)
{
    const Job *job = context;
    bool all = job->all.count > 0;
    size_t k = all ? 1 : (size_t)job->args->nearest;
    uint32_t *rows = WF_NEW(job->call, uint32_t, k);
    double *squared = WF_NEW(rows, double, k), place[3] = {0};
    Sources near = sources_new(rows, k);
    for (size_t turn = places.begin; turn < places.end; turn++) {
        /* In the tree's order, each search finds the last one's nodes still in the cache. */
        size_t i = job->args->at ? turn : job->tree->row[turn];
        uint32_t skip = job->args->at ? WF_NO_ROW : (uint32_t)i;
        for (size_t axis = 0; axis < job->places->width; axis++)
            place[axis] = wf_row(job->places, i)[axis];
        wf_kdtree_nearest(job->tree, place, skip, k, rows, squared);
        for (size_t p = 0; p < k; p++)
            set_source(job, &near, p, rows[p]);
        job->prediction[i] =
            weighted_mean(job, all ? &job->all : &near, place, all ? skip : WF_NO_ROW, squared[0]);
    }
    wf_release(job->call, rows);
    wf_progress(job->call, (double)places.end / (double)job->places->rows);
}

static const WfTable *add_errors(WfCall *call, const Job *job, WfTable *table)
{
    double *observed = wf_table_add_numbers(table, "observed", WF_PLAIN);
    double *residual = wf_table_add_numbers(table, "residual", WF_STATISTIC);
    double n = (double)table->rows, sum = 0, absolute = 0, squares = 0;
    for (size_t i = 0; i < table->rows; i++) {
        observed[i] = job->value[i];
        residual[i] = observed[i] - job->prediction[i];
        sum += residual[i];
        absolute += fabs(residual[i]);
        squares += residual[i] * residual[i];
    }
    double rmse = sqrt(squares / n), sd = wf_moments(observed, table->rows).sd;
    wf_finding(call, "Leaving each point out, the root mean square error is %g; %s varies by %g.",
               rmse, job->args->variable, sd);
    return wf_table_of_measures(
        call, (WfMeasured[]){{"rmse", rmse},
                             {"mae", absolute / n},
                             {"mean_error", sum / n},
                             {"r_squared", sd > 0 ? 1 - rmse * rmse / (sd * sd) : NAN},
                             {0}});
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    size_t n = a->points->rows;
    if (a->at && a->at->geographic != a->points->geographic)
        return wf_fail(call, "of the data and the places, one is in degrees and the other is not");
    if (a->at && !a->at->geographic && a->at->crs && a->points->crs &&
        strcmp(a->at->crs, a->points->crs) != 0)
        return wf_fail(call,
                       "the data and the places are in different coordinate systems; project "
                       "one, or if they are really the same, give read.shapes one crs for both");
    if (n < 2)
        return wf_fail(call, "interpolation needs at least 2 points");
    Job job = {call, a, .value = values_at(call, a->points, a->variable)};
    job.distance = job.value ? ground_distance(call, a->points) : NULL;
    const WfDistance *places = job.distance && a->at ? ground_distance(call, a->at) : job.distance;
    if (!places)
        return false;
    job.places = places->points;
    job.tree = wf_kdtree_new(call, job.distance->points->cells, n, job.places->width);
    wf_kdtree_note_coincident(call, job.tree, job.distance->keys, "the value there is their mean");
    if (a->nearest == 0 || (size_t)a->nearest >= n) {
        job.all = sources_new(call, n);
        for (size_t i = 0; i < n; i++)
            set_source(&job, &job.all, i, i);
    }
    WfTable *table = wf_table_new(call, places->keys);
    job.prediction = wf_table_add_numbers(table, "prediction", WF_PLAIN);
    if (!wf_parallel(call, table->rows, PLACES_AT_ONCE, predict, &job))
        return false;
    *(Results *)results = (Results){
        table,
        a->at ? wf_table_of_measures(call, (WfMeasured[]){{"places", (double)table->rows}, {0}})
              : add_errors(call, &job, table)};
    return true;
}

const WfOp interpolation_idw = {
    .name = "interpolation.idw",
    .revision = 1,
    .summary = "Inverse-distance weighting at given places, or at each point from all the others.",
    .details = "At a point of the data it gives that point's value. Without `at`, each point is "
               "left out in turn, which measures the error.",
    .formula = "sum z_j d_j^-power / sum d_j^-power",
    .citation =
        "Shepard (1968), A two-dimensional interpolation function for irregularly-spaced data",
    .example = "left_out: {use: interpolation.idw, points: centres, variable: planted_students}",
    WF_ARGS(
        Args,
        WF_PORT(Args, points,
                "Points or polygons with the data as attributes, from points.locate."),
        WF_PARAM(Args, variable, "The column of values."),
        WF_PORT(Args, at, "The places, in the same coordinate system.", WF_OPTIONAL),
        WF_PARAM(Args, power, "How fast weight falls with distance.", WF_DEFAULT("2"), WF_ABOVE(0)),
        WF_PARAM(Args, nearest, "Use only this many points. By default, all.", WF_OPTIONAL,
                 WF_AT_LEAST(1))),
    WF_RESULTS(Results,
               WF_RESULT(Results, data, "prediction; without `at`, also observed and residual."),
               WF_RESULT(Results, summary, "Without `at`: rmse, mae, mean_error and r_squared.")),
    .run = run,
};
