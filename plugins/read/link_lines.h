/* Turning lines of text into links, whatever the format. */
#pragma once

#include <glib.h>

#include "links.h"
#include "records.h"

typedef struct {
    WfCall *call;
    const char *path;
    Records records;
    size_t done; /* records read */
    char *text;  /* room for the fields still to come */
    size_t fields, field_room;
    const char **field;
    GHashTable *numbers; /* from id to position + 1 */
    size_t link_room, id_room;
    int decimal;
    LinkFile *file;
} LinkReader;

/* Cuts the next line that holds anything into fields. */
bool next_line(LinkReader *r);

/* Fails the call, naming the latest line. */
bool refuse_line(const LinkReader *r, const char *problem);

/* The id's position, which is new if the id is. */
uint32_t number_of(LinkReader *r, const char *id, bool named);

/* weight may be NULL, for 1. */
bool add_link(LinkReader *r, const char *from, const char *to, const char *weight);

typedef struct {
    const LinkReader *reader;
    ptrdiff_t from, to, weight;
    size_t fields; /* that a line must have, or 0 for any number */
} LinkColumns;

/* One link a line, to the end of the file. */
bool read_lines(LinkReader *r, LinkColumns c);
