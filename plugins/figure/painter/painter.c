#include "painter.h"

#include <cairo-pdf.h>
#include <pango/pangocairo.h>

static PangoLayout *layout;

static void lay_out(const char *text, double size, bool bold)
{
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, WF_FONTS);
    pango_font_description_set_weight(font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_text(layout, text, -1);
}

/* One unhinted layout serves all text, so that it measures the same at any resolution. */
static void load_fonts(void)
{
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, false);
    layout = pango_layout_new(context);
    pango_layout_set_single_paragraph_mode(layout, true);
    cairo_font_options_destroy(options);
    g_object_unref(context);
    g_object_unref(fonts);
    lay_out("0", 8, false);
    pango_layout_get_baseline(layout);
}

static void set_colour(cairo_t *cr, WfColour colour)
{
    cairo_set_source_rgb(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0);
}

static void paint_lettering(cairo_t *cr, const WfMark *mark)
{
    lay_out(mark->text, mark->size.y, mark->bold);
    int width;
    pango_layout_get_size(layout, &width, NULL);
    cairo_save(cr);
    cairo_translate(cr, mark->at.x, mark->at.y);
    if (mark->upwards)
        cairo_rotate(cr, -G_PI / 2);
    set_colour(cr, mark->fill);
    cairo_move_to(cr, -mark->anchor * pango_units_to_double(width), 0);
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cr);
    cairo_restore(cr);
}

static void paint_pixels(cairo_t *cr, const WfMark *mark)
{
    int width = (int)mark->across, height = (int)(mark->count / mark->across);
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (uint8_t *)mark->pixels, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
    cairo_save(cr);
    cairo_translate(cr, mark->at.x, mark->at.y);
    cairo_scale(cr, mark->size.x / width, mark->size.y / height);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}

static void trace(cairo_t *cr, const WfMark *mark)
{
    for (size_t i = 0; i <= mark->count; i++) {
        if (i < mark->count && !isnan(mark->points[i].x)) {
            cairo_line_to(cr, mark->points[i].x, mark->points[i].y);
            continue;
        }
        if (mark->closed)
            cairo_close_path(cr);
        cairo_new_sub_path(cr);
    }
}

static void fill_and_stroke(cairo_t *cr, const WfMark *mark)
{
    if (mark->fill != WF_CLEAR) {
        set_colour(cr, mark->fill);
        cairo_fill_preserve(cr);
    }
    if (mark->stroke_width > 0) {
        set_colour(cr, mark->stroke);
        cairo_set_line_width(cr, mark->stroke_width);
        cairo_set_dash(cr, (double[]){3, 2}, mark->dashed ? 2 : 0, 0);
        cairo_stroke_preserve(cr);
    }
    cairo_new_path(cr);
}

static void paint_mark(cairo_t *cr, const WfMark *mark)
{
    switch (mark->kind) {
    case WF_RECTANGLE:
        cairo_rectangle(cr, mark->at.x, mark->at.y, mark->size.x, mark->size.y);
        fill_and_stroke(cr, mark);
        break;
    case WF_CIRCLE:
        cairo_arc(cr, mark->at.x, mark->at.y, mark->size.x, 0, 2 * G_PI);
        fill_and_stroke(cr, mark);
        break;
    case WF_PATH:
        trace(cr, mark);
        fill_and_stroke(cr, mark);
        break;
    case WF_LETTERING:
        paint_lettering(cr, mark);
        break;
    case WF_PIXELS:
        paint_pixels(cr, mark);
        break;
    case WF_CLIP:
        cairo_reset_clip(cr);
        if (mark->size.x > 0) {
            cairo_rectangle(cr, mark->at.x, mark->at.y, mark->size.x, mark->size.y);
            cairo_clip(cr);
        }
        break;
    }
}

/* Destroys the surface. */
static const char *paint_on(cairo_surface_t *surface, const WfDrawing *drawing, double scale)
{
    cairo_t *cr = cairo_create(surface);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    cairo_scale(cr, scale, scale);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (size_t m = 0; m < drawing->count; m++)
        paint_mark(cr, &drawing->marks[m]);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status ? cairo_status_to_string(status) : NULL;
}

static const char *paint(const WfDrawing *drawing, uint32_t *pixels, int width, int height)
{
    return paint_on(cairo_image_surface_create_for_data((uint8_t *)pixels, CAIRO_FORMAT_RGB24,
                                                        width, height, 4 * width),
                    drawing, drawing->pixels_per_point);
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned size)
{
    g_byte_array_append(bytes, data, size);
    return CAIRO_STATUS_SUCCESS;
}

static const char *print(const WfDrawing *drawing, WfPoint size, GByteArray *pdf)
{
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(append, pdf, size.x, size.y);
    /* A fixed date, so that a rerun writes the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z");
    return paint_on(surface, drawing, 1);
}

__attribute__((visibility("default"))) const Painter wardflow_painter = {load_fonts, paint, print};
