/* One panel of horizontal bars, which a map may also have beside it. */
#pragma once

#include "layer/chart.h"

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

/* The named column, or else the one called "label", with ids where it has none. NULL after wf_fail.
 */
const char *const *row_labels(WfCall *call, const WfTable *table, const char *name);
