#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <wardflow/keys.h>
#include <wardflow/maths.h>

enum { IDS_NAMED = 10, FEW_IDS = 48, PIECE = 6, MOST_PIECES = 10, EXACT_DIGITS = 15 };

static WfKeys *keys_alloc(WfCall *call, const char *name, size_t count)
{
    WfKeys *keys = WF_NEW(call, WfKeys, 1);
    uint32_t *order = WF_NEW(keys, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    *keys = (WfKeys){count, wf_text(keys, name), WF_NEW(keys, const char *, count), order};
    return keys;
}

const WfKeys *wf_keys_new(WfCall *call, const char *name, size_t count, const char *const *ids)
{
    WfKeys *keys = keys_alloc(call, name, count);
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(ids[i]) + 1;
    char *text = WF_NEW(keys, char, bytes);
    for (size_t i = 0; i < count; i++) {
        ((const char **)keys->id)[i] = text;
        text = stpcpy(text, ids[i]) + 1;
    }
    return keys;
}

const WfKeys *wf_keys_numbered(WfCall *call, const char *name, size_t count)
{
    WfKeys *keys = keys_alloc(call, name, count);
    char last[WF_NUMBER_WIDTH];
    char *text =
        WF_NEW(keys, char, count *(wf_number_write(last, (double)count) + 1) + sizeof last);
    for (size_t i = 0; i < count; i++) {
        ((const char **)keys->id)[i] = text;
        text += wf_number_write(text, (double)i + 1) + 1;
    }
    return keys;
}

static bool is_whole_number(const char *id)
{
    while (*id >= '0' && *id <= '9')
        id++;
    return *id == '\0';
}

int wf_id_compare(const char *a, const char *b)
{
    bool a_whole = is_whole_number(a), b_whole = is_whole_number(b);
    if (a_whole != b_whole)
        return a_whole ? -1 : 1;
    if (a_whole) {
        const char *a_value = a + strspn(a, "0"), *b_value = b + strspn(b, "0");
        size_t a_length = strlen(a_value), b_length = strlen(b_value);
        int by_value = a_length == b_length  ? strcmp(a_value, b_value)
                       : a_length < b_length ? -1
                                             : 1;
        if (by_value)
            return by_value;
    }
    return strcmp(a, b);
}

static int compare_places(const void *a, const void *b)
{
    const char *const *first = *(const char *const *const *)a;
    const char *const *second = *(const char *const *const *)b;
    int by_id = wf_id_compare(*first, *second);
    return by_id ? by_id : (first > second) - (first < second);
}

/* A number that sorts as the id does, though it may tie: below 0 for a whole number, and otherwise
 * one piece of its bytes. */
static double rough_key(const char *id, size_t piece)
{
    if (piece == 0 && is_whole_number(id))
        return strlen(id + strspn(id, "0")) > EXACT_DIGITS ? -1
                                                           : (double)strtoll(id, NULL, 10) - 2e15;
    int64_t key = 0;
    id += piece * PIECE;
    for (size_t i = 0; i < PIECE; i++, id += *id != '\0')
        key = key << 8 | (unsigned char)*id;
    return (double)key;
}

/* The ids agree before this piece. */
static void sort_places(const char *const **place, size_t count, size_t piece, const void *owner)
{
    if (count <= FEW_IDS || piece == MOST_PIECES) {
        qsort(place, count, sizeof *place, compare_places);
        return;
    }
    double *key = WF_NEW(owner, double, count);
    const char *const **before = WF_NEW(key, const char *const *, count);
    for (size_t i = 0; i < count; i++)
        key[i] = rough_key(*(before[i] = place[i]), piece);
    const uint32_t *order = wf_order(key, key, count);
    for (size_t run = 0, end = 0; run < count; run = end) {
        double tied = key[order[run]];
        for (end = run; end < count && key[order[end]] == tied; end++)
            place[end] = before[order[end]];
        bool goes_on = tied > 0 && (int64_t)tied % 256 != 0;
        if (end - run > 1)
            sort_places(place + run, end - run, goes_on ? piece + 1 : MOST_PIECES, owner);
    }
    wf_release(owner, key);
}

static bool ascending(const char *const *ids, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (wf_id_compare(ids[i - 1], ids[i]) >= 0)
            return false;
    return true;
}

const WfKeys *wf_keys_sorted(WfCall *call, const char *name, size_t count, const char *const *ids,
                             size_t repeated[2])
{
    if (ascending(ids, count))
        return wf_keys_new(call, name, count, ids);
    const char *const **place = WF_NEW(call, const char *const *, count);
    const char **sorted = WF_NEW(place, const char *, count);
    for (size_t p = 0; p < count; p++)
        place[p] = ids + p;
    sort_places(place, count, 0, call);
    for (size_t row = 0; row < count; row++) {
        sorted[row] = *place[row];
        if (row == 0 || strcmp(sorted[row - 1], sorted[row]) != 0)
            continue;
        if (repeated) {
            repeated[0] = (size_t)(place[row - 1] - ids);
            repeated[1] = (size_t)(place[row] - ids);
        } else {
            wf_fail(call, "the id '%s' is repeated", sorted[row]);
        }
        return NULL;
    }
    const WfKeys *keys = wf_keys_new(call, name, count, sorted);
    for (size_t row = 0; row < count; row++)
        ((uint32_t *)keys->order)[place[row] - ids] = (uint32_t)row;
    wf_release(call, place);
    return keys;
}

const WfKeys *wf_keys_subset(WfCall *call, const WfKeys *keys, size_t count, const uint32_t *rows)
{
    if (count == keys->count)
        return keys;
    WfKeys *subset = keys_alloc(call, keys->name, count);
    wf_keep(subset, keys);
    uint32_t *new_row_after = WF_NEW(call, uint32_t, keys->count);
    for (size_t i = 0; i < count; i++) {
        ((const char **)subset->id)[i] = keys->id[rows[i]];
        new_row_after[rows[i]] = (uint32_t)i + 1;
    }
    uint32_t *order = (uint32_t *)subset->order;
    for (size_t p = 0; p < keys->count; p++)
        if (new_row_after[keys->order[p]])
            *order++ = new_row_after[keys->order[p]] - 1;
    wf_release(call, new_row_after);
    return subset;
}

const uint32_t *wf_keys_match(WfCall *call, const WfKeys *wanted, const WfKeys *in)
{
    uint32_t *match = WF_NEW(call, uint32_t, wanted->count);
    /* Both are usually in id order, so one walk finds them all. */
    size_t same = 0;
    for (size_t row = 0; row < in->count && same < wanted->count; row++)
        if (wanted->id[same] == in->id[row] || strcmp(wanted->id[same], in->id[row]) == 0)
            match[same++] = (uint32_t)row;
    if (same == wanted->count)
        return match;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < in->count; row++)
        g_hash_table_insert(places, (void *)in->id[row], (void *)(in->id + row));
    for (size_t row = same; row < wanted->count; row++) {
        const char *const *place = g_hash_table_lookup(places, wanted->id[row]);
        match[row] = place ? (uint32_t)(place - in->id) : WF_NO_ROW;
    }
    return match;
}

WfTexts wf_keys_unmatched(WfCall *call, const WfKeys *wanted, const uint32_t *match)
{
    WfTexts ids = {0};
    for (size_t row = 0; row < wanted->count; row++)
        if (match[row] == WF_NO_ROW)
            wf_texts_add(call, &ids, wanted->id[row]);
    return ids;
}

const uint32_t *wf_keys_require(WfCall *call, const WfKeys *wanted, const WfKeys *in,
                                const char *where)
{
    const uint32_t *match = wf_keys_match(call, wanted, in);
    WfTexts missing = wf_keys_unmatched(call, wanted, match);
    if (missing.count == 0)
        return match;
    wf_fail(call, "no match in %s for %s: %s", where, wf_counted(call, missing.count, "id"),
            wf_list(call, missing, IDS_NAMED));
    return NULL;
}
