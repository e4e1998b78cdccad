/* Cairo's own PNG writer tries every filter and compresses hard, which takes far longer than the
 * drawing. This one uses one filter and a quick compressor. */
#include "encode.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <string.h>

enum { FILTER_UP = 2, TRUE_COLOUR = 2, WITH_ALPHA = 6, FRAMING = 128, BAND = 64, RUN = 16 };
#define POINTS_PER_METRE (72 / 0.0254)

typedef struct {
    const uint32_t *pixels, *blank; /* the second is the row above the first */
    size_t width, depth;            /* bytes for each pixel */
    Channels channels;
    uint8_t *rows; /* zeros to begin with */
} Job;

static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    number = htonl(number);
    return mempcpy(at, &number, sizeof number);
}

/* Frames the `size` bytes that lie 8 bytes past `at`, and returns where the next chunk goes. */
static uint8_t *close_chunk(uint8_t *at, const char *type, size_t size)
{
    memcpy(put_number(at, (uint32_t)size), type, 4);
    return put_number(at + 8 + size, crc32_gzip_refl(0, at + 4, size + 4));
}

static uint32_t unmultiplied(uint32_t pixel)
{
    uint32_t alpha = pixel >> 24;
    if (alpha == 0 || alpha == 0xff)
        return pixel;
    float scale = 255 / (float)alpha;
    uint32_t plain = alpha << 24;
    for (int shift = 0; shift <= 16; shift += 8)
        plain |= (uint32_t)wf_min((size_t)((float)(pixel >> shift & 0xff) * scale), 0xff) << shift;
    return plain;
}

static void put_change(uint8_t *out, uint32_t pixel, uint32_t above, Channels channels)
{
    if (channels == ALPHA || channels == COLOUR_AND_ALPHA)
        out[channels == ALPHA ? 0 : 3] = (uint8_t)((pixel >> 24) - (above >> 24));
    if (channels == ALPHA)
        return;
    if (channels != OPAQUE) {
        pixel = unmultiplied(pixel);
        above = unmultiplied(above);
    }
    out[0] = (uint8_t)((pixel >> 16) - (above >> 16));
    out[1] = (uint8_t)((pixel >> 8) - (above >> 8));
    out[2] = (uint8_t)(pixel - above);
}

static void filter_rows(void *context, WfRange band)
{
    const Job job = *(const Job *)context;
    for (size_t y = band.begin; y < band.end; y++) {
        const uint32_t *row = job.pixels + y * job.width, *above = y ? row - job.width : job.blank;
        uint8_t *out = job.rows + y * (job.width * job.depth + 1);
        *out++ = FILTER_UP;
        for (size_t first = 0; first < job.width; first += RUN) {
            size_t end = wf_min(first + RUN, job.width);
            if (end - first == RUN && !memcmp(row + first, above + first, RUN * sizeof *row))
                continue;
            for (size_t x = first; x < end; x++)
                put_change(out + x * job.depth, row[x], above[x], job.channels);
        }
    }
}

Bytes packed_pixels(WfCall *call, const uint32_t *pixels, size_t width, size_t height,
                    Channels channels)
{
    size_t depth = channels == ALPHA              ? 1
                   : channels == COLOUR_AND_ALPHA ? 4
                                                  : 3,
           size = (width * depth + 1) * height;
    Job job = {pixels,   WF_NEW(call, uint32_t, width), width, depth,
               channels, WF_NEW(call, uint8_t, size)};
    wf_parallel(call, height, BAND, filter_rows, &job);
    Bytes packed = deflated(call, (Bytes){job.rows, size}, ZLIB);
    wf_release(call, job.rows);
    return packed;
}

Bytes pixels_as_png(WfCall *call, const uint32_t *pixels, size_t width, size_t height, bool opaque,
                    double pixels_per_point)
{
    Bytes packed = packed_pixels(call, pixels, width, height, opaque ? OPAQUE : COLOUR_AND_ALPHA);
    uint8_t *file = WF_NEW(call, uint8_t, packed.size + FRAMING);
    uint8_t *at = mempcpy(file, "\x89PNG\r\n\x1a\n", 8);
    memcpy(put_number(put_number(at + 8, (uint32_t)width), (uint32_t)height),
           (uint8_t[]){8, opaque ? TRUE_COLOUR : WITH_ALPHA}, 2);
    at = close_chunk(at, "IHDR", 13);
    uint32_t per_metre = (uint32_t)lround(pixels_per_point * POINTS_PER_METRE);
    *put_number(put_number(at + 8, per_metre), per_metre) = 1;
    at = close_chunk(at, "pHYs", 9);
    memcpy(at + 8, packed.data, packed.size);
    at = close_chunk(close_chunk(at, "IDAT", packed.size), "IEND", 0);
    wf_release(call, packed.data);
    return (Bytes){file, (size_t)(at - file)};
}
