#include "numeric/search/outline.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <wardflow/maths.h>

enum {
    ROWS_AT_ONCE = 256,
    CENTRE_SAMPLE = 63,
    AXES_SAMPLE = 4096,
    ROWS_PER_COLUMN = 40, /* with fewer, turning the rows costs more than it saves */
    FIRST_STAGE = 32,
    TERMS_AT_ONCE = 192,
    LENGTH = 32000, /* of a rounded row, so that any dot product fits in 32 bits */
};

typedef struct {
    Outline *outline;
    size_t width;
    double *centre, *largest;
    const float *axes; /* by row; NULL to leave the rows unturned */
    float *scratch;
} Job;

static size_t sampled(const Job *job, size_t index, size_t size)
{
    return index * job->outline->count / size;
}

/* A median, so that an outlier does not drag every other row far from the origin. */
static void find_centre(void *context, WfRange columns)
{
    const Job *job = context;
    for (size_t j = columns.begin; j < columns.end; j++) {
        double sorted[CENTRE_SAMPLE];
        for (size_t i = 0; i < CENTRE_SAMPLE; i++) {
            double x = outline_source(job->outline, sampled(job, i, CENTRE_SAMPLE))[j];
            size_t at = i;
            for (; at > 0 && sorted[at - 1] > x; at--)
                sorted[at] = sorted[at - 1];
            sorted[at] = x;
        }
        job->centre[j] = sorted[CENTRE_SAMPLE / 2];
    }
}

WF_VECTORISED static void find_largest(void *context, WfRange rows)
{
    const Job *job = context;
    double *restrict largest = job->largest + (size_t)rows.thread * job->width;
    for (size_t i = rows.begin; i < rows.end; i++) {
        const double *x = outline_source(job->outline, i);
        for (size_t j = 0; j < job->width; j++) {
            double size = fabs(x[j] - job->centre[j]);
            largest[j] = size > largest[j] ? size : largest[j];
        }
    }
}

/* A power of two that brings the largest coordinate to about 2^20, so no float can overflow. */
static double find_unit(WfCall *call, Job *job)
{
    size_t cells = job->width * (size_t)wf_threads();
    job->largest = WF_NEW(job->centre, double, cells);
    wf_parallel(call, job->outline->count, ROWS_AT_ONCE, find_largest, job);
    double largest = job->largest[cblas_idamax((int)cells, job->largest, 1)];
    return ldexp(1, 20 - ilogb(fmin(fmax(largest, 0x1p-900), DBL_MAX)));
}

WF_VECTORISED static void centre_row(const Job *job, size_t row, float *restrict centred)
{
    const double *x = outline_source(job->outline, row);
    double unit = job->outline->unit;
    for (size_t j = 0; j < job->width; j++)
        centred[j] = (float)(x[j] * unit - job->centre[j] * unit);
}

/* Mixes a stage's axes at random, so that no one coordinate uses up the stage's 8 bits. */
static void mix(WfCall *call, double *axes, int count, int width)
{
    double *random = WF_NEW(call, double, count *(count + 1)), *tau = random + count * count;
    WfRandom stream = {1};
    for (int i = 0; i < count * count; i++)
        random[i] = wf_random_unit(&stream) - 0.5;
    LAPACKE_dgeqrf(LAPACK_COL_MAJOR, count, count, random, count, tau);
    LAPACKE_dormqr(LAPACK_COL_MAJOR, 'R', 'N', width, count, count, random, count, tau, axes,
                   width);
    wf_release(call, random);
}

/* Any orthonormal axes give the right answer; these make the early stages count for most. */
static const float *principal_axes(WfCall *call, const Job *job)
{
    int width = (int)job->width;
    size_t cells = job->width * job->width;
    size_t size = wf_min(job->outline->count, wf_max(AXES_SAMPLE, 4 * job->width));
    double *axes = WF_NEW(job->centre, double, cells), *variances = WF_NEW(axes, double, width);
    float *sample = WF_NEW(axes, float, size * job->width),
          *single = WF_NEW(job->centre, float, cells);
    for (size_t i = 0; i < size; i++) {
        float *row = sample + i * job->width;
        centre_row(job, sampled(job, i, size), row);
        cblas_sscal(width, 1 / fmaxf(cblas_snrm2(width, row, 1), 1e-20F), row, 1);
    }
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, width, (int)size, -1, sample, width, 0,
                single, width);
    for (size_t c = 0; c < cells; c++)
        axes[c] = single[c];
    if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', width, axes, width, variances))
        return NULL;
    const size_t *start = job->outline->stage_start;
    for (size_t s = 0; s < job->outline->stages; s++)
        mix(call, axes + start[s] * job->width, (int)(wf_min(start[s + 1], job->width) - start[s]),
            width);
    for (size_t c = 0; c < cells; c++)
        single[c] = (float)axes[c];
    wf_release(job->centre, axes);
    return single;
}

