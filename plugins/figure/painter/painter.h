/* What the module that links Cairo and Pango exports, as wardflow_painter. */
#pragma once

#include <glib.h>
#include <wardflow/plugin.h>

/* For one thread at a time. The last two return why they failed, or NULL. */
typedef struct {
    void (*load_fonts)(void);
    const char *(*paint)(const WfDrawing *drawing, uint32_t *pixels, int width, int height);
    const char *(*print)(const WfDrawing *drawing, WfPoint size, GByteArray *pdf);
} Painter;
