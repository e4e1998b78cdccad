#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "encode.h"

typedef struct {
    const WfFigure *figure;
    double dpi;
} Args;

static bool save(WfCall *call, Bytes bytes)
{
    if (wf_failed(call))
        return false;
    FILE *file = fopen(wf_output_path(call), "wb");
    bool written = file && fwrite(bytes.data, bytes.size, 1, file) == 1;
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}

static bool write_png(WfCall *call, const void *args, void *results)
{
    (void)results;
    const Args *a = args;
    return save(call, figure_as_png(call, a->figure, a->dpi));
}

static bool write_svg(WfCall *call, const void *args, void *results)
{
    (void)results;
    return save(call, figure_as_svg(call, ((const Args *)args)->figure));
}

static bool write_pdf(WfCall *call, const void *args, void *results)
{
    (void)results;
    return save(call, figure_as_pdf(call, ((const Args *)args)->figure));
}

#define FIGURE_PORT WF_PORT(Args, figure, "What to draw.")

const WfOp figure_write_png = {
    .name = "write.png",
    .revision = 1,
    .summary = "Writes a figure as pixels.",
    .example = "scree.png: {from: eigenvalue_chart, dpi: 300}",
    WF_ARGS(Args, FIGURE_PORT,
            WF_PARAM(Args, dpi, "Pixels to the inch.", WF_DEFAULT("200"), WF_AT_LEAST(36),
                     WF_AT_MOST(1200))),
    .run = write_png,
};

const WfOp figure_write_svg = {
    .name = "write.svg",
    .revision = 1,
    .summary = "Writes a figure as vectors, with its lettering as outlines.",
    .example = "scree.svg: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_svg,
};

const WfOp figure_write_pdf = {
    .name = "write.pdf",
    .revision = 1,
    .summary = "Writes a figure as vectors, with its fonts embedded.",
    .example = "scree.pdf: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_pdf,
};
