#include <glib.h>
#include <string.h>

#include "chart.h"

enum { MOST_CIRCLES = 300, MOST_EDITABLE_CIRCLES = 2000, RIMMED_RADIUS = 3 };
enum { BAND = 16, FINE = 8 }; /* a dot is placed to an eighth of a pixel */

/* Cover, then red, green and blue times cover. */
typedef float Ink __attribute__((vector_size(16)));

/* The top left of its stamp. Stamps are placed on the raster with a margin of their own size. */
typedef struct {
    uint32_t x : 26, stamp : 6;
    WfColour colour;
} Dot;

typedef struct {
    Raster raster;
    bool coloured, rimmed;
    float crowd;   /* the logarithm of the cover that is darkest */
    size_t side;   /* of a stamp */
    float *stamps; /* the cover of a dot at each fine place */
    size_t *first; /* by row */
    Dot *dots;
    Ink *bands; /* one for each thread */
} Job;

static void make_stamps(WfCall *call, Job *job, double radius)
{
    double reach = radius + 0.5;
    size_t side = job->side = (size_t)ceil(2 * reach);
    float *cover = job->stamps = WF_NEW(call, float, FINE * FINE * side * side);
    for (size_t down = 0; down < FINE; down++)
        for (size_t across = 0; across < FINE; across++)
            for (size_t v = 0; v < side; v++)
                for (size_t u = 0; u < side; u++) {
                    double dx = (double)u + 1 - reach - ((double)across + 0.5) / FINE;
                    double dy = (double)v + 1 - reach - ((double)down + 0.5) / FINE;
                    *cover++ = (float)fmin(fmax(reach - sqrt(dx * dx + dy * dy), 0), 1);
                }
}

/* Sorts the dots by row, so that a band visits only its own. */
static void place_dots(WfCall *call, Job *job, const Dots *given, double radius)
{
    Raster r = job->raster;
    size_t rows = r.height + job->side, *first = WF_NEW(call, size_t, rows + 2);
    double margin = (double)job->side - radius, width = (double)(r.width + job->side);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < given->count; i++) {
            double x = (given->at[i].x - r.box.x) * r.per_point + margin;
            double y = (given->at[i].y - r.box.y) * r.per_point + margin;
            if (!(x >= 0 && x < width && y >= 0 && y < (double)rows))
                continue;
            uint32_t u = (uint32_t)(x * FINE), v = (uint32_t)(y * FINE);
            if (pass == 0)
                first[v / FINE + 2]++;
            else
                job->dots[first[v / FINE + 1]++] =
                    (Dot){u / FINE, v % FINE * FINE + u % FINE,
                          given->colours ? given->colours[i] : given->colour};
        }
        for (size_t row = 1; pass == 0 && row < rows + 2; row++)
            first[row] += first[row - 1];
    }
    job->first = first;
}

/* Where dots overlap they show their mean colour, so that the order of rows hides nothing. */
static uint32_t pixel_of(const Job *job, Ink ink)
{
    float cover = ink[0];
    Ink mean = ink / cover;
    if (!job->coloured) {
        float density = cover > 1 ? MIN(logf(cover) / job->crowd, 1) : 0;
        mean = (0.65F * mean + 0.35F * 255) * (1 - density) + 0.25F * mean * density;
    } else if (job->rimmed && cover < 1) { /* so that pale dots show */
        mean *= 0.35F + 0.5F * cover;
    }
    mean[0] = 255;
    mean = mean * MIN(cover, 1) + 0.5F;
    return (uint32_t)mean[0] << 24 | (uint32_t)mean[1] << 16 | (uint32_t)mean[2] << 8 |
           (uint32_t)mean[3];
}

static void paint_band(void *context, WfRange rows)
{
    const Job *job = context;
    size_t side = job->side, width = job->raster.width, stride = width + 2 * side;
    Ink *band = job->bands + (size_t)rows.thread * BAND * stride;
    size_t left = stride, right = 0;
    for (size_t top = rows.begin + 1; top < rows.end + side; top++)
        for (const Dot *dot = job->dots + job->first[top]; dot < job->dots + job->first[top + 1];
             dot++) {
            Ink ink = {1, (float)(dot->colour >> 16), (float)(dot->colour >> 8 & 0xff),
                       (float)(dot->colour & 0xff)};
            for (size_t y = wf_max(top, rows.begin + side); y < wf_min(top, rows.end) + side; y++) {
                const float *cover = job->stamps + (dot->stamp * side + y - top) * side;
                Ink *out = band + (y - side - rows.begin) * stride + dot->x;
                for (size_t u = 0; u < side; u++)
                    out[u] += cover[u] * ink;
            }
            left = wf_min(left, dot->x);
            right = wf_max(right, dot->x + side);
        }
    for (size_t y = rows.begin; y < rows.end && left < right; y++, band += stride) {
        for (size_t x = wf_max(left, side); x < wf_min(right, width + side); x++)
            if (band[x][0] > 0)
                job->raster.pixels[y * width + x - side] = pixel_of(job, band[x]);
        memset(band + left, 0, (right - left) * sizeof *band);
    }
}

static void paint_dots(const Canvas *canvas, Box box, const Dots *dots, double radius)
{
    WfCall *call = canvas->call;
    Job job = {raster_new(canvas, box), .coloured = dots->colours != NULL,
               .crowd = (float)log(fmax((double)dots->count / 200, 8)),
               .dots = WF_NEW(call, Dot, dots->count)};
    radius *= job.raster.per_point;
    job.rimmed = radius >= RIMMED_RADIUS;
    make_stamps(call, &job, radius);
    place_dots(call, &job, dots, radius);
    job.bands = WF_NEW(call, Ink, (size_t)wf_threads() * BAND * (job.raster.width + 2 * job.side));
    wf_parallel(call, job.raster.height, BAND, paint_band, &job);
    wf_release(call, job.bands);
    wf_release(call, job.dots);
}

void draw_dots(const Canvas *canvas, Box box, Dots dots)
{
    double radius = 0.17 * sqrt(box.width * box.height / (double)wf_max(dots.count, 1));
    radius = fmin(fmax(radius, 0.5), 2.6);
    if (dots.count > (canvas->drawing->editable ? MOST_EDITABLE_CIRCLES : MOST_CIRCLES)) {
        paint_dots(canvas, box, &dots, radius);
        return;
    }
    for (size_t i = 0; i < dots.count; i++) {
        WfPoint at = dots.at[i];
        WfColour fill = dots.colours ? dots.colours[i] : dots.colour;
        if (fabs(at.x - box.x) < 2 * box.width && fabs(at.y - box.y) < 2 * box.height)
            add_mark(canvas,
                     (WfMark){WF_CIRCLE, fill, mix_colours(fill, 0, 0.5), at, {radius}, 0.3});
    }
}
