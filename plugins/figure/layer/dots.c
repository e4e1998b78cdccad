#include <glib.h>

#include "chart.h"

enum { MOST_CIRCLES = 300, MOST_VECTOR_CIRCLES = 2000, BAND = 64, RIMMED_RADIUS = 3 };

typedef struct {
    float cover, red, green, blue;
} Ink;

typedef struct {
    Raster raster;
    const WfPoint *at;
    size_t count;
    const WfColour *colours;
    WfColour colour;
    double radius; /* in pixels */
    Ink *bands;    /* one for each thread */
} Job;

static void add_dot(const Job *job, WfRange rows, Ink *band, size_t i)
{
    const Raster *r = &job->raster;
    double x = (job->at[i].x - r->box.x) * r->per_point, reach = job->radius + 0.5;
    double y = (job->at[i].y - r->box.y) * r->per_point;
    if (!(y + reach > (double)rows.begin && y - reach < (double)rows.end && x + reach > 0 &&
          x - reach < (double)r->width))
        return;
    WfColour colour = job->colours ? job->colours[i] : job->colour;
    size_t right = wf_min((size_t)(x + reach) + 1, r->width);
    size_t bottom = wf_min((size_t)(y + reach) + 1, rows.end);
    for (size_t v = (size_t)MAX(y - reach, (double)rows.begin); v < bottom; v++)
        for (size_t u = (size_t)MAX(x - reach, 0); u < right; u++) {
            double dx = (double)u + 0.5 - x, dy = (double)v + 0.5 - y;
            double inside = reach - sqrt(dx * dx + dy * dy);
            float cover = (float)CLAMP(inside, 0, 1);
            Ink *ink = &band[(v - rows.begin) * r->width + u];
            ink->cover += cover;
            ink->red += cover * (float)(colour >> 16);
            ink->green += cover * (float)(colour >> 8 & 0xff);
            ink->blue += cover * (float)(colour & 0xff);
        }
}

/* Where dots overlap they show their mean colour, so that the order of rows hides nothing. */
static void paint_band(void *context, WfRange rows)
{
    const Job *job = context;
    size_t width = job->raster.width;
    Ink *band = job->bands + (size_t)rows.thread * BAND * width;
    for (size_t i = 0; i < job->count; i++)
        add_dot(job, rows, band, i);
    double crowd = log(fmax((double)job->count / 200, 8));
    for (size_t p = 0; p < (rows.end - rows.begin) * width; p++) {
        Ink ink = band[p];
        if (ink.cover == 0)
            continue;
        band[p] = (Ink){0};
        WfColour colour = (WfColour)(ink.red / ink.cover) << 16 |
                          (WfColour)(ink.green / ink.cover) << 8 | (WfColour)(ink.blue / ink.cover);
        if (!job->colours) {
            double density = fmin(log(fmax(ink.cover, 1)) / crowd, 1);
            colour = mix_colours(mix_colours(colour, WHITE, 0.35), mix_colours(colour, 0, 0.75),
                                 density);
        }
        if (job->colours && job->radius >= RIMMED_RADIUS &&
            ink.cover < 1) /* so that pale dots show */
            colour = mix_colours(colour, 0, 0.5 * (1 - ink.cover) + 0.15);
        double alpha = fmin(ink.cover, 1);
        job->raster.pixels[rows.begin * width + p] =
            (uint32_t)ceil(255 * alpha) << 24 | mix_colours(0, colour, alpha);
    }
}

void draw_dots(const Canvas *canvas, Box box, const WfPoint *at, size_t count,
               const WfColour *colours, WfColour colour)
{
    cairo_t *cr = canvas->cr;
    double radius = 0.17 * sqrt(box.width * box.height / (double)wf_max(count, 1));
    radius = CLAMP(radius, 0.5, 2.6);
    if (count > (is_vector(cr) ? MOST_VECTOR_CIRCLES : MOST_CIRCLES)) {
        Raster raster = raster_new(canvas, box);
        Ink *bands = WF_NEW(canvas->call, Ink, (size_t)wf_threads() * BAND * raster.width);
        wf_parallel(canvas->call, raster.height, BAND, paint_band,
                    &(Job){raster, at, count, colours, colour, radius * raster.per_point, bands});
        raster_paint(canvas, raster);
        wf_release(canvas->call, bands);
        return;
    }
    cairo_set_line_width(cr, 0.3);
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(at[i].x - box.x) < 2 * box.width && fabs(at[i].y - box.y) < 2 * box.height))
            continue;
        WfColour fill = colours ? colours[i] : colour;
        cairo_arc(cr, at[i].x, at[i].y, radius, 0, 2 * G_PI);
        set_colour(cr, fill);
        cairo_fill_preserve(cr);
        set_colour(cr, mix_colours(fill, 0, 0.5));
        cairo_stroke(cr);
    }
}
