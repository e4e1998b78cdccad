/* Series of points, apart or joined, on one pair of axes. */
#pragma once

#include "chart.h"

typedef struct {
    size_t count;
    const double *x, *y; /* kept by the figure */
    WfColour colour;
    const WfColour *colours;
    bool joined, marked;
} Series;

typedef struct {
    WfCall *call; /* while it is built */
    WfFigure *figure;
    Axis x, y;
    size_t count, left_out;
    Series *series;
    WfLegend legend;
    WfNumbers x_lines, y_lines;
    bool diagonal;
} Chart;

/* Widens the axes to show it. The pointer lasts until the next. */
Series *add_series(Chart *chart, Series series);

/* One line through the rows, from left to right; with `groups`, only through that group's. */
Series *add_line(Chart *chart, const double *x, const double *y, size_t rows,
                 const char *const *groups, const char *group, WfColour colour);

/* The least-squares line of the first series, straight on the page. */
void add_trend(Chart *chart);

/* For a Page whose state is a Chart. */
void draw_chart(Canvas *canvas, const void *state, size_t panel, Box box);
