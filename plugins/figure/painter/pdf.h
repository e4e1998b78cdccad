/* A PDF file while it is written (ISO 32000-1). */
#pragma once

#include "painter.h"
#include "typeset.h"

typedef struct {
    WfCall *call;
    GString *file, *page, *resources;
    size_t objects, *offsets;
    Typesetter setter;
    GTree *used[MOST_FONTS]; /* for each font, its Glyphs in order of id */
} Pdf;

/* These return the object's number. A stream's dictionary is given without its brackets. */
size_t pdf_object(Pdf *pdf, const char *body);
size_t pdf_stream(Pdf *pdf, const char *keys, Bytes deflated);
size_t pdf_text_stream(Pdf *pdf, const GString *text);

/* Adds the mark to the page; and, at the end, the fonts that all such marks used to the resources.
 */
void pdf_lettering(Pdf *pdf, const WfMark *mark);
void pdf_fonts(Pdf *pdf);