WF_VECTORISED static OutlineRow round_row(const Job *job, const float *y, int16_t *restrict cells)
{
    double length = sqrt(cblas_dsdot((int)job->width, y, 1, y, 1)), width = (double)job->width;
    /* Any shorter, and its squares may have underflowed. */
    float stretch = length > 1e-15 ? (float)(LENGTH / length) : 0;
    int32_t squares = 0;
    for (size_t j = 0; j < job->width; j++) {
        cells[j] = (int16_t)(y[j] * stretch + copysignf(0.5F, y[j]));
        squares += cells[j] * cells[j];
    }
    double scale = stretch > 0 ? 1.0 / stretch : 0;
    /* Rounding moves each coordinate by half a step. A float product by unit axes, in which no term
     * meets more than t sums, errs by at most (t + 2) sqrt(d) roundoffs of the length (Higham 2002,
     * section 3.5). The rest
     * covers the centring, the doubles that use these numbers, and underflow. */
    double sums = fmin(width, TERMS_AT_ONCE + ceil(width / TERMS_AT_ONCE));
    double turning = job->axes ? 1.01 * (sums + 2) * sqrt(width) * FLT_EPSILON / 2 : 0;
    double error = 0.51 * sqrt(width) * scale + (turning + 1e-6) * length + 2e-15;
    return (OutlineRow){scale, squares * scale * scale, error};
}

/* In pieces, which bounds the rounding far more tightly than one long product. */
static void turn_rows(const Job *job, int count, const float *centred, float *turned, float *piece)
{
    int width = (int)job->width;
    for (int first = 0; first < width; first += TERMS_AT_ONCE) {
        int terms = (int)wf_min(TERMS_AT_ONCE, (size_t)(width - first));
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, width, terms, 1,
                    centred + first, width, job->axes + first, width, 0, first ? piece : turned,
                    width);
        if (first)
            cblas_saxpy(count * width, 1, piece, 1, turned, 1);
    }
}

static void outline_rows(void *context, WfRange rows)
{
    const Job *job = context;
    Outline *outline = job->outline;
    size_t count = rows.end - rows.begin;
    float *centred = job->scratch + (size_t)rows.thread * 3 * ROWS_AT_ONCE * job->width;
    float *turned = job->axes ? centred + ROWS_AT_ONCE * job->width : centred;
    for (size_t i = 0; i < count; i++)
        centre_row(job, rows.begin + i, centred + i * job->width);
    if (job->axes)
        turn_rows(job, (int)count, centred, turned, turned + ROWS_AT_ONCE * job->width);
    for (size_t i = 0; i < count; i++)
        outline->rows[rows.begin + i] = round_row(
            job, turned + i * job->width, outline->cells + (rows.begin + i) * outline->stride);
}

const Outline *wf_outline_new(WfCall *call, const WfMatrix *queries, const WfMatrix *reference)
{
    Outline *outline = WF_NEW(call, Outline, 1);
    size_t width = queries->width, count = queries->rows + (reference ? reference->rows : 0);
    size_t stride = wf_chunks(width, OUTLINE_STEP) * OUTLINE_STEP;
    *outline = (Outline){queries,
                         reference,
                         count,
                         stride,
                         1,
                         WF_NEW(outline, int16_t, count *stride),
                         WF_NEW(outline, OutlineRow, count),
                         0,
                         WF_NEW(outline, size_t, stride / FIRST_STAGE + 2)};
    size_t searched = reference ? wf_min(queries->rows, reference->rows) : count;
    bool turn = searched >= ROWS_PER_COLUMN * width;
    for (size_t end = 0; end < stride;) {
        end = wf_min(stride, end + (turn && end < 2 * FIRST_STAGE ? FIRST_STAGE : WIDEST_STAGE));
        outline->stage_start[++outline->stages] = end;
    }

    Job job = {.outline = outline, .width = width, .centre = WF_NEW(call, double, width)};
    wf_parallel(call, width, OUTLINE_STEP, find_centre, &job);
    outline->unit = find_unit(call, &job);
    job.axes = turn ? principal_axes(call, &job) : NULL;
    job.scratch = WF_NEW(job.centre, float, (size_t)wf_threads() * 3 * ROWS_AT_ONCE * width);
    wf_parallel(call, count, ROWS_AT_ONCE, outline_rows, &job);
    wf_release(call, job.centre);
    return outline;
}

WF_VECTORISED void wf_outline_bound(const Outline *outline, uint32_t row, const uint32_t *others,
                                    size_t count, float *restrict low, float *restrict high)
{
    const OutlineRow *a = &outline->rows[row];
    const int16_t *x = outline->cells + row * outline->stride;
    for (size_t i = 0; i < count; i++) {
        const OutlineRow *b = &outline->rows[others[i]];
        const int16_t *y = outline->cells + others[i] * outline->stride;
        int32_t overlap = 0;
#pragma GCC unroll 4
        for (size_t j = 0; j < outline->stride / OUTLINE_STEP * OUTLINE_STEP; j++)
            overlap += x[j] * y[j];
        double squared = a->squared_length + b->squared_length - 2 * a->scale * b->scale * overlap;
        float distance = sqrtf(fabsf((float)squared));
        float error = (float)(a->error + b->error) * 1.000001F + 1e-6F * distance + 1e-18F;
        low[i] = distance - error;
        high[i] = distance + error;
    }
}
