#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "png.h"

typedef struct {
    const WfFigure *figure;
    double dpi;
} Args;

static bool write_png(WfCall *call, const void *args, void *results)
{
    (void)results;
    const Args *a = args;
    const Bytes *png = figures_as_png(call, &a->figure, 1, a->dpi);
    if (!png)
        return false;
    FILE *file = fopen(wf_output_path(call), "wb");
    bool written = file && fwrite(png->data, png->size, 1, file) == 1;
    written &= file && fclose(file) == 0;
    return written || wf_fail(call, "cannot write %s: %s", wf_output_name(call), strerror(errno));
}

static bool draw_on(WfCall *call, const WfFigure *figure, cairo_surface_t *surface)
{
    cairo_t *cr = cairo_create(surface);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    figure->draw(call, figure->state, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status)
        wf_fail(call, "cannot write %s: %s", wf_output_name(call), cairo_status_to_string(status));
    return !wf_failed(call);
}

static bool write_svg(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfFigure *figure = ((const Args *)args)->figure;
    cairo_surface_t *surface =
        cairo_svg_surface_create(wf_output_path(call), figure->width, figure->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    return draw_on(call, figure, surface);
}

static bool write_pdf(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfFigure *figure = ((const Args *)args)->figure;
    cairo_surface_t *surface =
        cairo_pdf_surface_create(wf_output_path(call), figure->width, figure->height);
    /* A fixed date, so that a rerun writes the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z");
    return draw_on(call, figure, surface);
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
