#include "distance.h"

enum { ROWS_AT_ONCE = 512 };

typedef struct {
    WfCall *call;
    const WfMatrix *data, *points;
    Placing *place;
} Job;

static void place_some(void *context, WfRange rows)
{
    const Job *job = context;
    for (size_t i = rows.begin; i < rows.end; i++) {
        const char *fault =
            job->place(wf_row(job->data, i), job->data->width, wf_row(job->points, i));
        if (fault) {
            wf_fail(job->call, "area '%s' %s", job->data->keys->id[i], fault);
            return;
        }
    }
}

WfDistance *place_rows(WfCall *call, const WfMatrix *data, Placing *place, WfMatrix *room)
{
    Job job = {call, data,
               room ? room : wf_matrix_new(call, data->keys, data->width, data->columns), place};
    return wf_parallel(call, data->rows, ROWS_AT_ONCE, place_some, &job)
               ? wf_distance_new(call, job.points)
               : NULL;
}

/* Rows in proportion land a rounding error apart, which 1/d would make into a vast weight. */
static double without_rounding(const void *, double distance)
{
    return distance < 1e-26 ? 0 : distance;
}

bool give_angular(WfDistance *distance, Results *results)
{
    if (!distance)
        return false;
    distance->factor = 0.5;
    distance->power = 1;
    distance->finish = without_rounding;
    results->distance = distance;
    return true;
}

WF_VECTORISED static void shift_and_scale(const double *row, size_t width, double centre,
                                          double scale, double *point)
{
    for (size_t j = 0; j < width; j++)
        point[j] = (row[j] - centre) * scale;
}

const char *on_unit_sphere(const double *row, size_t width, double *point)
{
    WfMoments moments = wf_moments(row, width);
    double length = hypot(moments.mean, moments.sd) * sqrt((double)width);
    if (length == 0)
        return "is zero in every variable, so it has no direction; leave it out";
    shift_and_scale(row, width, 0, 1 / length, point);
    return NULL;
}

const char *centred_on_unit_sphere(const double *row, size_t width, double *point)
{
    WfMoments moments = wf_moments(row, width);
    if (moments.sd == 0)
        return "has the same value or rank in every variable, so it has no correlation with "
               "others; leave it out, or use more variables";
    shift_and_scale(row, width, moments.mean, 1 / (moments.sd * sqrt((double)width)), point);
    return NULL;
}
