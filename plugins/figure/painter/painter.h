/* The formats that need fonts. The module exports a Painter as wardflow_painter. */
#pragma once

#include "encode/encode.h"

/* Of a figure of that size. Only from the main thread. May fail the call. */
typedef Bytes Format(WfCall *call, const WfDrawing *drawing, WfPoint size);

typedef struct {
    Format *png, *pdf;
} Painter;

Format drawing_as_png, drawing_as_pdf;
