/* A drawing as pixels, by Cairo. */
#include <cairo-ft.h>
#include <string.h>

#include "painter.h"
#include "typeset.h"

typedef struct {
    Typesetter setter;
    cairo_font_face_t *faces[MOST_FONTS];
} Fonts;

static void set_colour(cairo_t *cr, WfColour colour)
{
    cairo_set_source_rgb(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0);
}

static void close_face(void *face)
{
    cairo_font_face_destroy(face);
}

static cairo_font_face_t *face_of(Fonts *fonts, size_t f)
{
    if (!fonts->faces[f]) {
        const Font *font = &fonts->setter.fonts[f];
        FcPattern *file =
            FcPatternBuild(NULL, FC_FILE, FcTypeString, font->path, FC_INDEX, FcTypeInteger,
                           (int)font->index, FC_HINTING, FcTypeBool, FcFalse, NULL);
        wf_defer(fonts->setter.call, close_face,
                 fonts->faces[f] = cairo_ft_font_face_create_for_pattern(file));
        FcPatternDestroy(file);
    }
    return fonts->faces[f];
}

static void paint_lettering(cairo_t *cr, Fonts *fonts, const WfMark *mark)
{
    Glyphs glyphs = typeset(&fonts->setter, mark);
    cairo_save(cr);
    cairo_translate(cr, mark->at.x, mark->at.y);
    if (mark->upwards)
        cairo_rotate(cr, -G_PI / 2);
    set_colour(cr, mark->fill);
    cairo_set_font_size(cr, mark->size.y);
    for (size_t g = 0; g < glyphs.count; g++) {
        const Glyph *glyph = &glyphs.item[g];
        cairo_set_font_face(cr, face_of(fonts, glyph->font));
        cairo_show_glyphs(cr, &(cairo_glyph_t){glyph->id, glyph->at.x, -glyph->at.y}, 1);
    }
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

static void paint_mark(cairo_t *cr, Fonts *fonts, const WfMark *mark)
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
        paint_lettering(cr, fonts, mark);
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

Bytes drawing_as_png(WfCall *call, const WfDrawing *drawing, WfPoint size)
{
    double scale = drawing->pixels_per_point;
    size_t width = (size_t)ceil(size.x * scale - 1e-6),
           height = (size_t)ceil(size.y * scale - 1e-6);
    uint32_t *pixels =
        memset(WF_NEW(call, uint32_t, width *height), 0xff, width * height * sizeof *pixels);
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (uint8_t *)pixels, CAIRO_FORMAT_RGB24, (int)width, (int)height, 4 * (int)width);
    cairo_t *cr = cairo_create(image);
    cairo_scale(cr, scale, scale);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    Fonts fonts = {{call}};
    for (size_t m = 0; m < drawing->count; m++)
        paint_mark(cr, &fonts, &drawing->marks[m]);
    if (cairo_status(cr))
        wf_fail(call, "cannot draw: %s", cairo_status_to_string(cairo_status(cr)));
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return pixels_as_png(call, pixels, width, height, true, scale);
}
