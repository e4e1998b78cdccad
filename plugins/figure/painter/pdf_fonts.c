/* Lettering in a PDF file: glyphs by their ids, in fonts cut down to those that are used. */
#include <hb-ot.h>
#ifdef CAN_SUBSET
#include <hb-subset.h>
#endif

#include "pdf.h"

static int by_id(const void *a, const void *b)
{
    return (int)((const Glyph *)a)->id - (int)((const Glyph *)b)->id;
}

static void free_tree(void *tree)
{
    g_tree_unref(tree);
}

void pdf_lettering(Pdf *pdf, const WfMark *mark)
{
    Glyphs glyphs = typeset(&pdf->setter, mark);
    PUT(pdf->page, mark->upwards ? "BT 0 -1 -1 0 % % Tm " : "BT 1 0 0 -1 % % Tm ", mark->at.x,
        mark->at.y);
    WfPoint pen = {0};
    for (size_t g = 0; g < glyphs.count; g++) {
        Glyph *glyph = &glyphs.item[g];
        GTree **used = &pdf->used[glyph->font];
        if (!*used)
            wf_defer(pdf->call, free_tree, *used = g_tree_new(by_id));
        g_tree_insert(*used, glyph, NULL);
        if (g == 0 || glyph->font != glyph[-1].font)
            PUT(pdf->page, "/F% % Tf ", (double)glyph->font, mark->size.y);
        PUT(pdf->page, "@ @ Td", glyph->at.x - pen.x, glyph->at.y - pen.y);
        g_string_append_printf(pdf->page, "<%04x>Tj ", glyph->id);
        pen = glyph->at;
    }
    g_string_append(pdf->page, "ET\n");
}

typedef struct {
    hb_font_t *font;
    hb_set_t *wanted;
    GString *widths, *meanings;
} Listing;

static gboolean list_glyph(void *key, void *, void *context)
{
    const Glyph *glyph = key;
    const Listing *listing = context;
    hb_set_add(listing->wanted, glyph->id);
    g_string_append_printf(listing->widths, "%u[%d]", glyph->id,
                           hb_font_get_glyph_h_advance(listing->font, glyph->id));
    long count = 0;
    g_autofree gunichar2 *units =
        g_ucs4_to_utf16(glyph->letters, (long)glyph->letter_count, NULL, &count, NULL);
    if (count == 0)
        return false;
    g_string_append_printf(listing->meanings, "1 beginbfchar <%04x> <", glyph->id);
    for (long u = 0; u < count; u++)
        g_string_append_printf(listing->meanings, "%04x", units[u]);
    g_string_append(listing->meanings, "> endbfchar\n");
    return false;
}

#ifdef CAN_SUBSET
static hb_face_t *cut_down(hb_face_t *face, const hb_set_t *glyphs)
{
    hb_subset_input_t *wanted = hb_subset_input_create_or_fail();
    if (!wanted)
        return NULL;
    hb_set_union(hb_subset_input_glyph_set(wanted), glyphs);
    hb_subset_input_set_flags(wanted, HB_SUBSET_FLAGS_RETAIN_GIDS | HB_SUBSET_FLAGS_NO_HINTING |
                                          HB_SUBSET_FLAGS_NOTDEF_OUTLINE);
    for (const char *const *table = WF_NAMES("GSUB", "GPOS", "GDEF", "MATH"); *table; table++)
        hb_set_add(hb_subset_input_set(wanted, HB_SUBSET_SETS_DROP_TABLE_TAG),
                   hb_tag_from_string(*table, -1));
    hb_face_t *subset = hb_subset_or_fail(face, wanted);
    hb_subset_input_destroy(wanted);
    return subset;
}
#else
/* Every glyph, but only the tables that draw them. */
static hb_face_t *cut_down(hb_face_t *face, const hb_set_t *)
{
    hb_face_t *copy = hb_face_builder_create();
    for (const char *const *name = WF_NAMES("CFF ", "cmap", "cvt ", "fpgm", "glyf", "head", "hhea",
                                            "hmtx", "loca", "maxp", "prep");
         *name; name++) {
        hb_blob_t *table = hb_face_reference_table(face, hb_tag_from_string(*name, -1));
        if (hb_blob_get_length(table))
            hb_face_builder_add_table(copy, hb_tag_from_string(*name, -1), table);
        hb_blob_destroy(table);
    }
    return copy;
}
#endif

