/* Pairing heaps (Fredman and others 1986) that give the lowest key first, and on a tie the lowest
 * rank. A heap is a pointer to its first entry, or NULL. It needs no memory beyond its entries. */
#pragma once

#include <stddef.h>

typedef struct Entry {
    double key;
    size_t rank;
    struct Entry *child, *next;
    struct Entry **place; /* the pointer that leads to it; NULL while it is in no heap */
} Entry;

static inline bool precedes(const Entry *a, const Entry *b)
{
    return a->key < b->key || (a->key == b->key && a->rank < b->rank);
}

void heap_add(Entry **heap, Entry *entry);

/* From whichever heap holds it, if any. */
void heap_remove(Entry *entry);
