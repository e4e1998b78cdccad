/* Figures as the bytes of files, owned by the call. Each function may fail it. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

Bytes figure_as_png(WfCall *call, const WfFigure *figure, double dpi);
Bytes figure_as_svg(WfCall *call, const WfFigure *figure);
Bytes figure_as_pdf(WfCall *call, const WfFigure *figure);
