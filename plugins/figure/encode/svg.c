/* Lettering stays text, for the viewer to set, so no font is opened here. */
#include "encode.h"

typedef struct {
    WfCall *call;
    const WfDrawing *drawing;
    size_t *pictured; /* the marks that are pixels */
    char **pictures;  /* by mark: its PNG file in base 64 */
} Job;

static void encode_picture(void *context, WfRange range)
{
    const Job *job = context;
    size_t m = job->pictured[range.begin];
    const WfMark *mark = &job->drawing->marks[m];
    Bytes png = pixels_as_png(job->call, mark->pixels, mark->across, mark->count / mark->across,
                              false, job->drawing->pixels_per_point);
    wf_defer(job->call, g_free, job->pictures[m] = g_base64_encode(png.data, png.size));
    wf_release(job->call, png.data);
}

static char **encode_pictures(WfCall *call, const WfDrawing *drawing)
{
    Job job = {call, drawing, WF_NEW(call, size_t, drawing->count),
               WF_NEW(call, char *, drawing->count)};
    size_t count = 0;
    for (size_t m = 0; m < drawing->count; m++)
        if (drawing->marks[m].kind == WF_PIXELS)
            job.pictured[count++] = m;
    return wf_parallel(call, count, 1, encode_picture, &job) ? job.pictures : NULL;
}

static void put_colour(GString *svg, const char *attribute, WfColour colour)
{
    char text[] = "=\"#rrggbb\"";
    for (int digit = 0; digit < 6; digit++)
        text[8 - digit] = "0123456789abcdef"[colour >> 4 * digit & 0xf];
    g_string_append(g_string_append(svg, attribute), text);
}

static void put_rectangle(GString *svg, const char *element, const WfMark *mark)
{
    WfPoint at = mark->at, size = mark->size;
    PUT(g_string_append(svg, element), " x=\"%\" y=\"%\" width=\"%\" height=\"%\"",
        at.x + fmin(size.x, 0), at.y + fmin(size.y, 0), fabs(size.x), fabs(size.y));
}

static void close_shape(GString *svg, const WfMark *mark)
{
    if (mark->fill != WF_CLEAR)
        put_colour(svg, " fill", mark->fill);
    if (mark->stroke_width > 0) {
        put_colour(svg, " stroke", mark->stroke);
        PUT(svg, " stroke-width=\"%\"", mark->stroke_width);
    }
    g_string_append(svg, mark->dashed ? " stroke-dasharray=\"3 2\"/>\n" : "/>\n");
}

static void put_lettering(GString *svg, const WfMark *mark)
{
    PUT(svg, "<text x=\"%\" y=\"%\" font-size=\"%\"", mark->at.x, mark->at.y, mark->size.y);
    put_colour(svg, " fill", mark->fill);
    if (mark->anchor > 0)
        g_string_append(svg, mark->anchor < 1 ? " text-anchor=\"middle\"" : " text-anchor=\"end\"");
    if (mark->bold)
        g_string_append(svg, " font-weight=\"bold\"");
    if (mark->upwards)
        PUT(svg, " transform=\"rotate(-90 % %)\"", mark->at.x, mark->at.y);
    g_autofree char *text = g_markup_escape_text(mark->text, -1);
    g_string_append(g_string_append(g_string_append_c(svg, '>'), text), "</text>\n");
}

/* An inner <svg> clips without an id, which would clash with another figure's in the report. */
static bool open_clip(GString *svg, const WfMark *mark)
{
    if (!(mark->size.x > 0))
        return false;
    put_rectangle(svg, "<svg", mark);
    PUT(svg, " viewBox=\"% % % %\">\n", mark->at.x, mark->at.y, mark->size.x, mark->size.y);
    return true;
}

static void put_marks(GString *svg, const WfDrawing *drawing, char *const *pictures)
{
    bool clipped = false;
    for (const WfMark *mark = drawing->marks; mark < drawing->marks + drawing->count; mark++)
        switch (mark->kind) {
        case WF_RECTANGLE:
            put_rectangle(svg, "<rect", mark);
            close_shape(svg, mark);
            break;
        case WF_CIRCLE:
            PUT(svg, "<circle cx=\"%\" cy=\"%\" r=\"%\"", mark->at.x, mark->at.y, mark->size.x);
            close_shape(svg, mark);
            break;
        case WF_PATH:
            put_points(g_string_append(svg, "<path d=\""), mark, "M% %", " % %", "z");
            g_string_append_c(svg, '"');
            close_shape(svg, mark);
            break;
        case WF_LETTERING:
            put_lettering(svg, mark);
            break;
        case WF_PIXELS:
            put_rectangle(svg, "<image", mark);
            g_string_append(svg,
                            " preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,");
            g_string_append(g_string_append(svg, pictures[mark - drawing->marks]), "\"/>\n");
            break;
        case WF_CLIP:
            g_string_append(svg, clipped ? "</svg>\n" : "");
            clipped = open_clip(svg, mark);
            break;
        }
    g_string_append(svg, clipped ? "</svg>\n" : "");
}

Bytes drawing_as_svg(WfCall *call, const WfDrawing *drawing, WfPoint size)
{
    char **pictures = encode_pictures(call, drawing);
    if (!pictures)
        return (Bytes){0};
    GString *svg = owned_string(call, "");
    PUT(svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%pt\" height=\"%pt\" viewBox=\"0 0 % %\" font-family=\"" WF_FONTS
        "\" fill=\"none\" "
        "fill-rule=\"evenodd\" stroke-linejoin=\"round\">\n"
        "<rect width=\"%\" height=\"%\" fill=\"#ffffff\"/>\n",
        size.x, size.y, size.x, size.y, size.x, size.y);
    put_marks(svg, drawing, pictures);
    g_string_append(svg, "</svg>\n");
    return (Bytes){(const uint8_t *)svg->str, svg->len};
}
