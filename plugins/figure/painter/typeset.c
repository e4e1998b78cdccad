/* FriBidi orders the letters and HarfBuzz shapes them. Fontconfig takes longer to start than most
 * figures take to draw, so it is asked only for a letter that no open font has. */
#include "typeset.h"

#include <fontconfig/fontconfig.h>
#include <fribidi.h>
#include <glib.h>
#include <string.h>

static void close_font(void *font)
{
    hb_font_destroy(font);
}

static void forget_letters(void *set)
{
    hb_set_destroy(set);
}

static void open_font(Typesetter *setter, const char *path, unsigned index, bool bold)
{
    hb_blob_t *file = hb_blob_create_from_file(path);
    hb_face_t *face = hb_face_create(file, index);
    if (hb_face_get_glyph_count(face) && setter->count < MOST_FONTS) {
        hb_font_t *font = hb_font_create(face);
        hb_font_set_scale(font, EM, EM);
        wf_defer(setter->call, close_font, font);
        setter->fonts[setter->count++] = (Font){wf_text(setter->call, path), index, bold, font};
    }
    hb_face_destroy(face);
    hb_blob_destroy(file);
}

static void open_font_with(Typesetter *setter, uint32_t letter, bool bold)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)wf_format(
        setter->call, "DejaVu Sans,Verdana,sans\\-serif:%s:outline:color=false:charset=%x",
        bold ? "bold" : "regular", letter));
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *path;
    FcCharSet *letters;
    int index = 0;
    if (found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetCharSet(found, FC_CHARSET, 0, &letters) == FcResultMatch &&
        FcCharSetHasChar(letters, letter)) {
        FcPatternGetInteger(found, FC_INDEX, 0, &index);
        open_font(setter, (const char *)path, (unsigned)index & 0xffff, bold);
    }
    g_clear_pointer(&found, FcPatternDestroy);
    FcPatternDestroy(wanted);
}

static size_t open_font_for(const Typesetter *setter, uint32_t letter, bool bold)
{
    size_t f = 0;
    for (hb_codepoint_t glyph; f < setter->count; f++)
        if (setter->fonts[f].bold == bold &&
            hb_font_get_nominal_glyph(setter->fonts[f].font, letter, &glyph))
            break;
    return f;
}

/* If no font has the letter, the first, which shows a box. */
static size_t font_for(Typesetter *setter, uint32_t letter, bool bold)
{
    if (!setter->sought[bold]) {
        wf_defer(setter->call, forget_letters, setter->sought[bold] = hb_set_create());
        open_font(setter,
                  bold ? DEJAVU_FOLDER "/DejaVuSans-Bold.ttf" : DEJAVU_FOLDER "/DejaVuSans.ttf", 0,
                  bold);
    }
    size_t f = open_font_for(setter, letter, bold);
    if (f == setter->count && !hb_set_has(setter->sought[bold], letter)) {
        bool first = !setter->lacking;
        hb_set_add(setter->sought[bold], letter);
        open_font_with(setter, letter, bold);
        setter->lacking |= f == setter->count;
        if (first && setter->lacking)
            wf_note(setter->call,
                    "drew boxes for letters that no installed font has, such as U+%04X; "
                    "install one that does, or write SVG",
                    letter);
    }
    return f < setter->count ? f : 0;
}

typedef struct {
    int count;
    FriBidiChar *letters;
    size_t *font;
    FriBidiLevel *level;
    FriBidiStrIndex *at_place; /* the letter at each place from the left */
} Line;

static Line read_line(Typesetter *setter, const WfMark *mark)
{
    WfCall *call = setter->call;
    size_t room = strlen(mark->text);
    Line line = {0, WF_NEW(call, FriBidiChar, room), WF_NEW(call, size_t, room),
                 WF_NEW(call, FriBidiLevel, room), WF_NEW(call, FriBidiStrIndex, room)};
    for (const char *at = mark->text; *at; at = g_utf8_next_char(at), line.count++) {
        gunichar c = line.letters[line.count] = g_utf8_get_char(at);
        line.font[line.count] = line.count && g_unichar_iszerowidth(c)
                                    ? line.font[line.count - 1]
                                    : font_for(setter, c, mark->bold);
    }
    if (!fribidi_log2vis(line.letters, line.count, &(FriBidiParType){FRIBIDI_PAR_ON}, NULL, NULL,
                         line.at_place, line.level))
        line.count = 0;
    return line;
}

/* Shapes letters first to end - 1, which share a font and a direction. Returns where it ends. */
static double add_run(Typesetter *setter, const Line *line, int first, int end, double x,
                      Glyphs *glyphs)
{
    hb_buffer_t *run = hb_buffer_create();
    hb_buffer_add_utf32(run, line->letters, line->count, (unsigned)first, end - first);
    bool backwards = FRIBIDI_LEVEL_IS_RTL(line->level[first]);
    hb_buffer_set_direction(run, backwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_language(run, hb_language_from_string("und", -1));
    hb_buffer_guess_segment_properties(run);
    hb_shape(setter->fonts[line->font[first]].font, run, NULL, 0);
    unsigned count;
    const hb_glyph_info_t *info = hb_buffer_get_glyph_infos(run, &count);
    const hb_glyph_position_t *move = hb_buffer_get_glyph_positions(run, NULL);
    glyphs->item = wf_grow(setter->call, glyphs->item, glyphs->count + count, sizeof(Glyph));
    for (unsigned g = 0; g < count; x += move[g++].x_advance) {
        unsigned next = backwards ? g - 1 : g + 1;
        glyphs->item[glyphs->count++] =
            (Glyph){line->font[first],
                    info[g].codepoint,
                    {x + move[g].x_offset, move[g].y_offset},
                    line->letters + info[g].cluster,
                    (next < count ? info[next].cluster : (unsigned)end) - info[g].cluster};
    }
    hb_buffer_destroy(run);
    return x;
}

Glyphs typeset(Typesetter *setter, const WfMark *lettering)
{
    Line line = read_line(setter, lettering);
    Glyphs glyphs = {0};
    double width = 0;
    for (int place = 0, next; place < line.count && setter->count; place = next) {
        int from = line.at_place[place], to = from;
        for (next = place + 1; next < line.count; to = line.at_place[next++]) {
            int letter = line.at_place[next];
            if (abs(letter - to) != 1 || line.font[letter] != line.font[from] ||
                line.level[letter] != line.level[from])
                break;
        }
        width = add_run(setter, &line, MIN(from, to), MAX(from, to) + 1, width, &glyphs);
    }
    for (size_t g = 0; g < glyphs.count; g++) {
        WfPoint *at = &glyphs.item[g].at;
        *at = (WfPoint){(at->x - lettering->anchor * width) * lettering->size.y / EM,
                        at->y * lettering->size.y / EM};
    }
    return glyphs;
}
