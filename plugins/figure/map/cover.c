/* Polygons are rasterised once, each as its row number. Every panel is then a look-up, and
 * neighbours meet without the pale seams that antialiasing them one by one leaves. */
#include "cover.h"

#include <glib.h>

enum { SAMPLES = 2, BAND = 64, WORD = 64 };
static constexpr uint32_t OPAQUE = 0xff000000;

struct Cover {
    const WfShapes *shapes;
    View view; /* in samples */
    size_t width, height, count;
    const Visible *visible;
    uint32_t *rows;      /* of each sample, from 1; 0 outside */
    bool *bordered;      /* by the same numbers */
    size_t words;        /* in a line of crossings */
    uint64_t *crossings; /* for each thread, a band of bits: set where an outline is crossed */
};

typedef struct {
    size_t top, bottom, left, right;
} Span;

/* The first sample whose middle is not before this place, within low to high. */
static size_t sample_from(double place, size_t low, size_t high)
{
    double within = CLAMP(place, (double)low, (double)high);
    return high - (size_t)(int64_t)((double)high + 0.5 - within);
}

static void cross_edge(const Cover *cover, uint64_t *bits, WfRange band, WfPoint a, WfPoint b,
                       Span *span)
{
    size_t top = sample_from(MIN(a.y, b.y), band.begin, band.end);
    size_t bottom = sample_from(MAX(a.y, b.y), band.begin, band.end);
    if (top == bottom)
        return;
    /* From the upper end, so that two polygons that share the edge agree to the bit. */
    WfPoint upper = a.y < b.y ? a : b;
    double slope = (b.x - a.x) / (b.y - a.y);
    for (size_t y = top; y < bottom; y++) {
        size_t x = sample_from(upper.x + slope * ((double)y + 0.5 - upper.y), 0, cover->width);
        bits[(y - band.begin) * cover->words + x / WORD] ^= 1ULL << x % WORD;
        span->left = wf_min(span->left, x / WORD);
        span->right = wf_max(span->right, x / WORD + 1);
    }
    span->top = wf_min(span->top, top);
    span->bottom = wf_max(span->bottom, bottom);
}

/* Fills from each odd crossing to the next, and clears them. */
static void fill_line(uint32_t *line, uint64_t *bits, Span span, uint32_t number)
{
    bool inside = false;
    for (size_t word = span.left, from = 0; word < span.right; word++)
        for (; bits[word]; bits[word] &= bits[word] - 1, inside = !inside) {
            size_t x = word * WORD + (size_t)__builtin_ctzll(bits[word]);
            for (; inside && from < x; from++)
                line[from] = number;
            from = x;
        }
}

static void cover_band(void *context, WfRange band)
{
    const Cover *cover = context;
    const WfShapes *shapes = cover->shapes;
    uint64_t *bits = cover->crossings + (size_t)band.thread * BAND * cover->words;
    for (const Visible *v = cover->visible; v < cover->visible + cover->count; v++) {
        if (v->bottom < (float)band.begin || v->top > (float)band.end)
            continue;
        Span span = {SIZE_MAX, 0, SIZE_MAX, 0};
        for (size_t r = shapes->first_ring[v->row]; r < shapes->first_ring[v->row + 1]; r++) {
            const WfPoint *p = shapes->points + shapes->first_point[r];
            const WfPoint *end = shapes->points + shapes->first_point[r + 1];
            for (WfPoint from = p < end ? view_place(&cover->view, end[-1]) : (WfPoint){0}; p < end;
                 p++) {
                WfPoint to = view_place(&cover->view, *p);
                cross_edge(cover, bits, band, from, to, &span);
                from = to;
            }
        }
        for (size_t y = span.top; y < span.bottom; y++)
            fill_line(cover->rows + y * cover->width, bits + (y - band.begin) * cover->words, span,
                      v->row + 1);
    }
}

const Cover *cover_new(WfCall *call, const View *view, const WfShapes *shapes, Raster raster)
{
    double per_point = raster.per_point * SAMPLES;
    Cover *cover = WF_NEW(call, Cover, 1);
    /* One sample more each way, so that every sample has a next. */
    *cover = (Cover){shapes, *view, raster.width * SAMPLES + 1, raster.height * SAMPLES + 1};
    cover->view.box = (Box){0, 0, (double)cover->width, (double)cover->height};
    cover->view.scale *= per_point;
    cover->visible = find_visible(call, &cover->view, shapes, &cover->count);
    cover->rows = WF_NEW(cover, uint32_t, cover->width * cover->height);
    cover->bordered = WF_NEW(cover, bool, shapes->rows + 1);
    for (size_t v = 0; v < cover->count && cover->count < MOST_PATHS; v++)
        cover->bordered[cover->visible[v].row + 1] =
            cover->visible[v].bottom - cover->visible[v].top > LEAST_BORDERED * per_point;
    cover->words = cover->width / WORD + 1;
    cover->crossings = WF_NEW(cover, uint64_t, (size_t)wf_threads() * BAND * cover->words);
    wf_parallel(call, cover->height, BAND, cover_band, cover);
    return cover;
}

