/* Files of links between ids: GAL, GWT and lists of pairs. */
#pragma once

#include "source.h"

typedef enum { LINKS_GAL, LINKS_GWT, LINKS_PAIRS } LinkFormat;

typedef struct {
    LinkFormat format;
    const char *from, *to, *weight; /* columns of a list of pairs; each may be NULL */
    const WfKeys *known;            /* ids to number first, or NULL */
    int decimal;                    /* of the weights, or ASK */
} LinkOptions;

/* The links are between positions in ids, as they stand in the file. */
typedef struct {
    const char *id_name;
    WfTexts ids;
    bool *named; /* for each id: whether the file has it */
    size_t count;
    WfLink *links;
} LinkFile;

/* Owned by the call; NULL if it has failed. path is for messages. */
LinkFile *parse_links(WfCall *call, const char *path, Bytes bytes, LinkOptions options);
