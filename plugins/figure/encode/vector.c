#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib.h>

#include "encode.h"

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned size)
{
    g_byte_array_append(bytes, data, size);
    return CAIRO_STATUS_SUCCESS;
}

static Bytes draw_on(WfCall *call, const WfFigure *figure, cairo_surface_t *surface,
                     GByteArray *bytes)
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
        wf_fail(call, "cannot draw: %s", cairo_status_to_string(status));
    Bytes file = {bytes->data, bytes->len};
    wf_defer(call, g_free, g_byte_array_free(bytes, false));
    return file;
}

Bytes figure_as_svg(WfCall *call, const WfFigure *figure)
{
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append, bytes, figure->width, figure->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    return draw_on(call, figure, surface, bytes);
}

Bytes figure_as_pdf(WfCall *call, const WfFigure *figure)
{
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(append, bytes, figure->width, figure->height);
    /* A fixed date, so that a rerun writes the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z");
    return draw_on(call, figure, surface, bytes);
}
