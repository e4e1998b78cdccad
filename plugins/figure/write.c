#include <dlfcn.h>
#include <errno.h>
#include <gmodule.h>
#include <stdio.h>
#include <string.h>

#include "encode.h"
#include "painter/painter.h"

enum { MOST_SIDE = 32767, MOST_PIXELS = 200000000, PRINT_DPI = 300, MOST_PRINT_PIXELS = 64000000 };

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

static struct {
    GThread *opening;
    const Painter *painter;
} module;

/* Returns why it could not, or NULL. */
static void *open_painter(void *unused)
{
    (void)unused;
    Dl_info info;
    g_autofree char *folder = g_path_get_dirname(dladdr(&module, &info) ? info.dli_fname : "");
    g_autofree char *path = g_build_filename(folder, "modules", "painter.so", NULL);
    GModule *opened = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (!opened || !g_module_symbol(opened, "wardflow_painter", (void **)&module.painter))
        return g_strdup(g_module_error());
    module.painter->load_fonts();
    return NULL;
}

/* Draws the figure while another thread opens the painter. False after wf_fail. */
static bool draw_for_painter(WfCall *call, const WfFigure *figure, WfDrawing *drawing)
{
    if (!module.opening && !module.painter)
        module.opening = g_thread_try_new("painter", open_painter, NULL, NULL);
    figure->draw(call, figure->state, drawing);
    g_autofree char *problem = module.opening   ? g_thread_join(g_steal_pointer(&module.opening))
                               : module.painter ? NULL
                                                : open_painter(NULL);
    if (problem)
        wf_fail(call, "cannot load Cairo and Pango: %s", problem);
    return !wf_failed(call);
}

static bool write_png(WfCall *call, const void *args, void *results)
{
    (void)results;
    const Args *a = args;
    WfDrawing drawing = {a->dpi / 72};
    double width = ceil(a->figure->width * a->dpi / 72),
           height = ceil(a->figure->height * a->dpi / 72);
    if (!(fmin(width, height) > 1 && fmax(width, height) <= MOST_SIDE &&
          width * height <= MOST_PIXELS))
        return wf_fail(
            call,
            "a picture of %.0f x %.0f pixels is past the limit of %d a side and %s in all; "
            "lower the dpi, or draw fewer panels",
            width, height, MOST_SIDE, wf_count(call, MOST_PIXELS));
    uint32_t *pixels = WF_NEW(call, uint32_t, (size_t)(width * height));
    if (!draw_for_painter(call, a->figure, &drawing))
        return false;
    const char *problem = module.painter->paint(&drawing, pixels, (int)width, (int)height);
    if (problem)
        return wf_fail(call, "cannot draw: %s", problem);
    return save(call, pixels_as_png(call, pixels, (size_t)width, (size_t)height, true,
                                    drawing.pixels_per_point));
}

static WfDrawing for_print(const WfFigure *figure)
{
    double most = sqrt(MOST_PRINT_PIXELS / (figure->width * figure->height));
    return (WfDrawing){fmin(PRINT_DPI / 72.0, most), .editable = true};
}

static bool write_svg(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfFigure *figure = ((const Args *)args)->figure;
    WfDrawing drawing = for_print(figure);
    figure->draw(call, figure->state, &drawing);
    return save(call, drawing_as_svg(call, &drawing, (WfPoint){figure->width, figure->height}));
}

static bool write_pdf(WfCall *call, const void *args, void *results)
{
    (void)results;
    const WfFigure *figure = ((const Args *)args)->figure;
    WfDrawing drawing = for_print(figure);
    if (!draw_for_painter(call, figure, &drawing))
        return false;
    g_autoptr(GByteArray) pdf = g_byte_array_new();
    const char *problem =
        module.painter->print(&drawing, (WfPoint){figure->width, figure->height}, pdf);
    return problem ? wf_fail(call, "cannot draw: %s", problem)
                   : save(call, (Bytes){pdf->data, pdf->len});
}

#define FIGURE_PORT WF_PORT(Args, figure, "What to draw.")

const WfOp figure_write_png = {
    .name = "write.png",
    .revision = 2,
    .summary = "Writes a figure as pixels.",
    .example = "scree.png: {from: eigenvalue_chart, dpi: 300}",
    WF_ARGS(Args, FIGURE_PORT,
            WF_PARAM(Args, dpi, "Pixels to the inch.", WF_DEFAULT("200"), WF_AT_LEAST(36),
                     WF_AT_MOST(1200))),
    .run = write_png,
};

const WfOp figure_write_svg = {
    .name = "write.svg",
    .revision = 2,
    .summary = "Writes a figure as vectors, with its lettering as text.",
    .example = "scree.svg: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_svg,
};

const WfOp figure_write_pdf = {
    .name = "write.pdf",
    .revision = 2,
    .summary = "Writes a figure as vectors, with its fonts embedded.",
    .example = "scree.pdf: eigenvalue_chart",
    WF_ARGS(Args, FIGURE_PORT),
    .run = write_pdf,
};