/* Returns the descriptor's entry for it. */
static const char *embed(Pdf *pdf, const Font *font, const hb_set_t *glyphs, bool cubic)
{
    hb_face_t *subset = cut_down(hb_font_get_face(font->font), glyphs);
    if (!subset) {
        wf_fail(pdf->call, "cannot embed the font %s; write SVG or PNG instead", font->path);
        return "";
    }
    hb_blob_t *file = hb_face_reference_blob(subset);
    unsigned size;
    const char *bytes = hb_blob_get_data(file, &size);
    size_t stream =
        pdf_stream(pdf, cubic ? "/Subtype/OpenType" : wf_format(pdf->call, "/Length1 %u", size),
                   deflated(pdf->call, (Bytes){(const uint8_t *)bytes, size}, ZLIB));
    hb_blob_destroy(file);
    hb_face_destroy(subset);
    return wf_format(pdf->call, "/FontFile%d %zu 0 R", cubic ? 3 : 2, stream);
}

/* A subset's name starts with six capitals that tell it from others. */
static const char *name_of(WfCall *call, const Font *font, const GString *glyphs)
{
    char name[64] = "", tag[7] = "";
    hb_ot_name_get_utf8(hb_font_get_face(font->font), HB_OT_NAME_ID_POSTSCRIPT_NAME,
                        HB_LANGUAGE_INVALID, &(unsigned){sizeof name}, name);
    for (unsigned hash = g_string_hash(glyphs), letter = 0; letter < 6; hash /= 26)
        tag[letter++] = (char)('A' + hash % 26);
    return wf_format(call, "%s+%s", tag,
                     g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '-'));
}

static size_t add_font(Pdf *pdf, const Font *font, GTree *used)
{
    WfCall *call = pdf->call;
    Listing listing = {font->font, hb_set_create(), owned_string(call, ""),
                       owned_string(call,
                                    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
                                    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
                                    "1 begincodespacerange <0000> <ffff> endcodespacerange\n")};
    g_tree_foreach(used, list_glyph, &listing);
    g_string_append(listing.meanings,
                    "endcmap CMapName currentdict /CMap defineresource pop end end\n");
    hb_blob_t *outlines =
        hb_face_reference_table(hb_font_get_face(font->font), HB_TAG('C', 'F', 'F', ' '));
    bool cubic = hb_blob_get_length(outlines) > 0;
    hb_blob_destroy(outlines);
    const char *name = name_of(call, font, listing.widths),
               *file = embed(pdf, font, listing.wanted, cubic);
    hb_set_destroy(listing.wanted);
    hb_font_extents_t line;
    hb_font_get_h_extents(font->font, &line);
    size_t descriptor =
        pdf_object(pdf, wf_format(call,
                                  "<</Type/FontDescriptor/FontName/%s/Flags 4/FontBBox[0 0 0 "
                                  "0]/ItalicAngle 0/Ascent %d/Descent %d/CapHeight %d/StemV 0%s>>",
                                  name, line.ascender, line.descender, line.ascender, file));
    size_t glyphs = pdf_object(
        pdf, wf_format(call,
                       "<</Type/Font/Subtype/%s/BaseFont/%s/CIDSystemInfo<</Registry(Adobe)/"
                       "Ordering(Identity)/Supplement 0>>/FontDescriptor %zu 0 R/W[%s]>>",
                       cubic ? "CIDFontType0" : "CIDFontType2/CIDToGIDMap/Identity", name,
                       descriptor, listing.widths->str));
    size_t meanings = pdf_text_stream(pdf, listing.meanings);
    return pdf_object(pdf, wf_format(call,
                                     "<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/"
                                     "DescendantFonts[%zu 0 R]/ToUnicode %zu 0 R>>",
                                     name, glyphs, meanings));
}

void pdf_fonts(Pdf *pdf)
{
    for (size_t f = 0; f < pdf->setter.count; f++)
        if (pdf->used[f])
            g_string_append_printf(pdf->resources, "/F%zu %zu 0 R", f,
                                   add_font(pdf, &pdf->setter.fonts[f], pdf->used[f]));
}
