/* Each lane holds a cell's first eight bytes, with the first in its lowest. Vectors go by pointer,
 * since instruction sets differ in how they are passed. */
#include "short_numbers.h"

#include <glib.h>

enum { LANES = 4, MOST = 64, CACHE_LINE = 64 };

typedef uint8_t Octets __attribute__((vector_size(32)));
typedef uint16_t Pairs __attribute__((vector_size(32)));
typedef uint32_t Fours __attribute__((vector_size(32)));
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(8), may_alias));

/* The bytes of each lane that come before the first that is marked; all, if none is. */
#define BEFORE(marked) (((marked) - 1) & ~(marked))

/* The numbers that eight digits make. */
static inline void add_up(const Lanes *digits, WfQuad *numbers)
{
    const uint64_t weights = 10000 + (UINT64_C(1) << 32);
    Pairs pairs = (Pairs)*digits * (1 + (10 << 8)) >> 8;
    Fours fours = (Fours)pairs * (1 + (100 << 16)) >> 16;
    Lanes halves = (Lanes)(fours * (Fours)((Lanes){0} + weights));
    Lanes sums = (halves + (halves << 32)) >> 32;
    *numbers = (WfQuad)(sums | 0x4330000000000000U) - 0x1p52;
}

/* Each number is its digits, padded on the right to eight, over the place of the units among them.
 */
typedef struct {
    Lanes digits, unit, sign;
} Fractions;

/* `taken` is 0 for any other kind of cell. */
static inline void parse(const Lanes *cells, uint8_t separator, uint8_t mark, Fractions *found,
                         Lanes *taken)
{
    Lanes negative = (Lanes)((*cells & 0xff) == '-'), bytes = *cells >> (negative & 8);
    Lanes ends = (Lanes)((Octets)bytes == separator), inside = BEFORE(ends);
    Lanes marks = ends | (Lanes)((Octets)bytes == mark), whole = BEFORE(marks);
    Lanes digits = (Lanes)((Octets)bytes ^ '0') & inside;
    digits = (digits & whole) | (digits >> 8 & ~whole);
    *found = (Fractions){digits, (whole + 1) >> 8, negative << 63};
    Lanes length = inside & 0x0101010101010101U;
    length += length >> 32;
    length += length >> 16;
    length += length >> 8;
    Lanes all_digits = (Lanes)((Lanes)((Octets)digits <= 9) == UINT64_MAX);
    Lanes unbounded = (Lanes)(ends == 0) | (Lanes)(whole == 0);
    *taken = ((length & 0xff) + 1 - negative) & all_digits & ~unbounded;
}

static inline uint64_t first_bytes(const char *at)
{
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    __builtin_prefetch(at + CACHE_LINE);
    return GUINT64_FROM_LE(bytes);
}

WF_VECTORISED static uint64_t take_all(const Records *records, char mark, const char **at,
                                       size_t count, double *numbers)
{
    uint8_t separator = (uint8_t)records->separator, point = mark ? (uint8_t)mark : separator;
    uintptr_t last = (uintptr_t)records->bytes.end - sizeof(uint64_t);
    Lanes done = {0}, bit = {1, 2, 4, 8};
    Fractions found[MOST / LANES];
    size_t groups = 0;
    for (; groups < count / LANES; groups++, bit <<= LANES, at += LANES) {
        if ((uintptr_t)at[0] > last || (uintptr_t)at[1] > last || (uintptr_t)at[2] > last ||
            (uintptr_t)at[3] > last)
            break;
        Lanes taken, cells = {first_bytes(at[0]), first_bytes(at[1]), first_bytes(at[2]),
                              first_bytes(at[3])};
        parse(&cells, separator, point, &found[groups], &taken);
        *(Lanes *)at += taken;
        done |= bit & ~(Lanes)(taken == 0);
    }
    /* Both sides of the division are exact, so it rounds correctly. */
    for (size_t g = 0; g < groups; g++) {
        WfQuad dividend, divisor;
        add_up(&found[g].digits, &dividend);
        add_up(&found[g].unit, &divisor);
        ((Lanes *)numbers)[g] = (Lanes)(dividend / divisor) | found[g].sign;
    }
    return done[0] | done[1] | done[2] | done[3];
}

uint64_t take_short_numbers(const Records *records, char mark, const char **at, size_t count,
                            double *numbers)
{
    static_assert(sizeof *at == sizeof(uint64_t), "cursors are moved as lanes");
    return take_all(records, mark, at, count, numbers);
}
