/* Lengths as text, for SVG and PDF. printf would take most of a map's time. */
#include "encode.h"

static constexpr double FARTHEST = 1e9;

static void free_string(void *string)
{
    g_string_free(string, true);
}

GString *owned_string(WfCall *call, const char *text)
{
    GString *string = g_string_new(text);
    wf_defer(call, free_string, string);
    return string;
}

static void put_number(GString *out, double number, bool fine)
{
    long decimals = fine ? 4 : 2,
         whole = lrint((fine ? 1e4 : 1e2) * (fabs(number) < FARTHEST ? number : 0));
    char text[WF_NUMBER_WIDTH], *end = text + sizeof text, *at = end;
    for (long left = labs(whole), place = 0; left || place <= decimals; left /= 10, place++) {
        if (place == decimals && at < end)
            *--at = '.';
        if (place >= decimals || at < end || left % 10)
            *--at = (char)('0' + left % 10);
    }
    if (whole < 0)
        *--at = '-';
    g_string_append_len(out, at, end - at);
}

void put_numbers(GString *out, const char *pattern, const double *numbers, size_t count)
{
    for (size_t n = 0; *pattern; pattern++)
        if ((*pattern == '%' || *pattern == '@') && n < count)
            put_number(out, numbers[n++], *pattern == '@');
        else
            g_string_append_c(out, *pattern);
}

void put_points(GString *out, const WfMark *path, const char *move, const char *line,
                const char *close)
{
    const WfPoint *end = path->points + path->count;
    for (const WfPoint *p = path->points; p < end; p++) {
        if (isnan(p->x))
            continue;
        PUT(out, p == path->points || isnan(p[-1].x) ? move : line, p->x, p->y);
        if (path->closed && (p + 1 == end || isnan(p[1].x)))
            g_string_append(out, close);
    }
}
