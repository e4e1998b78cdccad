/* From a column's values to colours, with the legend that explains them. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "chart.h"

enum { SMOOTH_STEPS = 127, DEFAULT_STEPS = 7, MOST_SWATCHES = 48, MOST_NESTED = 90 };
/* Of values, so that a few outliers do not wash out a smooth ramp. */
static constexpr double UNCLIPPED = 0.995;

static void add_tick(const void *owner, WfLegend *legend, const char *label, double at)
{
    legend->ticks = wf_grow(owner, legend->ticks, legend->tick_count + 1, sizeof *legend->ticks);
    legend->ticks[legend->tick_count++] = (WfLegendEntry){label, .at = at};
}

static WfShading shade_smoothly(const void *owner, const double *x, size_t count, Scale range,
                                WfColour ramp(double), int digits)
{
    WfLegend legend = {SMOOTH_STEPS, .ramp = WF_NEW(owner, WfColour, SMOOTH_STEPS)};
    for (size_t s = 0; s < SMOOTH_STEPS; s++)
        legend.ramp[s] = ramp((double)s / (SMOOTH_STEPS - 1));
    range.to = SMOOTH_STEPS;
    WfColour *colour = WF_NEW(owner, WfColour, count);
    bool under = false, over = false;
    for (size_t i = 0; i < count; i++) {
        double step = fmin(fmax(scale_at(&range, x[i]), 0), SMOOTH_STEPS - 1);
        colour[i] = isnan(x[i]) ? NO_DATA : legend.ramp[(size_t)step];
        under |= x[i] < range.low;
        over |= x[i] > range.high;
    }
    const char *low = number_label(owner, range.low, digits);
    const char *high = number_label(owner, range.high, digits);
    add_tick(owner, &legend, wf_format(owner, "%s%s", under ? "≤ " : "", low), 0);
    add_tick(owner, &legend, number_label(owner, range.low / 2 + range.high / 2, digits), 0.5);
    add_tick(owner, &legend, wf_format(owner, "%s%s", over ? "≥ " : "", high), 1);
    return (WfShading){colour, legend};
}

/* Enough to tell apart two values that are `gap` from each other. */
static int digits_for(double value, double gap)
{
    return (int)fmin(fmax(ceil(log10(fabs(value) / gap)) + 1, 3), 15);
}

/* The ramp ends `reach` either side of its centre. */
static WfShading shade_diverging(const void *owner, const double *x, size_t count, double centre,
                                 double reach)
{
    double unit = reach > 0 ? pow(10, floor(log10(reach)) - 1) : 1;
    reach = reach > 0 ? ceil(reach / unit - 1e-9) * unit * (1 + 1e-12) : 1;
    return shade_smoothly(owner, x, count, (Scale){centre - reach, centre + reach},
                          diverging_colour, digits_for(centre, reach));
}

/* A step holds the values from its lower break up to, but not including, the next. */
static WfShading shade_in_steps(const void *owner, const double *x, size_t count,
                                const double *sorted, size_t known, const Palette *palette)
{
    size_t wanted = palette->steps ? (size_t)palette->steps : DEFAULT_STEPS, steps = 1;
    double *breaks = WF_NEW(owner, double, wanted + 1), high = sorted[known - 1], gap = INFINITY;
    breaks[0] = sorted[0];
    for (size_t s = 1, rank = 0; s < wanted; s++) {
        /* Each step takes its share of what is left, so that a large tie costs only one. */
        rank += (known - rank) / (wanted - s + 1);
        while (rank + 1 < known && sorted[rank] <= breaks[steps - 1])
            rank++;
        double next = palette->breaks == QUANTILE
                          ? sorted[rank]
                          : sorted[0] + (high - sorted[0]) * (double)s / (double)wanted;
        if (next > breaks[steps - 1]) {
            gap = fmin(gap, next - breaks[steps - 1]);
            breaks[steps++] = next;
        }
    }
    breaks[steps] = high;
    WfLegend legend = {steps, .ramp = WF_NEW(owner, WfColour, steps)};
    for (size_t s = 0; s < steps; s++)
        legend.ramp[s] = sequential_colour(steps > 1 ? (double)s / (double)(steps - 1) : 0.5);
    for (size_t s = 0; s < steps + (high > breaks[steps - 1]); s++)
        add_tick(owner, &legend, number_label(owner, breaks[s], digits_for(breaks[s], gap)),
                 (double)s / (double)steps);
    WfColour *colour = WF_NEW(owner, WfColour, count);
    for (size_t i = 0; i < count; i++) {
        size_t step = 0;
        while (step + 1 < steps && x[i] >= breaks[step + 1])
            step++;
        colour[i] = isnan(x[i]) ? NO_DATA : legend.ramp[step];
    }
    return (WfShading){colour, legend};
}

