/* Text is measured from a table, not from a font: opening one takes longer than a city's whole
 * report, and a figure's layout is then the same on every machine. */
#include <glib.h>
#include <string.h>

#include "chart.h"

enum { MOST_CHARACTERS = 300, OTHER_LETTER = 70, OTHER_CAPITAL = 80, FULL_WIDTH = 100 };
static constexpr double BOLDER = 1.14;
static constexpr double BASELINE = 0.346; /* below the middle of a line */

/* In hundredths of the size: DejaVu Sans, from space to tilde. */
static const uint8_t ADVANCES[] = {
    32, 40, 46, 84, 64, 95, 78, 27, 39,  39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79,
    60, 79, 69, 63, 61, 73, 68, 99, 69,  61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63,
    63, 28, 28, 58, 28, 97, 63, 61, 63,  63, 41, 52, 39, 63, 59, 82, 59, 59, 52, 64, 34, 64, 84};

static int advance(gunichar c)
{
    if (c >= ' ' && c <= '~')
        return ADVANCES[c - ' '];
    if (g_unichar_iszerowidth(c))
        return 0;
    gunichar base, accent;
    if (g_unichar_decompose(c, &base, &accent))
        return advance(base);
    if (g_unichar_iswide(c) || !g_unichar_isalnum(c))
        return FULL_WIDTH;
    return g_unichar_isupper(c) ? OTHER_CAPITAL : OTHER_LETTER;
}

typedef struct {
    size_t count;
    int width;
    gunichar letter[MOST_CHARACTERS];
} Letters;

/* What cannot be printed, which XML would refuse, becomes a space. */
static void read_letters(const char *text, Letters *letters)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    letters->count = letters->width = 0;
    for (const char *at = valid; *at && letters->count < MOST_CHARACTERS;
         at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        c = g_unichar_iscntrl(c) || (c & 0xfffe) == 0xfffe ? ' ' : c;
        letters->width += advance(letters->letter[letters->count++] = c);
    }
}

/* How many of the letters from one end to keep, so as not to break a word if few are lost. */
static size_t whole_words(const gunichar *end, size_t count, ptrdiff_t direction)
{
    for (size_t kept = count; 3 * kept > 2 * count; kept--)
        if (end[direction * (ptrdiff_t)kept] == ' ')
            return kept;
    return count;
}

/* Puts an ellipsis for as much of the middle as it takes to fit. */
static void shorten(Letters *letters, double room)
{
    size_t head = 0, tail = 0, last = letters->count - 1;
    int head_width = 0, tail_width = 0;
    while (head + tail < last) {
        bool from_head = head_width <= tail_width;
        int next = advance(letters->letter[from_head ? head : last - tail]);
        if (head_width + FULL_WIDTH + tail_width + next > room)
            break;
        *(from_head ? &head_width : &tail_width) += next;
        ++*(from_head ? &head : &tail);
    }
    head = whole_words(letters->letter, head, 1);
    tail = whole_words(letters->letter + last, tail, -1);
    letters->letter[head] = U'…';
    memmove(letters->letter + head + 1, letters->letter + letters->count - tail,
            tail * sizeof(gunichar));
    letters->count = head + 1 + tail;
}

void draw_text(const Canvas *canvas, double x, double y, const char *text, Pen pen)
{
    if (!text || !*text)
        return;
    Letters letters;
    read_letters(text, &letters);
    double size = pen.size ? pen.size : TEXT_SIZE, drop = BASELINE * size;
    double room = 100 * pen.most_width / size / (pen.bold ? BOLDER : 1) + 0.5;
    if (pen.most_width > 0 && letters.width > room)
        shorten(&letters, room);
    g_autofree char *shown = g_ucs4_to_utf8(letters.letter, (long)letters.count, NULL, NULL, NULL);
    add_mark(canvas, (WfMark){WF_LETTERING, pen.colour ? pen.colour : INK,
                              .at = pen.upwards ? (WfPoint){x + drop, y} : (WfPoint){x, y + drop},
                              .size.y = size, .bold = pen.bold, .upwards = pen.upwards,
                              .anchor = pen.align / 2.0, .text = wf_text(canvas->call, shown)});
}

double text_width(const char *text)
{
    Letters letters;
    read_letters(text ? text : "", &letters);
    return letters.width * TEXT_SIZE / 100;
}
