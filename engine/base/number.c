/* Numbers to and from text. A national table has 60 million cells, so the common cases have exact
 * short paths in integers; the rest go to GLib. */
#include <glib.h>
#include <math.h>
#include <string.h>
#include <wardflow/text.h>

enum { EXACT_TENS = 22, EXACT_FIVES = 27, MOST_DIGITS = 19 };

static const double TEN_TO[EXACT_TENS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && (unsigned)(*at - '0') < 10; at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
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

const char *wf_number_scan(const char *text, const char *end, double *number)
{
    const char *first = text + (text < end && (*text == '-' || *text == '+'));
    uint64_t mantissa = 0;
    const char *at = scan_digits(first, end, &mantissa);
    ptrdiff_t digits = at - first;
    int64_t exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &mantissa);
        digits += at - fraction;
        exponent = fraction - at;
    }
    if (digits == 0)
        return NULL;
    at = scan_exponent(at, end, &exponent);

    /* Both operands are exact, so the one rounding is the right one (Clinger 1990). */
    if (digits <= MOST_DIGITS && mantissa < (UINT64_C(1) << 53) && ABS(exponent) <= EXACT_TENS) {
        double size = exponent < 0 ? (double)mantissa / TEN_TO[-exponent]
                                   : (double)mantissa * TEN_TO[exponent];
        *number = *text == '-' ? -size : size;
        return at;
    }
    g_autofree char *copy = g_strndup(text, (size_t)(at - text));
    *number = g_ascii_strtod(copy, NULL);
    return isfinite(*number) ? at : NULL;
}

bool wf_number_parse(const char *text, double *number)
{
    const char *end = text + strlen(text);
    return wf_number_scan(text, end, number) == end;
}

/* The fewest digits, then the nearest, that lie strictly between size's rounding boundaries. */
static bool shortest_digits(double size, uint64_t *digits, int *point)
{
    int binary = 0;
    uint64_t mantissa = (uint64_t)(frexp(size, &binary) * 0x1p53);
    int tens = 17 - (int)floor((binary - 1) * (G_LN2 / G_LN10));
    int shift = 55 - binary - tens;
    if (tens < 0 || tens > EXACT_FIVES || shift < 1)
        return false;
    __uint128_t fives = 1;
    for (int i = 0; i < tens; i++)
        fives = (uint64_t)fives * 5;
    __uint128_t middle = fives * (__uint128_t)(4 * mantissa);
    uint64_t low = (uint64_t)((middle - fives * (mantissa == UINT64_C(1) << 52 ? 1 : 2)) >> shift);
    uint64_t high = (uint64_t)((middle + 2 * fives - 1) >> shift);
    uint64_t value = (uint64_t)(middle >> shift);
    bool round_up = (middle >> (shift - 1)) & 1;
    for (; high / 10 > low / 10; tens--) {
        round_up = value % 10 >= 5;
        value /= 10;
        low /= 10;
        high /= 10;
    }
    *digits = CLAMP(value + round_up, low + 1, high);
    *point = tens;
    return true;
}

/* digits / 10^point, in full. */
static size_t write_decimal(char *text, bool negative, uint64_t digits, int point)
{
    char buffer[2 * WF_NUMBER_WIDTH];
    char *end = buffer + sizeof buffer, *at = end;
    for (; point < 0; point++)
        *--at = '0';
    for (int place = 0; digits > 0 || place <= point; place++, digits /= 10) {
        if (place == point && point > 0)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    size_t length = (size_t)(end - at);
    memcpy(text, at, length);
    text[length] = '\0';
    return length;
}

size_t wf_number_write(char text[WF_NUMBER_WIDTH], double number)
{
    double size = fabs(number);
    uint64_t digits = 0;
    int point = 0;
    *text = '\0';
    if (isnan(number))
        return 0;
    if (size < 0x1p53 && size == (double)(uint64_t)size)
        return write_decimal(text, number < 0, (uint64_t)size, 0);
    if (size < 0x1p53 && shortest_digits(size, &digits, &point))
        return write_decimal(text, number < 0, digits, point);
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, WF_NUMBER_WIDTH, formats[i], number), NULL) ==
            number)
            break;
    return strlen(text);
}

const char *wf_number_text(const void *owner, double number)
{
    char text[WF_NUMBER_WIDTH];
    return wf_text_n(owner, text, wf_number_write(text, number));
}