static WfShading shade_numbers(WfCall *call, const void *owner, const WfColumn *column,
                               size_t count, const Palette *palette)
{
    const double *x = column->numbers;
    Scale range = EMPTY_SCALE;
    scale_include(&range, x, count);
    bool signed_values = column->role == WF_EMBEDDING ||
                         (range.low < palette->centre && range.high > palette->centre);
    bool diverging = palette->palette == AUTOMATIC ? signed_values : palette->palette == DIVERGING;
    double *values = WF_NEW(call, double, count);
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(x[i]))
            values[known++] = diverging ? fabs(x[i] - palette->centre) : x[i];
    if (known == 0)
        return (WfShading){shade_diverging(owner, x, count, 0, 1).colour};
    const double *sorted = wf_sorted(call, values, known);
    size_t last = (size_t)ceil(UNCLIPPED * (double)(known - 1));
    if (diverging) /* clipped gently, since a localised vector is all outliers */
        return shade_diverging(owner, x, count, palette->centre,
                               fmax(sorted[last], sorted[known - 1] / 10));
    if (palette->breaks != CONTINUOUS)
        return shade_in_steps(owner, x, count, sorted, known, palette);
    if (sorted[known - 1 - last] < sorted[last])
        range = (Scale){sorted[known - 1 - last], sorted[last]};
    range = scale_padded(range, 0);
    return shade_smoothly(owner, x, count, range, sequential_colour,
                          digits_for(range.high, range.high - range.low));
}

typedef struct {
    const char *code;
    size_t row, size, fixed; /* its first row; its place among the fixed colours, from 1 */
    WfColour colour;
} Category;

/* By leading number and then by text, so that 2a comes before 10a. */
static int by_code(const void *first, const void *second)
{
    const Category *a = first, *b = second;
    if (a->fixed != b->fixed)
        return a->fixed - 1 < b->fixed - 1 ? -1 : 1;
    long x = strtol(a->code, NULL, 10), y = strtol(b->code, NULL, 10);
    return x != y ? (x > y) - (x < y) : strcmp(a->code, b->code);
}

typedef struct {
    size_t count;
    Category *item;
    uint32_t *of; /* for each row, or WF_NO_CLASS */
} Categories;

static Categories find_categories(WfCall *call, const char *const *text, size_t rows, WfTexts fixed)
{
    Categories found = {0, WF_NEW(call, Category, rows + fixed.count),
                        WF_NEW(call, uint32_t, rows)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t f = 0; f < fixed.count; f++) {
        const char *equals = strrchr(fixed.item[f], '=');
        if (!equals || equals[1] != '#' || strspn(equals + 2, "0123456789abcdefABCDEF") != 6 ||
            equals[8]) {
            wf_fail(call, "'%s' is not a category and its colour, such as 'HH=#d7191c'",
                    fixed.item[f]);
            continue;
        }
        const char *code = wf_text_n(call, fixed.item[f], (size_t)(equals - fixed.item[f]));
        if (g_hash_table_add(seen, (void *)code))
            found.item[found.count++] =
                (Category){code, 0, 0, f + 1, (WfColour)strtoul(equals + 2, NULL, 16)};
    }
    for (size_t i = 0; i < rows; i++)
        if (text[i] && g_hash_table_add(seen, (void *)text[i]))
            found.item[found.count++] = (Category){text[i]};
    qsort(found.item, found.count, sizeof *found.item, by_code);
    for (size_t c = 0; c < found.count; c++) {
        g_hash_table_insert(seen, (void *)found.item[c].code, GSIZE_TO_POINTER(c));
        found.item[c].colour = found.item[c].fixed ? found.item[c].colour : category_colour(c);
    }
    for (size_t i = 0; i < rows; i++) {
        found.of[i] = text[i] ? GPOINTER_TO_UINT(g_hash_table_lookup(seen, text[i])) : WF_NO_CLASS;
        if (text[i] && found.item[found.of[i]].size++ == 0)
            found.item[found.of[i]].row = i;
    }
    return found;
}

