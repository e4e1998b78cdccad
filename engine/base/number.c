/* Numbers to and from text. A national table has 60 million cells, so the common cases have exact
 * short paths in integers; the rest go to GLib. */
#include <glib.h>
#include <math.h>
#include <string.h>
#include <wardflow/maths.h>
#include <wardflow/text.h>

enum { EXACT_TENS = 22, EXACT_FIVES = 27, EXACT_DIGITS = 15, MOST_DIGITS = 19 };

/* Common logarithms, in fixed point. */
enum { LOG_BITS = 20, LOG_2 = 315653, LOG_4_THIRDS = 131008 };

static const double TEN_TO[EXACT_TENS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* clang-format off */
static const uint64_t FIVE_TO[EXACT_FIVES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125,
    95367431640625, 476837158203125, 2384185791015625, 11920928955078125, 59604644775390625,
    298023223876953125, 1490116119384765625, 7450580596923828125};
/* clang-format on */

static constexpr uint64_t ZEROS = 0x3030303030303030U;
static constexpr uint64_t EIGHT_DIGITS = 100000000;

typedef union {
    double number;
    uint64_t bits;
} Double;

static inline const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t sum = *value;
    for (; at < end && (unsigned)(*at - '0') < 10; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* Fractions are often long and uneven, so they are taken up to eight digits at a time. */
static inline const char *scan_fraction(const char *at, const char *end, uint64_t *value)
{
    for (uint64_t eight = 0; end - at >= 8; at += 8) {
        memcpy(&eight, at, sizeof eight);
        eight = GUINT64_FROM_LE(eight) ^ ZEROS;
        uint64_t others = ((eight + 0x7676767676767676U) | eight) & 0x8080808080808080U;
        int length = others ? __builtin_ctzll(others) / 8 : 8, unused = 4 * (8 - length);
        eight = eight << unused << unused;
        eight = (eight * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
        eight = (eight * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
        *value =
            *value * (FIVE_TO[length] << length) + (eight * (1 + (UINT64_C(10000) << 32)) >> 32);
        if (others)
            return at + length;
    }
    return scan_digits(at, end, value);
}

static const char *scan_exponent(const char *at, const char *end, int64_t *exponent)
{
    if (end - at < 2 || (*at != 'e' && *at != 'E'))
        return at;
    const char *first = at + 1 + (at[1] == '-' || at[1] == '+');
    uint64_t value = 0;
    const char *stop = scan_digits(first, end, &value);
    if (stop == first)
        return at;
    int64_t size = stop - first > 9 ? INT32_MAX : (int64_t)value;
    *exponent += at[1] == '-' ? -size : size;
    return stop;
}

/* mantissa / 10^tens. The quotient has bits to spare, and its last says whether anything remains,
 * so it is rounded only once. */
static double divide_exactly(uint64_t mantissa, int tens)
{
    int above = __builtin_clzll(mantissa), below = __builtin_clzll(FIVE_TO[tens]);
    __uint128_t dividend = (__uint128_t)(mantissa << above) << 62;
    uint64_t divisor = FIVE_TO[tens] << below, quotient = (uint64_t)(dividend / divisor);
    quotient |= (uint64_t)dividend != quotient * divisor;
    Double scale = {.bits = (uint64_t)(1023 - 62 - above + below - tens) << 52};
    return (double)(int64_t)quotient * scale.number;
}

static double any_decimal(const char *text, const char *end)
{
    g_autofree char *copy = g_strndup(text, (size_t)(end - text));
    return g_ascii_strtod(copy, NULL);
}

const char *wf_number_scan(const char *text, const char *end, double *number)
{
    const char *first = text + (text < end && (*text == '-' || *text == '+'));
    uint64_t mantissa = 0;
    const char *at = scan_digits(first, end, &mantissa);
    ptrdiff_t digits = at - first;
    int64_t exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_fraction(fraction, end, &mantissa);
        digits += at - fraction;
        exponent = fraction - at;
    }
    if (digits == 0)
        return NULL;
    at = scan_exponent(at, end, &exponent);
    for (const char *c = first; digits > MOST_DIGITS && (*c == '0' || *c == '.'); c++)
        digits -= *c == '0';

    Double size = {0};
    /* Both operands are exact, so the one rounding is the right one (Clinger 1990). */
    if (digits <= EXACT_DIGITS && ABS(exponent) <= EXACT_TENS)
        size.number = exponent < 0 ? (double)(int64_t)mantissa / TEN_TO[-exponent]
                                   : (double)(int64_t)mantissa * TEN_TO[exponent];
    else if (digits <= MOST_DIGITS && exponent <= 0 && exponent >= -EXACT_FIVES)
        size.number = mantissa ? divide_exactly(mantissa, (int)-exponent) : 0;
    else if (!isfinite(size.number = any_decimal(first, at)))
        return NULL;
    size.bits |= (uint64_t)(*text == '-') << 63;
    *number = size.number;
    return at;
}

bool wf_number_parse(const char *text, double *number)
{
    const char *end = text + strlen(text);
    return wf_number_scan(text, end, number) == end;
}

/* The fewest digits, then the nearest, that lie strictly between size's rounding boundaries, as
 * digits / 10^point. Scaled so that the boundaries are 1 to 10 apart, they hold a whole number, and
 * at most one multiple of ten (Giulietti 2020). For a size below 2^52. */
static inline bool shortest_digits(double size, uint64_t *digits, int *point)
{
    uint64_t bits = (Double){size}.bits, hidden = UINT64_C(1) << 52;
    uint64_t mantissa = bits % hidden + hidden;
    int halvings = 1075 - (int)(bits >> 52), lopsided = mantissa == hidden;
    int tens = ((halvings * LOG_2 + lopsided * LOG_4_THIRDS) >> LOG_BITS) + 1;
    if (tens > EXACT_FIVES)
        return false;
    int shift = halvings + 2 - tens;
    uint64_t fives = FIVE_TO[tens];
    __uint128_t middle = (__uint128_t)fives * (uint64_t)(4 * mantissa);
    uint64_t low = (uint64_t)((middle - (fives << !lopsided)) >> shift);
    uint64_t high = (uint64_t)((middle + (2 * fives - 1)) >> shift), round = high / 10 * 10;
    uint64_t nearest = ((uint64_t)(middle >> (shift - 1)) + 1) / 2;
    nearest += nearest <= low;
    *digits = nearest ^ ((nearest ^ round) & -(uint64_t)(round > low));
    *point = tens;
    return true;
}

/* A number below 10^4, one digit a byte, with the first in the lowest. */
static inline uint32_t spread(uint32_t four)
{
    uint32_t high = four * 10486 >> 20, twos = high | (four - 100 * high) << 16;
    high = (twos * 103 >> 10) & 0x000f000fU;
    return high | (twos - 10 * high) << 8;
}

static inline void put_eight(char *to, uint64_t digits)
{
    digits = GUINT64_TO_LE(digits | ZEROS);
    memcpy(to, &digits, sizeof digits);
}

/* A size as its digits over 10^point: the 17th from the end, and two eights, spread out. */
typedef struct {
    uint64_t top, middle, last;
    int point;
} Decimal;

/* Returns the point: 0 if the size is whole, and -1 if there is no short path. */
static inline int find_digits(double size, uint64_t *digits)
{
    int point = 0;
    *digits = size < 0x1p53 ? (uint64_t)(int64_t)size : 0;
    if (size == (double)(int64_t)*digits)
        return 0;
    return size < 0x1p52 && shortest_digits(size, digits, &point) ? point : -1;
}

/* Each of these returns the end of its text, and may scribble beyond it. */
static inline char *write_whole(char *to, Decimal d)
{
    uint64_t lead = d.middle ? d.middle : d.last;
    int unused = __builtin_ctzll(lead | UINT64_C(1) << 56) / 8;
    put_eight(to, lead >> 8 * unused);
    to += 8 - unused;
    if (d.middle)
        put_eight(to, d.last);
    return d.middle ? to + 8 : to;
}

/* There are 16 or 17 digits. They are written once for what comes before the point, and again for
 * the rest, since branches on where it falls would be mispredicted. */
static inline char *write_decimal(char *to, Decimal d)
{
    int before = MAX(16 - d.point, 0), zeros = MAX(d.point - 16, 0);
    __uint128_t fraction = ((__uint128_t)d.last << 64 | d.middle) >> 8 * before;
    *to = (char)('0' + d.top * (zeros == 0));
    to += (d.top > 0) | (before == 0);
    put_eight(to, d.middle);
    put_eight(to + 8, d.last);
    to += before;
    memset(to, '0', 16);
    to[zeros] = (char)('0' + d.top);
    *to = '.';
    to += zeros + 1;
    put_eight(to, (uint64_t)fraction);
    put_eight(to + 8, (uint64_t)(fraction >> 64));
    int unused = d.last ? __builtin_clzll(d.last) : d.middle ? 64 + __builtin_clzll(d.middle) : 128;
    return to + 16 - before - unused / 8;
}

static char *write_any(char *to, double number)
{
    if (isnan(number))
        return to;
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(to, WF_NUMBER_WIDTH, formats[i], number), NULL) ==
            number)
            break;
    return to + strlen(to);
}

/* A number's arithmetic is one long chain, so each stage is done for all before the next. */
__attribute__((always_inline)) static inline size_t write_numbers(char *text, const double *numbers,
                                                                  size_t count, char separator)
{
    char *to = text;
    uint64_t digits[WF_NUMBERS_AT_ONCE];
    uint32_t fours[4 * WF_NUMBERS_AT_ONCE];
    int point[WF_NUMBERS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        point[i] = find_digits(fabs(numbers[i]), &digits[i]);
    for (size_t i = 0; i < count; i++) {
        uint32_t eights[] = {(uint32_t)(digits[i] / EIGHT_DIGITS % EIGHT_DIGITS),
                             (uint32_t)(digits[i] % EIGHT_DIGITS)};
        digits[i] /= EIGHT_DIGITS * EIGHT_DIGITS;
        for (size_t e = 0; e < 2; e++) {
            fours[4 * i + 2 * e] = eights[e] / 10000;
            fours[4 * i + 2 * e + 1] = eights[e] % 10000;
        }
    }
    for (size_t f = 0; f < 4 * count; f++)
        fours[f] = spread(fours[f]);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *f = fours + 4 * i;
        Decimal d = {digits[i], f[0] | (uint64_t)f[1] << 32, f[2] | (uint64_t)f[3] << 32, point[i]};
        char *first = to + (numbers[i] < 0);
        *to = '-';
        if (d.point < 0)
            to = write_any(to, numbers[i]);
        else
            to = d.point ? write_decimal(first, d) : write_whole(first, d);
        *to++ = separator;
    }
    return (size_t)(to - text);
}

WF_VECTORISED static size_t write_many(char *text, const double *numbers, size_t count,
                                       char separator)
{
    return write_numbers(text, numbers, count, separator);
}

size_t wf_numbers_write(char *text, const double *numbers, size_t count, char separator)
{
    return write_many(text, numbers, count, separator);
}

size_t wf_number_write(char text[WF_NUMBER_WIDTH], double number)
{
    return write_numbers(text, &number, 1, '\0') - 1;
}

const char *wf_number_text(const void *owner, double number)
{
    char text[WF_NUMBER_WIDTH];
    return wf_text_n(owner, text, wf_number_write(text, number));
}
