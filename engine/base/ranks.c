/* Order statistics. */
#include <float.h>
#include <math.h>
#include <string.h>
#include <wardflow/maths.h>

enum { PASSES = 3, WIDEST_DIGIT = 11, FEW = 24 };

/* The leading bits of a number, and its position. */
typedef struct {
    uint32_t key, at;
} Item;

/* Bits that sort as the number does. */
static inline uint64_t sortable(double x)
{
    uint64_t bits = 0;
    x += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &x, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static void insertion_sort(const double *x, uint32_t *order, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t moved = order[i];
        size_t to = i;
        for (; to > 0 && sortable(x[order[to - 1]]) > sortable(x[moved]); to--)
            order[to] = order[to - 1];
        order[to] = moved;
    }
}

/* Sorts by key, passing over digits on which all agree. Returns whichever array holds the result.
 */
static Item *radix_sort(Item *items, Item *spare, size_t count, int width)
{
    uint32_t next[PASSES][1 << WIDEST_DIGIT], mask = (1U << width) - 1;
    for (int pass = 0; pass < PASSES; pass++)
        memset(next[pass], 0, sizeof **next << width);
    for (size_t i = 0; i < count; i++)
        for (int pass = 0; pass < PASSES; pass++)
            next[pass][items[i].key >> pass * width & mask]++;
    for (int pass = 0; pass < PASSES; pass++) {
        uint32_t *place = next[pass], before = 0;
        if (place[items->key >> pass * width & mask] == count)
            continue;
        for (uint32_t digit = 0; digit <= mask; digit++) {
            before += place[digit];
            place[digit] = before - place[digit];
        }
        Item *sorted = spare;
        for (size_t i = 0; i < count; i++) {
            Item item = items[i];
            sorted[place[item.key >> pass * width & mask]++] = item;
        }
        spare = items;
        items = sorted;
    }
    return items;
}

/* Sorts by the leading bits in which the numbers differ, then each run that those leave tied. */
static void sort_positions(const double *x, uint32_t *order, size_t count, Item *items, Item *spare)
{
    if (count <= FEW) {
        insertion_sort(x, order, count);
        return;
    }
    uint64_t first = sortable(x[*order]), varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= sortable(x[order[i]]) ^ first;
    if (!varying)
        return;
    int width = (int)wf_min(WIDEST_DIGIT, 64 - (size_t)__builtin_clzll(count));
    int lowest = __builtin_ctzll(varying);
    int shift = 64 - __builtin_clzll(varying) - (int)wf_min(PASSES * (size_t)width, 32);
    shift = shift > lowest ? shift : lowest;
    for (size_t i = 0; i < count; i++)
        items[i] = (Item){(uint32_t)(sortable(x[order[i]]) >> shift), order[i]};
    const Item *sorted = radix_sort(items, spare, count, width);
    for (size_t i = 0; i < count; i++)
        order[i] = sorted[i].at;
    for (size_t run = 0, end = 0; shift > lowest && run < count; run = end) {
        for (end = run + 1; end < count && sorted[end].key == sorted[run].key;)
            end++;
        if (end - run > 1)
            sort_positions(x, order + run, end - run, items + run, spare + run);
    }
}

uint32_t *wf_order(const void *owner, const double *x, size_t count)
{
    uint32_t *order = WF_NEW(owner, uint32_t, count);
    Item *items = WF_NEW(owner, Item, 2 * count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    sort_positions(x, order, count, items, items + count);
    wf_release(owner, items);
    return order;
}

double *wf_sorted(const void *owner, const double *x, size_t count)
{
    double *sorted = WF_NEW(owner, double, count);
    const uint32_t *order = wf_order(sorted, x, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = x[order[i]];
    wf_release(sorted, order);
    return sorted;
}

double *wf_ranks(const void *owner, const double *x, size_t count)
{
    double *ranks = WF_NEW(owner, double, count);
    const uint32_t *order = wf_order(ranks, x, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && x[order[end]] == x[order[first]];)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[order[i]] = (double)(first + 1 + end) / 2;
    }
    wf_release(ranks, order);
    return ranks;
}

/* The k-th smallest, counting from 1, with the ends repeated beyond. */
static double smallest(const double *sorted, size_t count, double k)
{
    return sorted[(size_t)fmin(fmax(k, 1), (double)count) - 1];
}

double wf_quantile(const double *sorted, size_t count, double p, int type)
{
    const double offset[] = {0, 0, -0.5, 0, 0.5, p, 1 - p, (p + 1) / 3, p / 4 + 0.375};
    double position = (double)count * p + offset[type - 1];
    /* 0.1 x 30 means 3, though it is not quite that in binary. */
    if (fabs(position - round(position)) <= 4 * DBL_EPSILON * position)
        position = round(position);
    double k = floor(position), share = position - k;
    if (type <= 3)
        share = share > 0 ? 1 : type == 2 ? 0.5 : type == 3 && fmod(k, 2) != 0;
    double below = smallest(sorted, count, k), above = smallest(sorted, count, k + 1);
    return share == 1 ? above : below + share * (above - below);
}