typedef struct {
    const Cover *cover;
    Raster raster;
    uint32_t *inside, *edge; /* the pixel for a sample, by its number */
    uint32_t coast;
} Job;

/* The colour of one sample, which is part of a line if the next lies in another polygon. */
static uint32_t sample_at(const Job *job, const uint32_t *number)
{
    uint32_t right = number[1], below = number[job->cover->width];
    if (*number == right && *number == below)
        return job->inside[*number];
    if (!*number || !right || !below)
        return job->coast;
    const bool *bordered = job->cover->bordered;
    return bordered[*number] && bordered[right] && bordered[below] ? job->edge[*number]
                                                                   : job->inside[*number];
}

static uint32_t mean_of_samples(const Job *job, const uint32_t *first)
{
    uint32_t even = 0, odd = 0; /* two channels in each */
    for (size_t s = 0; s < SAMPLES * SAMPLES; s++) {
        uint32_t sample = sample_at(job, first + s / SAMPLES * job->cover->width + s % SAMPLES);
        even += sample & 0xff00ff;
        odd += sample >> 8 & 0xff00ff;
    }
    return (even / (SAMPLES * SAMPLES) & 0xff00ff) | (odd / (SAMPLES * SAMPLES) & 0xff00ff) << 8;
}

/* The numbers of the pixels that lie within one polygon, or UINT32_MAX. */
WF_VECTORISED static void find_plain(const uint32_t *first, size_t down, size_t count,
                                     uint32_t *restrict plain)
{
    for (size_t x = 0; x < count; x++) {
        const uint32_t *at = first + x * SAMPLES;
        uint32_t differs = 0;
        for (size_t v = 0; v <= SAMPLES; v++)
            for (size_t u = 0; u <= SAMPLES; u++)
                differs |= at[v * down + u] ^ *at;
        plain[x] = differs ? UINT32_MAX : *at;
    }
}

static void colour_rows(void *context, WfRange rows)
{
    const Job job = *(const Job *)context;
    size_t down = job.cover->width, width = job.raster.width;
    for (size_t y = rows.begin; y < rows.end; y++) {
        const uint32_t *first = job.cover->rows + y * SAMPLES * down;
        uint32_t *pixels = job.raster.pixels + y * width;
        find_plain(first, down, width, pixels);
        for (size_t x = 0; x < width; x++)
            pixels[x] = pixels[x] == UINT32_MAX ? mean_of_samples(&job, first + x * SAMPLES)
                                                : job.inside[pixels[x]];
    }
}

void cover_fill(WfCall *call, const Cover *cover, Raster raster, const WfColour *colours)
{
    size_t numbers = cover->shapes->rows + 1;
    uint32_t *inside = WF_NEW(call, uint32_t, 2 * numbers), *edge = inside + numbers;
    for (size_t n = 1; n < numbers; n++) {
        inside[n] = OPAQUE | colours[n - 1];
        edge[n] = cover->bordered[n] ? OPAQUE | border_of(colours[n - 1]) : 0;
    }
    wf_parallel(call, raster.height, BAND / 2, colour_rows,
                &(Job){cover, raster, inside, edge, OPAQUE | COAST});
    wf_release(call, inside);
}

static void outline_rows(void *context, WfRange rows)
{
    const Job *job = context;
    size_t down = job->cover->width, width = job->raster.width;
    for (size_t y = rows.begin; y < rows.end; y++) {
        uint32_t *pixels = job->raster.pixels + y * width;
        find_plain(job->cover->rows + y * SAMPLES * down, down, width, pixels);
        for (size_t x = 0; x < width; x++)
            pixels[x] = pixels[x] == UINT32_MAX ? job->coast : 0;
    }
}

void cover_outline(WfCall *call, const Cover *cover, Raster raster, WfColour colour)
{
    wf_parallel(call, raster.height, BAND / 2, outline_rows,
                &(Job){cover, raster, .coast = OPAQUE | colour});
}