/* If the classes nest in the table's first classes, each takes a shade of its parent's colour. */
static bool relate_hues(WfCall *call, const WfTable *table, const WfColumn *column,
                        Categories classes)
{
    const WfColumn *top = table->columns;
    while (top < column && !(top->role == WF_CLASS && top->text))
        top++;
    if (top == column)
        return false;
    Categories parents = find_categories(call, top->text, table->rows, (WfTexts){0});
    for (size_t i = 0; i < table->rows; i++)
        if (classes.of[i] != WF_NO_CLASS &&
            (parents.of[i] == WF_NO_CLASS ||
             parents.of[i] != parents.of[classes.item[classes.of[i]].row]))
            return false;
    double *children = WF_NEW(call, double, parents.count),
           *done = WF_NEW(call, double, parents.count);
    for (size_t c = 0; c < classes.count; c++)
        children[parents.of[classes.item[c].row]]++;
    for (size_t c = 0; c < classes.count; c++) {
        uint32_t p = parents.of[classes.item[c].row];
        double lighter = children[p] > 1 ? -0.3 + 0.9 * done[p]++ / (children[p] - 1) : 0;
        classes.item[c].colour =
            mix_colours(parents.item[p].colour, lighter > 0 ? WHITE : 0, fabs(lighter));
    }
    return true;
}

static WfShading shade_categories(WfCall *call, const void *owner, const WfTable *table,
                                  const WfColumn *column, const Palette *palette)
{
    Categories found = find_categories(call, wf_table_text(call, table, column->name), table->rows,
                                       palette->colours);
    bool nested = column->role == WF_CLASS && palette->colours.count == 0 &&
                  relate_hues(call, table, column, found);
    bool listed = found.count <= (nested ? MOST_NESTED : MOST_SWATCHES);
    WfColour *colour = WF_NEW(owner, WfColour, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        colour[i] = found.of[i] == WF_NO_CLASS ? NO_DATA : found.item[found.of[i]].colour;
    WfLegend legend = {0};
    const WfColumn *names = wf_table_find(table, wf_format(call, "%s_name", column->name));
    if (!listed)
        legend_add(owner, &legend,
                   wf_format(call, "%s categories; colours repeat", wf_count(call, found.count)),
                   WHITE);
    for (const Category *c = found.item; listed && c < found.item + found.count; c++) {
        const char *name = names && names->text && c->size ? names->text[c->row] : NULL;
        const char *size =
            palette->uncounted ? "" : wf_format(call, " (%s)", wf_count(call, c->size));
        legend_add(owner, &legend,
                   wf_format(call, "%s%s%s%s", c->code, name ? " " : "", name ? name : "", size),
                   c->colour);
    }
    return (WfShading){colour, legend};
}

WfShading shade_column(WfCall *call, const void *owner, const WfTable *table,
                       const WfColumn *column, const Palette *palette)
{
    bool categorical = palette->palette == AUTOMATIC
                           ? column->text || column->role == WF_CLASS || palette->colours.count
                           : palette->palette == CATEGORICAL;
    if (!categorical && column->text) {
        wf_fail(call, "column '%s' holds text, so it needs the categorical palette", column->name);
        categorical = true;
    }
    WfShading shading = categorical ? shade_categories(call, owner, table, column, palette)
                                    : shade_numbers(call, owner, column, table->rows, palette);
    size_t missing = 0;
    for (size_t i = 0; i < table->rows; i++)
        missing += column->text ? !column->text[i] : isnan(column->numbers[i]) != 0;
    if (missing)
        legend_add(owner, &shading.legend,
                   wf_format(call, "%s (%s)", palette->missing ? palette->missing : "No data",
                             wf_count(call, missing)),
                   NO_DATA);
    return shading;
}
