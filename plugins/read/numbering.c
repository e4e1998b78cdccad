#include "numbering.h"

enum { FEWEST_SLOTS = 1024, FETCHED = 32 };

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The last eight bytes may overlap those before them. */
static uint32_t hash_of(Cell text)
{
    uint64_t hash = 0, word = 0;
    for (const char *at = text.begin; text.end - at > 8; at += 8) {
        memcpy(&word, at, sizeof word);
        hash = mixed(hash, word);
    }
    if (cell_length(text) >= sizeof word)
        memcpy(&word, text.end - sizeof word, sizeof word);
    else
        for (const char *at = text.begin; at < text.end; at++)
            word = word << 8 | (unsigned char)*at;
    return (uint32_t)mixed(mixed(hash, word), cell_length(text));
}

Sought numbering_seek(const Numbering *numbering, Cell text)
{
    uint32_t hash = hash_of(text);
    __builtin_prefetch(&numbering->slot[hash & (numbering->slots - 1)]);
    return (Sought){text, hash};
}

uint32_t numbering_find(const Numbering *numbering, const Sought *id)
{
    size_t length = cell_length(id->text);
    for (size_t s = id->hash;; s++) {
        Slot slot = numbering->slot[s & (numbering->slots - 1)];
        if (slot.after == 0)
            return WF_NO_ROW;
        if (slot.hash != id->hash)
            continue;
        const char *known = numbering->ids.item[slot.after - 1];
        if (strncmp(known, id->text.begin, length) == 0 && !known[length])
            return slot.after - 1;
    }
}

static void place(const Numbering *numbering, Slot slot)
{
    size_t s = slot.hash;
    while (numbering->slot[s & (numbering->slots - 1)].after)
        s++;
    numbering->slot[s & (numbering->slots - 1)] = slot;
}

/* At most half of the slots are ever taken. */
static void make_room(Numbering *numbering, size_t ids)
{
    Numbering before = *numbering;
    while (numbering->slots < 2 * ids)
        numbering->slots *= 2;
    if (before.slot && numbering->slots == before.slots)
        return;
    numbering->slot = WF_NEW(numbering->call, Slot, numbering->slots);
    for (size_t s = 0; before.slot && s < before.slots; s++)
        if (before.slot[s].after)
            place(numbering, before.slot[s]);
    wf_release(numbering->call, before.slot);
}

Numbering numbering_new(WfCall *call, size_t count, const char *const *ids)
{
    Numbering numbering = {call, {count, WF_NEW(call, const char *, count)}, FEWEST_SLOTS};
    make_room(&numbering, count);
    for (size_t first = 0; first < count; first += FETCHED) {
        uint32_t hash[FETCHED];
        size_t end = wf_min(first + FETCHED, count);
        for (size_t i = first; i < end; i++)
            hash[i - first] =
                numbering_seek(&numbering, whole_text(numbering.ids.item[i] = ids[i])).hash;
        for (size_t i = first; i < end; i++)
            place(&numbering, (Slot){hash[i - first], (uint32_t)i + 1});
    }
    return numbering;
}

uint32_t numbering_add(Numbering *numbering, const char *id)
{
    Sought sought = numbering_seek(numbering, whole_text(id));
    uint32_t number = numbering_find(numbering, &sought);
    if (number != WF_NO_ROW)
        return number;
    wf_texts_add(numbering->call, &numbering->ids, id);
    make_room(numbering, numbering->ids.count);
    place(numbering, (Slot){sought.hash, (uint32_t)numbering->ids.count});
    return (uint32_t)numbering->ids.count - 1;
}
