/* Numbers ids in the order that they are met. A list of links looks millions of them up, so a
 * look-up is in two halves: the places of many can then come from memory side by side. */
#pragma once

#include "cell.h"

typedef struct {
    uint32_t hash, after; /* the id's number + 1, or 0 in an empty slot */
} Slot;

typedef struct {
    WfCall *call;
    WfTexts ids;
    size_t slots; /* a power of two */
    Slot *slot;
} Numbering;

typedef struct {
    Cell text;
    uint32_t hash;
} Sought;

/* Starts with these ids, which must be distinct. */
Numbering numbering_new(WfCall *call, size_t count, const char *const *ids);

/* The text is taken as it stands. Looking up may be done on many threads, while none adds. */
Sought numbering_seek(const Numbering *numbering, Cell text);

/* WF_NO_ROW if the id has not been met. */
uint32_t numbering_find(const Numbering *numbering, const Sought *id);

/* The id's number, which is new if the id is. The id is borrowed. */
uint32_t numbering_add(Numbering *numbering, const char *id);
