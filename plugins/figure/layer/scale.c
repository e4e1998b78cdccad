#include <glib.h>

#include "chart.h"

void scale_include(Scale *scale, const double *values, size_t count)
{
    Scale range = *scale;
    for (size_t i = 0; i < count; i++)
        if (scale_shows(&range, values[i])) {
            range.low = MIN(range.low, values[i]);
            range.high = MAX(range.high, values[i]);
        }
    *scale = range;
}

Scale scale_padded(Scale scale, double share)
{
    if (scale.low > scale.high)
        scale.low = scale.high = 1;
    double low = scale.log ? log(scale.low) : scale.low;
    double high = scale.log ? log(scale.high) : scale.high;
    double spare = high - low > 1e-12 * fabs(high) ? share * high - share * low
                   : high != 0                     ? fabs(high) / 2
                                                   : 1;
    scale.low = scale.log ? exp(low - spare) : low - spare;
    scale.high = scale.log ? exp(high + spare) : high + spare;
    return scale;
}

double scale_at(const Scale *scale, double value)
{
    double share = scale->log
                       ? (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low))
                       : (value - scale->low) / (scale->high - scale->low);
    return scale->from + share * (scale->to - scale->from);
}

double round_step(double rough)
{
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

const char *number_label(const void *owner, double value, int digits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[16];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    double size = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, fabs(value)), NULL);
    bool whole = size < 1e12 && size == floor(size);
    return wf_format(owner, "%s%s", value < 0 ? "−" : "",
                     whole ? wf_count(owner, (size_t)size) : text);
}

static void add_tick(const void *owner, Ticks *ticks, const Scale *scale, double value)
{
    double slack = 1e-9 * (scale->log ? value : scale->high - scale->low);
    if (ticks->count == MOST_TICKS ||
        !(value >= scale->low - slack && value <= scale->high + slack))
        return;
    ticks->value[ticks->count] = value;
    ticks->label[ticks->count++] = number_label(owner, value, 13);
}

Ticks scale_ticks(const void *owner, const Scale *scale, double wanted)
{
    Ticks ticks = {0};
    wanted = CLAMP(wanted, 3, MOST_TICKS / 2.0);
    double decades = scale->log ? log10(scale->high) - log10(scale->low) : 0;
    bool by_powers = decades >= 1;
    double step =
        by_powers ? ceil(decades / wanted) : round_step(0.75 * (scale->high - scale->low) / wanted);
    step = scale->whole ? fmax(step, 1) : step;
    double first = floor((by_powers ? log10(scale->low) : scale->low) / step);
    for (int i = 0; i < MOST_TICKS; i++) {
        double value = by_powers ? pow(10, (first + i) * step) : (first + i) * step;
        add_tick(owner, &ticks, scale, value);
        if (by_powers && 3 * decades <= fmax(wanted, 6)) {
            add_tick(owner, &ticks, scale, 2 * value);
            add_tick(owner, &ticks, scale, 5 * value);
        }
    }
    return ticks;
}
