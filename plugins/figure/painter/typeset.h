/* From a line of text, in any script, to glyphs in fonts. */
#pragma once

#include <hb.h>
#include <wardflow/plugin.h>

typedef struct {
    const char *path;
    unsigned index; /* within its file */
    bool bold;
    hb_font_t *font; /* in thousandths of its size */
} Font;

enum { EM = 1000, MOST_FONTS = 64 };

typedef struct {
    size_t font;
    uint32_t id;
    WfPoint at;              /* in points from the mark's place, along the line and above it */
    const uint32_t *letters; /* that it stands for */
    size_t letter_count;
} Glyph;

typedef struct {
    size_t count;
    Glyph *item;
} Glyphs;

/* Start from {call}. Fonts are opened as they are needed, and last as long as the call. */
typedef struct {
    WfCall *call;
    size_t count;
    Font fonts[MOST_FONTS];
    hb_set_t *sought[2]; /* the letters that the system was asked for: plain, and bold */
    bool lacking;        /* it lacked one */
} Typesetter;

/* From left to right. */
Glyphs typeset(Typesetter *setter, const WfMark *lettering);
