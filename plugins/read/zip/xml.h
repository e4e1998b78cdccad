/* The XML in an archive, an element at a time. Names are without their prefixes. */
#pragma once

#include "archive.h"

typedef const char *const *Attributes;

/* The first member of a reader, which `start` and `end` are given. They may fail the call. */
typedef struct {
    Archive *archive;
    void (*start)(void *reader, const char *name, Attributes attributes);
    void (*end)(void *reader, const char *name); /* may be NULL */
    const char *const *ignored;                  /* elements to pass over whole; may be NULL */
    bool listening;                              /* whether characters are added to the text */
    char *text;
    size_t length;
} Xml;

bool read_xml(Xml *xml, const char *member);

void add_characters(Xml *xml, const char *text, size_t length);

/* Empty if there is none. */
const char *attribute(Attributes attributes, const char *name);

/* A whole number, held down to what any sheet could need. */
size_t count_of(const char *text, size_t otherwise);

/* Names are short, and most differ at once. */
static inline bool is(const char *name, const char *wanted)
{
    for (; *name && *name == *wanted; name++)
        wanted++;
    return *name == *wanted;
}
