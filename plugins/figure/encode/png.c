/* Cairo's own PNG writer tries every filter and compresses hard, which takes far longer than the
 * drawing. This one uses one filter and libdeflate. */
#include "encode.h"

#include <arpa/inet.h>
#include <cairo.h>
#include <libdeflate.h>
#include <string.h>

enum { MOST_SIDE = 32767, MOST_PIXELS = 200000000, FILTER_UP = 2, TRUE_COLOUR = 2, FRAMING = 128 };

static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    number = htonl(number);
    return mempcpy(at, &number, sizeof number);
}

/* Frames the `size` bytes that lie 8 bytes past `at`, and returns where the next chunk goes. */
static uint8_t *close_chunk(uint8_t *at, const char *type, size_t size)
{
    memcpy(put_number(at, (uint32_t)size), type, 4);
    return put_number(at + 8 + size, libdeflate_crc32(0, at + 4, size + 4));
}

/* Each row of the file is shorter than the image's, so it can take the image's place. */
static size_t filter_rows(WfCall *call, uint32_t *pixels, size_t width, size_t height)
{
    uint32_t *above = WF_NEW(call, uint32_t, width), *row = WF_NEW(call, uint32_t, width);
    uint8_t *out = (uint8_t *)pixels;
    for (size_t y = 0; y < height; y++) {
        memcpy(row, pixels + y * width, width * sizeof *row);
        *out++ = FILTER_UP;
        if (memcmp(row, above, width * sizeof *row) == 0) {
            out = (uint8_t *)memset(out, 0, 3 * width) + 3 * width;
            continue;
        }
        for (size_t x = 0; x < width; x++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *out++ = (uint8_t)((row[x] >> shift) - (above[x] >> shift));
        uint32_t *spare = above;
        above = row;
        row = spare;
    }
    return (size_t)(out - (uint8_t *)pixels);
}

static Bytes encode(WfCall *call, uint32_t *pixels, uint32_t width, uint32_t height, double dpi)
{
    size_t size = filter_rows(call, pixels, width, height);
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *file = WF_NEW(call, uint8_t, room + FRAMING);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor) {
        wf_fail(call, "there is no memory left to compress a picture");
        return (Bytes){0};
    }
    uint8_t *at = mempcpy(file, "\x89PNG\r\n\x1a\n", 8);
    memcpy(put_number(put_number(at + 8, width), height), (uint8_t[]){8, TRUE_COLOUR}, 2);
    at = close_chunk(at, "IHDR", 13);
    uint32_t per_metre = (uint32_t)lround(dpi / 0.0254);
    *put_number(put_number(at + 8, per_metre), per_metre) = 1;
    at = close_chunk(at, "pHYs", 9);
    at = close_chunk(at, "IDAT", libdeflate_zlib_compress(compressor, pixels, size, at + 8, room));
    at = close_chunk(at, "IEND", 0);
    libdeflate_free_compressor(compressor);
    return (Bytes){file, (size_t)(at - file)};
}

Bytes figure_as_png(WfCall *call, const WfFigure *figure, double dpi)
{
    double width = ceil(figure->width * dpi / 72), height = ceil(figure->height * dpi / 72);
    if (!(fmin(width, height) > 1 && fmax(width, height) <= MOST_SIDE &&
          width * height <= MOST_PIXELS)) {
        wf_fail(call,
                "a picture of %.0f x %.0f pixels is past the limit of %d a side and %s in all; "
                "lower the dpi, or draw fewer panels",
                width, height, MOST_SIDE, wf_count(call, MOST_PIXELS));
        return (Bytes){0};
    }
    size_t size = (size_t)(width * height) * sizeof(uint32_t);
    void *pixels = memset(wf_alloc(call, size, 1), 0xff, size);
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        pixels, CAIRO_FORMAT_RGB24, (int)width, (int)height, 4 * (int)width);
    cairo_t *cr = cairo_create(image);
    cairo_scale(cr, dpi / 72, dpi / 72);
    figure->draw(call, figure->state, cr);
    if (cairo_status(cr))
        wf_fail(call, "cannot draw: %s", cairo_status_to_string(cairo_status(cr)));
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    Bytes file = encode(call, pixels, (uint32_t)width, (uint32_t)height, dpi);
    wf_release(call, pixels);
    return file;
}
