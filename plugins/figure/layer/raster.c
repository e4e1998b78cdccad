#include "chart.h"

#define PRINT_PIXELS_PER_POINT (300 / 72.0)
#define MOST_PRINT_PIXELS 16e6

bool is_vector(cairo_t *cr)
{
    return cairo_surface_get_type(cairo_get_target(cr)) != CAIRO_SURFACE_TYPE_IMAGE;
}

Raster raster_new(const Canvas *canvas, Box box)
{
    cairo_matrix_t matrix;
    cairo_get_matrix(canvas->cr, &matrix);
    double per = is_vector(canvas->cr) ? fmin(PRINT_PIXELS_PER_POINT,
                                              sqrt(MOST_PRINT_PIXELS / (box.width * box.height)))
                                       : matrix.xx;
    size_t width = (size_t)fmax(box.width * per, 0) + 2,
           height = (size_t)fmax(box.height * per, 0) + 2;
    box = (Box){floor(box.x * per) / per, floor(box.y * per) / per, (double)width / per,
                (double)height / per};
    return (Raster){box, per, width, height, WF_NEW(canvas->call, uint32_t, width * height)};
}

void raster_paint(const Canvas *canvas, Raster raster)
{
    cairo_t *cr = canvas->cr;
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (uint8_t *)raster.pixels, CAIRO_FORMAT_ARGB32, (int)raster.width, (int)raster.height,
        4 * (int)raster.width);
    cairo_save(cr);
    cairo_translate(cr, raster.box.x, raster.box.y);
    cairo_scale(cr, 1 / raster.per_point, 1 / raster.per_point);
    cairo_set_source_surface(cr, image, 0, 0);
    if (!is_vector(cr))
        cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_finish(image);
    cairo_surface_destroy(image);
    wf_release(canvas->call, raster.pixels);
}
