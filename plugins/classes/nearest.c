/* A matrix product shortlists the centres, and the shortlist is measured directly. */
#include <cblas.h>

#include "common.h"

enum { SCORES_AT_ONCE = 16384, FEWEST_ROWS = 16, MOST_ROWS = 256 };

static constexpr double ROUNDING = 1e-9; /* of a score, as a share of the squared lengths at most */

typedef struct {
    WfCall *call;
    const WfMatrix *data, *centres;
    Choice choice;
    Nearest nearest;
    double *shifted, *squared; /* the centres from the first of them, and their squared lengths */
    double farthest;
} Job;

static inline void shift(const Job *job, const double *x, double *shifted)
{
    for (size_t j = 0; j < job->data->width; j++)
        shifted[j] = x[j] - job->centres->cells[j];
}

/* A score is -2 times the dot product with a centre. */
static inline void choose(const Job *job, size_t row, double *score)
{
    const Choice choice = job->choice;
    const double *x = wf_row(job->data, row);
    size_t count = job->centres->rows, width = job->data->width;
    double lengths = wf_squared_distance(x, job->centres->cells, width) + job->farthest;
    if (!isfinite(4 * lengths))
        wf_fail(job->call, "the values of area '%s' or of the centres are too large to square",
                job->data->keys->id[row]);
    for (size_t c = 0; c < count; c++)
        score[c] += job->squared[c];
    for (size_t c = 0; choice.parent && c < count; c++)
        score[c] = choice.parent[c] == choice.within[row] ? score[c] : INFINITY;
    if (choice.besides && choice.besides[row] != WF_NO_CLASS)
        score[choice.besides[row]] = INFINITY;
    double best = INFINITY, least = INFINITY;
    for (size_t c = 0; c < count; c++)
        best = score[c] < best ? score[c] : best;
    job->nearest.centre[row] = WF_NO_CLASS;
    for (uint32_t c = 0; best < INFINITY && c < count; c++) {
        if (score[c] > best + ROUNDING * lengths)
            continue;
        double squared = wf_squared_distance(x, wf_row(job->centres, c), width);
        if (squared < least) {
            least = squared;
            job->nearest.centre[row] = c;
        }
    }
    if (job->nearest.distance)
        job->nearest.distance[row] = least < INFINITY ? sqrt(least) : NAN;
}

WF_VECTORISED static void search_rows(void *context, WfRange range)
{
    const Job *job = context;
    size_t rows = range.end - range.begin, count = job->centres->rows, width = job->data->width;
    double *shifted = WF_NEW(job->call, double, rows *(width + count));
    double *scores = shifted + rows * width;
    for (size_t r = 0; r < rows; r++)
        shift(job, wf_row(job->data, range.begin + r), shifted + r * width);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, (int)count, (int)width, -2,
                shifted, (int)width, job->shifted, (int)width, 1, scores, (int)count);
    for (size_t r = 0; r < rows; r++)
        choose(job, range.begin + r, scores + r * count);
    wf_release(job->call, shifted);
}

bool find_nearest(WfCall *call, const WfMatrix *data, const WfMatrix *centres, Choice choice,
                  Nearest nearest)
{
    size_t count = centres->rows, width = centres->width;
    if (count == 0)
        return wf_fail(call, "no area has a class");
    Job job = {call, data, centres, choice, nearest};
    job.shifted = wf_alloc(call, count * width, sizeof(double));
    job.squared = WF_NEW(call, double, count);
    for (size_t c = 0; c < count; c++) {
        shift(&job, wf_row(centres, c), job.shifted + c * width);
        job.squared[c] = wf_squared_distance(wf_row(centres, c), centres->cells, width);
        job.farthest = fmax(job.farthest, job.squared[c]);
    }
    size_t grain = wf_min(wf_max(SCORES_AT_ONCE / count, FEWEST_ROWS), MOST_ROWS);
    return wf_parallel(call, data->rows, grain, search_rows, &job);
}
