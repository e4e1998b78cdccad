/* Cairo's own PDF writer prints numbers and compresses images slowly, which takes ten times as long
 * as all the rest of a map. */
#include "pdf.h"

static constexpr double ARC = 0.5523; /* a quarter circle's control points, for a radius of 1 */

static void begin_object(Pdf *pdf)
{
    pdf->offsets = wf_grow(pdf->call, pdf->offsets, pdf->objects + 1, sizeof(size_t));
    pdf->offsets[pdf->objects++] = pdf->file->len;
    g_string_append_printf(pdf->file, "%zu 0 obj\n", pdf->objects);
}

size_t pdf_object(Pdf *pdf, const char *body)
{
    begin_object(pdf);
    g_string_append_printf(pdf->file, "%s\nendobj\n", body);
    return pdf->objects;
}

size_t pdf_stream(Pdf *pdf, const char *keys, Bytes deflated)
{
    begin_object(pdf);
    g_string_append_printf(pdf->file, "<<%s/Filter/FlateDecode/Length %zu>>\nstream\n", keys,
                           deflated.size);
    g_string_append_len(pdf->file, (const char *)deflated.data, (gssize)deflated.size);
    g_string_append(pdf->file, "\nendstream\nendobj\n");
    wf_release(pdf->call, deflated.data);
    return pdf->objects;
}

size_t pdf_text_stream(Pdf *pdf, const GString *text)
{
    return pdf_stream(pdf, "", deflated(pdf->call, (Bytes){(uint8_t *)text->str, text->len}, ZLIB));
}

static size_t add_image(Pdf *pdf, const WfMark *mark, Channels channels, const char *more)
{
    size_t height = mark->count / mark->across;
    const char *keys =
        wf_format(pdf->call,
                  "/Subtype/Image/Width %zu/Height %zu/BitsPerComponent 8/ColorSpace/Device%s%s"
                  "/DecodeParms<</Predictor 12/Colors %d/Columns %zu>>",
                  mark->across, height, channels == ALPHA ? "Gray" : "RGB", more,
                  channels == ALPHA ? 1 : 3, mark->across);
    return pdf_stream(pdf, keys,
                      packed_pixels(pdf->call, mark->pixels, mark->across, height, channels));
}

static void put_pixels(Pdf *pdf, const WfMark *mark)
{
    const char *mask = wf_format(pdf->call, "/SMask %zu 0 R", add_image(pdf, mark, ALPHA, ""));
    size_t image = add_image(pdf, mark, COLOUR, mask);
    g_string_append_printf(pdf->resources, "/I%zu %zu 0 R", image, image);
    PUT(pdf->page, "q % 0 0 % % % cm", mark->size.x, -mark->size.y, mark->at.x,
        mark->at.y + mark->size.y);
    g_string_append_printf(pdf->page, "/I%zu Do Q\n", image);
}

static void put_colour(GString *page, WfColour colour, const char *pattern)
{
    PUT(page, pattern, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
        (colour & 0xff) / 255.0);
}

static void trace(GString *page, const WfMark *mark)
{
    double x = mark->at.x, y = mark->at.y, r = mark->size.x;
    if (mark->kind == WF_PATH) {
        put_points(page, mark, "% % m ", "% % l ", "h\n");
    } else if (mark->kind == WF_CIRCLE) {
        PUT(page, "% % m ", x + r, y);
        WfPoint from = {r, 0};
        for (int quarter = 0; quarter < 4; quarter++) {
            WfPoint to = {-from.y, from.x};
            PUT(page, "% % % % % % c ", x + from.x + ARC * to.x, y + from.y + ARC * to.y,
                x + to.x + ARC * from.x, y + to.y + ARC * from.y, x + to.x, y + to.y);
            from = to;
        }
    } else {
        PUT(page, "% % % % re ", x, y, mark->size.x, mark->size.y);
    }
}

static void put_shape(GString *page, const WfMark *mark)
{
    bool filled = mark->fill != WF_CLEAR, stroked = mark->stroke_width > 0;
    if (stroked) {
        put_colour(page, mark->stroke, "@ @ @ RG ");
        PUT(page, mark->dashed ? "@ w[3 2]0 d " : "@ w[]0 d ", mark->stroke_width);
    }
    size_t before = page->len;
    trace(page, mark);
    if (page->len > before)
        g_string_append(page, stroked ? (filled ? "B*\n" : "S\n") : (filled ? "f*\n" : "n\n"));
}

static void put_mark(Pdf *pdf, const WfMark *mark)
{
    if (mark->fill != WF_CLEAR)
        put_colour(pdf->page, mark->fill, "@ @ @ rg ");
    switch (mark->kind) {
    case WF_LETTERING:
        pdf_lettering(pdf, mark);
        break;
    case WF_PIXELS:
        put_pixels(pdf, mark);
        break;
    case WF_CLIP:
        g_string_append(pdf->page, "Q q\n");
        if (mark->size.x > 0) {
            trace(pdf->page, mark);
            g_string_append(pdf->page, "W n\n");
        }
        break;
    default:
        put_shape(pdf->page, mark);
    }
}

static void finish(Pdf *pdf, WfPoint size)
{
    size_t contents = pdf_text_stream(pdf, pdf->page), page = contents + 1;
    g_autoptr(GString) box = g_string_new(NULL);
    PUT(box, "[0 0 % %]", size.x, size.y);
    pdf_object(
        pdf, wf_format(pdf->call,
                       "<</Type/Page/Parent %zu 0 R/MediaBox%s/Contents %zu 0 R/Resources<<%s>>>>",
                       page + 1, box->str, contents, pdf->resources->str));
    pdf_object(pdf, wf_format(pdf->call, "<</Type/Pages/Kids[%zu 0 R]/Count 1>>", page));
    size_t root =
        pdf_object(pdf, wf_format(pdf->call, "<</Type/Catalog/Pages %zu 0 R>>", page + 1));
    size_t table = pdf->file->len;
    g_string_append_printf(pdf->file, "xref\n0 %zu\n0000000000 65535 f \n", root + 1);
    for (size_t o = 0; o < root; o++)
        g_string_append_printf(pdf->file, "%010zu 00000 n \n", pdf->offsets[o]);
    g_string_append_printf(pdf->file,
                           "trailer\n<</Size %zu/Root %zu 0 R>>\nstartxref\n%zu\n%%%%EOF\n",
                           root + 1, root, table);
}

Bytes drawing_as_pdf(WfCall *call, const WfDrawing *drawing, WfPoint size)
{
    Pdf pdf = {call, owned_string(call, "%PDF-1.6\n%\xe2\xe3\xcf\xd3\n"), owned_string(call, ""),
               owned_string(call, "/XObject<<"), .setter = {call}};
    PUT(pdf.page, "1 g 0 0 % % re f 1 0 0 -1 0 % cm 1 j q\n", size.x, size.y, size.y);
    for (size_t m = 0; m < drawing->count; m++)
        put_mark(&pdf, &drawing->marks[m]);
    g_string_append(pdf.page, "Q\n");
    g_string_append(pdf.resources, ">>/Font<<");
    pdf_fonts(&pdf);
    g_string_append(pdf.resources, ">>");
    finish(&pdf, size);
    return (Bytes){(const uint8_t *)pdf.file->str, pdf.file->len};
}
