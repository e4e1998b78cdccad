/* Pictures as the bytes of files, owned by the call. Each function may fail it. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef enum { ZLIB, GZIP } Wrapper;

/* These two may be called from any thread. Pixels are premultiplied ARGB, or opaque RGB. */
Bytes deflated(WfCall *call, Bytes plain, Wrapper wrapper);
Bytes pixels_as_png(WfCall *call, const uint32_t *pixels, size_t width, size_t height, bool opaque,
                    double pixels_per_point);

/* One <svg> element, which may stand alone or within HTML. */
Bytes drawing_as_svg(WfCall *call, const WfDrawing *drawing, WfPoint size);
