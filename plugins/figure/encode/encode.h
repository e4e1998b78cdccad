/* Pictures as the bytes of files, owned by the call. Each function may fail it. */
#pragma once

#include <glib.h>
#include <wardflow/plugin.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef enum { ZLIB, GZIP } Wrapper;

/* Of premultiplied ARGB pixels. OPAQUE is their colour, whatever their top bytes hold. */
typedef enum { OPAQUE, COLOUR, ALPHA, COLOUR_AND_ALPHA } Channels;

/* These three may be called from any thread. The second gives PNG's image data, as PDF takes it
 * too. */
Bytes deflated(WfCall *call, Bytes plain, Wrapper wrapper);
Bytes packed_pixels(WfCall *call, const uint32_t *pixels, size_t width, size_t height,
                    Channels channels);
Bytes pixels_as_png(WfCall *call, const uint32_t *pixels, size_t width, size_t height, bool opaque,
                    double pixels_per_point);

GString *owned_string(WfCall *call, const char *text);

/* Each % in the pattern stands for the next number to two decimals, and each @ to four. */
void put_numbers(GString *out, const char *pattern, const double *numbers, size_t count);
#define PUT(out, pattern, ...)                                                                     \
    put_numbers(out, pattern, (const double[]){__VA_ARGS__},                                       \
                G_N_ELEMENTS(((const double[]){__VA_ARGS__})))

/* A path, by the patterns for a piece's first point, its others, and its closing. */
void put_points(GString *out, const WfMark *path, const char *move, const char *line,
                const char *close);

/* One <svg> element, which may stand alone or within HTML. */
Bytes drawing_as_svg(WfCall *call, const WfDrawing *drawing, WfPoint size);
