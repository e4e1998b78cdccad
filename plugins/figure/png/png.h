#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Each figure as a PNG file, owned by the call; NULL after wf_fail. */
const Bytes *figures_as_png(WfCall *call, const WfFigure *const *figures, size_t count, double dpi);
