#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wardflow/module.h>

#include "painter/painter.h"

enum { MOST_SIDE = 32767, MOST_PIXELS = 200000000, PRINT_DPI = 300, MOST_PRINT_PIXELS = 64000000 };

typedef struct {
    const WfFigure *figure;
    double dpi;
} Args;

/* NULL after wf_fail. */
static const Painter *painter(WfCall *call)
{
    return wf_module(call, "painter", "Cairo and HarfBuzz");
}

static bool save(WfCall *call, const WfFigure *figure, WfDrawing drawing, Format *format)
{
    figure->draw(call, figure->state, &drawing);
    Bytes bytes = format(call, &drawing, (WfPoint){figure->width, figure->height});
    if (wf_failed(call))
        return false;
    FILE *file = fopen(wf_output_path(call), "wb");
    bool written = file && fwrite(bytes.data, bytes.size, 1, file) == 1;
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}

static bool write_png(WfCall *call, const void *args, void *)
{
    const Args *a = args;
    double width = ceil(a->figure->width * a->dpi / 72),
           height = ceil(a->figure->height * a->dpi / 72);
    if (!(fmin(width, height) > 1 && fmax(width, height) <= MOST_SIDE &&
          width * height <= MOST_PIXELS))
        return wf_fail(
            call,
            "a picture of %.0f x %.0f pixels is past the limit of %d a side and %s in all; "
            "lower the dpi, or draw fewer panels",
            width, height, MOST_SIDE, wf_count(call, MOST_PIXELS));
    return painter(call) && save(call, a->figure, (WfDrawing){a->dpi / 72}, painter(call)->png);
}

static bool print(WfCall *call, const Args *a, Format *format)
{
    double most = sqrt(MOST_PRINT_PIXELS / (a->figure->width * a->figure->height));
    return save(call, a->figure, (WfDrawing){fmin(PRINT_DPI / 72.0, most), .editable = true},
                format);
}

static bool write_svg(WfCall *call, const void *args, void *)
{
    return print(call, args, drawing_as_svg);
}

static bool write_pdf(WfCall *call, const void *args, void *)
{
    return painter(call) && print(call, args, painter(call)->pdf);
}

#define FIGURE_PORT WF_PORT(Args, figure, "What to draw.")

const WfOp figure_write_png = {
    .name = "write.png",
    .revision = 3,
    .summary = "Writes a figure as pixels.",
    .example = "scree.png: {from: eigenvalue_chart, dpi: 300}",
    WF_ARGS(Args, FIGURE_PORT,
            WF_PARAM(Args, dpi, "Pixels to the inch.", WF_DEFAULT("200"), WF_AT_LEAST(36),
                     WF_AT_MOST(1200))),
    .run = write_png,
};

const WfOp figure_write_svg = {
    .name = "write.svg",
    .revision = 3,
    .summary = "Writes a figure as vectors, with its lettering as text.",
    .example = "scree.svg: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_svg,
};

const WfOp figure_write_pdf = {
    .name = "write.pdf",
    .revision = 3,
    .summary = "Writes a figure as vectors, with its fonts embedded.",
    .example = "scree.pdf: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_pdf,
};
