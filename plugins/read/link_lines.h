/* Turning lines of text into links, whatever the format. */
#pragma once

#include "links.h"
#include "numbering.h"
#include "records.h"

typedef struct {
    WfCall *call;
    const char *path;
    Records records;
    size_t done; /* records read */
    char *text;  /* room for the fields still to come */
    size_t fields, field_room;
    const char **field;
    Numbering numbering;
    size_t link_room, id_room;
    int decimal;
    LinkFile *file;
} LinkReader;

/* Cuts the next line that holds anything into fields. */
bool next_line(LinkReader *r);

/* Fails the call, naming the latest line. */
bool refuse_line(const LinkReader *r, const char *problem);

/* The position of an id that the file has, which is new if the id is. */
uint32_t number_of(LinkReader *r, const char *id);

/* weight may be NULL, for 1. */
bool add_link(LinkReader *r, const char *from, const char *to, const char *weight);

typedef struct {
    const LinkReader *reader;
    ptrdiff_t from, to, weight;
    size_t fewest, most; /* fields on a line */
} LinkColumns;

/* One link a line, to the end of the file. */
bool read_lines(LinkReader *r, LinkColumns c);
