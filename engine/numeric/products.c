/* Threads share a tall table by parts of its rows, and a wide one by bands of its columns. */
#include <cblas.h>
#include <wardflow/products.h>

enum { TILE = 256, BAND = 512, MOST_PARTS = 8 };

typedef struct {
    const WfTiles *tiles;
    size_t parts, bands;
    double *sums;    /* for each part */
    double *scratch; /* a tile for each thread */
} Job;

/* One band of columns with itself and all before it. The longest tasks come first. */
static void multiply_band(void *context, WfRange task)
{
    const Job *job = context;
    const WfTiles *t = job->tiles;
    size_t part = task.begin % job->parts, from = (job->bands - 1 - task.begin / job->parts) * BAND;
    size_t to = wf_min(from + BAND, t->width), end = t->rows * (part + 1) / job->parts;
    double *tile = job->scratch + (size_t)task.thread * TILE * t->width;
    double *sums = job->sums + (part * t->width + from) * t->width, share = 1 / (double)t->rows;
    CBLAS_TRANSPOSE left = t->by_column ? CblasNoTrans : CblasTrans;
    CBLAS_TRANSPOSE right = t->by_column ? CblasTrans : CblasNoTrans;
    for (size_t first = t->rows * part / job->parts; first < end; first += TILE) {
        size_t count = wf_min(TILE, end - first);
        t->fill(t->context, (WfRange){first, first + count, .thread = task.thread}, to, tile);
        const double *band = tile + from * (t->by_column ? count : 1);
        int lead = (int)(t->by_column ? count : to), size = (int)(to - from);
        cblas_dsyrk(CblasRowMajor, CblasLower, left, size, (int)count, share, band, lead, 1,
                    sums + from, (int)t->width);
        if (from > 0)
            cblas_dgemm(CblasRowMajor, left, right, size, (int)from, (int)count, share, band, lead,
                        tile, lead, 1, sums, (int)t->width);
    }
}

double *wf_mean_products(WfCall *call, const WfTiles *tiles)
{
    size_t width = tiles->width, cells = width * width, parts = 1;
    while (parts < MOST_PARTS && tiles->rows / parts >= 2 * (TILE + width))
        parts *= 2;
    Job job = {tiles, parts, wf_chunks(width, BAND), wf_alloc(call, parts * cells, sizeof(double)),
               wf_alloc(call, (size_t)wf_threads() * TILE * width, sizeof(double))};
    wf_parallel(call, parts * job.bands, 1, multiply_band, &job);
    for (size_t part = 1; part < parts; part++)
        for (size_t i = 0; i < width; i++)
            for (size_t j = 0; j <= i; j++)
                job.sums[i * width + j] += job.sums[part * cells + i * width + j];
    wf_release(call, job.scratch);
    return job.sums;
}
