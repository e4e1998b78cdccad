#include <glib.h>
#include <stdatomic.h>

#include "source.h"

enum { BYTES_AT_ONCE = 1 << 20 };

typedef struct {
    Bytes bytes;
    atomic_bool unusual;
} Scan;

WF_VECTORISED static bool is_ascii(const char *text, size_t size)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < size; i++)
        seen |= (unsigned char)(text[i] | (text[i] - 1));
    return seen < 0x80;
}

static void scan(void *context, WfRange range)
{
    Scan *s = context;
    if (!is_ascii(s->bytes.begin + range.begin, range.end - range.begin))
        s->unusual = true;
}

/* Statistical detectors take a census table with a few accents for Vietnamese or Czech, so text
 * that is not Unicode is what spreadsheets on Windows save, unless the user says otherwise. */
static const char *encoding_of(Bytes bytes)
{
    if (begins_with(bytes, "\xff\xfe") || begins_with(bytes, "\xfe\xff"))
        return "UTF-16";
    return g_utf8_validate_len(bytes.begin, size_of(bytes), NULL) ? NULL : "Windows-1252";
}

bool decode_text(WfCall *call, const void *owner, const char *path, const char *encoding,
                 Bytes *bytes)
{
    Scan found = {*bytes, encoding != NULL};
    wf_parallel(call, size_of(*bytes), BYTES_AT_ONCE, scan, &found);
    const char *from = encoding ? encoding : found.unusual ? encoding_of(*bytes) : NULL;
    if (from) {
        gsize size = 0;
        char *text =
            g_convert(bytes->begin, (gssize)size_of(*bytes), "UTF-8", from, NULL, &size, NULL);
        wf_defer(owner, g_free, text);
        if (text && memchr(text, '\0', size))
            return wf_fail(call,
                           "%s: there are NUL bytes, which text does not have; if it is UTF-16 "
                           "with no byte order mark, set encoding=UTF-16LE",
                           path);
        if (!text)
            return wf_fail(call,
                           "%s: this is not %s text; if it is text, name its encoding, as in "
                           "encoding=ISO-8859-2",
                           path, encoding ? encoding : "UTF-8, UTF-16 or Windows-1252");
        if (!encoding)
            wf_note(call, "%s: read as %s text; 'encoding' names another", path, from);
        *bytes = (Bytes){text, text + size};
    }
    while (begins_with(*bytes, "\xef\xbb\xbf"))
        bytes->begin += 3;
    return true;
}
