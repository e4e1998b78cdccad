/* One panel of horizontal bars, which a map may also have beside it. */
#pragma once

#include "chart.h"

typedef struct {
    Axis x, y;
    double *value;
    bool two_sided;
    WfNumbers lines;
} Bars;

/* The column's rows in order, or with `extremes` only that many of the highest and of the lowest.
 */
Bars bars_of(WfCall *call, const WfFigure *figure, const WfTable *table, const WfColumn *column,
             const char *const *labels, size_t extremes);

/* Gives the panels one scale and one layout. */
void bars_align(Bars *panels, size_t count);
double bars_height(const Bars *bars);
void draw_bars(const Canvas *canvas, const Bars *bars, Box box);

/* For a Page whose state is an array of Bars. */
void draw_bar_panel(Canvas *canvas, const void *state, size_t panel, Box box);
