#include <pango/pangocairo.h>

#include "chart.h"

enum { MOST_CHARACTERS = 300 };

/* One unhinted layout serves all text, so that it measures the same in every format. */
static PangoLayout *shared_layout(void)
{
    static PangoLayout *layout;
    if (layout)
        return layout;
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, false);
    layout = pango_layout_new(context);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_single_paragraph_mode(layout, true);
    cairo_font_options_destroy(options);
    g_object_unref(context);
    return layout;
}

static PangoLayout *lay_out(const char *text, Pen pen, WfPoint *size)
{
    PangoLayout *layout = shared_layout();
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, "sans-serif");
    pango_font_description_set_weight(font, pen.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, (pen.size ? pen.size : TEXT_SIZE) * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_utf8_strlen(valid, -1) > MOST_CHARACTERS)
        *g_utf8_offset_to_pointer(valid, MOST_CHARACTERS) = '\0';
    pango_layout_set_text(layout, valid, -1);
    pango_layout_set_width(layout,
                           pen.most_width > 0 ? (int)(pen.most_width * PANGO_SCALE) + 1 : -1);
    int width, height;
    pango_layout_get_size(layout, &width, &height);
    *size = (WfPoint){pango_units_to_double(width), pango_units_to_double(height)};
    return layout;
}

void draw_text(cairo_t *cr, double x, double y, const char *text, Pen pen)
{
    if (!text)
        return;
    WfPoint size;
    PangoLayout *layout = lay_out(text, pen, &size);
    cairo_save(cr);
    cairo_translate(cr, x, y);
    if (pen.upwards)
        cairo_rotate(cr, -G_PI / 2);
    set_colour(cr, pen.colour ? pen.colour : INK);
    cairo_move_to(cr, -size.x * pen.align / 2, -size.y / 2);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
    cairo_restore(cr);
}

double text_width(const char *text)
{
    WfPoint size = {0};
    if (text)
        lay_out(text, (Pen){0}, &size);
    return size.x;
}

const char *column_title(const void *owner, const WfColumn *column)
{
    return wf_text(owner, column->label ? column->label : column->name);
}
