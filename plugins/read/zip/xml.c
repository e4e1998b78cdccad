#include "xml.h"

#include <expat.h>

enum { LEAST_PIECE = 1 << 18, MOST_PIECES = 64, LARGEST_COUNT = 1 << 30 };

typedef struct {
    Xml *xml;
    XML_Parser parser;
    size_t ignoring; /* how deep within an ignored element */
} Walk;

static const char *without_prefix(const char *name)
{
    for (const char *c = name; *c; c++)
        if (*c == ':')
            return c + 1;
    return name;
}

const char *attribute(Attributes attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (is(without_prefix(*attributes), name))
            return attributes[1];
    return "";
}

size_t count_of(const char *text, size_t otherwise)
{
    size_t count = 0;
    const char *c = text;
    for (; *c >= '0' && *c <= '9'; c++)
        count = wf_min(10 * count + (size_t)(*c - '0'), LARGEST_COUNT);
    return c > text ? count : otherwise;
}

void add_characters(Xml *xml, const char *text, size_t length)
{
    xml->text = wf_grow(xml->archive, xml->text, xml->length + length + 1, 1);
    memcpy(xml->text + xml->length, text, length);
    xml->text[xml->length += length] = '\0';
}

static void on_start(void *context, const char *name, const char **attributes)
{
    Walk *walk = context;
    name = without_prefix(name);
    bool ignored = walk->ignoring > 0;
    for (const char *const *other = walk->xml->ignored; other && *other; other++)
        ignored |= is(name, *other);
    if (ignored)
        walk->ignoring++;
    else
        walk->xml->start(walk->xml, name, attributes);
}

static void on_end(void *context, const char *name)
{
    Walk *walk = context;
    if (walk->ignoring)
        walk->ignoring--;
    else if (walk->xml->end)
        walk->xml->end(walk->xml, without_prefix(name));
}

static void on_characters(void *context, const char *text, int length)
{
    const Walk *walk = context;
    if (walk->xml->listening && !walk->ignoring)
        add_characters(walk->xml, text, (size_t)length);
}

/* No workbook declares entities, with which a small file could stand for a vast one. */
static void on_entities(void *context)
{
    XML_StopParser(((Walk *)context)->parser, false);
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

bool read_xml(Xml *xml, const char *member)
{
    Archive *archive = xml->archive;
    Bytes bytes;
    if (!unzip_member(archive, member, &bytes))
        return false;
    Walk walk = {xml, XML_ParserCreate(NULL)};
    wf_defer(bytes.begin, free_parser, walk.parser);
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, on_start, on_end);
    XML_SetCharacterDataHandler(walk.parser, on_characters);
    XML_SetEndDoctypeDeclHandler(walk.parser, on_entities);
    xml->length = 0;
    add_characters(xml, "", 0);
    /* Expat copies each piece, and starts a token again if a piece ends within it. */
    size_t piece = wf_max(LEAST_PIECE, size_of(bytes) / MOST_PIECES);
    bool sound = true, last = false;
    for (Bytes rest = bytes; sound && !last && !wf_failed(archive->call);
         rest.begin += last ? 0 : piece) {
        last = size_of(rest) <= piece;
        sound = XML_Parse(walk.parser, rest.begin, (int)wf_min(piece, size_of(rest)), last);
    }
    if (!sound)
        wf_fail(archive->call, "%s is damaged: %s is not the XML of a workbook (%s)", archive->path,
                member, XML_ErrorString(XML_GetErrorCode(walk.parser)));
    wf_release(archive->owner, bytes.begin);
    return !wf_failed(archive->call);
}
