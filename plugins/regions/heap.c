#include "heap.h"

static void put(Entry **place, Entry *entry)
{
    *place = entry;
    if (entry)
        entry->place = place;
}

/* The one that comes first takes the other as a child. Its own `next` is left for the caller. */
static Entry *meld(Entry *a, Entry *b)
{
    if (!a || !b)
        return a ? a : b;
    Entry *first = precedes(a, b) ? a : b, *second = first == a ? b : a;
    put(&second->next, first->child);
    put(&first->child, second);
    return first;
}

void heap_add(Entry **heap, Entry *entry)
{
    entry->child = entry->next = NULL;
    put(heap, meld(*heap, entry));
}

void heap_remove(Entry *entry)
{
    if (!entry->place)
        return;
    Entry *pairs = NULL, *heir = NULL;
    for (Entry *child = entry->child, *rest; child; child = rest) {
        rest = child->next ? child->next->next : NULL;
        Entry *pair = meld(child, child->next);
        pair->next = pairs;
        pairs = pair;
    }
    for (Entry *rest; pairs; pairs = rest) {
        rest = pairs->next;
        heir = meld(heir, pairs);
    }
    if (heir)
        put(&heir->next, entry->next);
    put(entry->place, heir ? heir : entry->next);
    entry->place = NULL;
}
