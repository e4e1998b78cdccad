/* A picture that is drawn on demand, at any size and in any format. */
#pragma once

#include <wardflow/shapes.h>

typedef uint32_t WfColour; /* 0xRRGGBB */

typedef struct {
    const char *label;
    WfColour colour; /* of a swatch */
    double at;       /* or the place of a tick along the ramp, from 0 to 1 */
} WfLegendEntry;

/* What colours mean: a ramp of equal steps with ticks along it, swatches, or both. */
typedef struct {
    size_t steps, tick_count, swatch_count;
    WfColour *ramp;
    WfLegendEntry *ticks, *swatches;
    const char *title; /* may be NULL */
} WfLegend;

typedef struct {
    const WfColour *colour; /* for each row */
    WfLegend legend;
} WfShading;

typedef struct {
    WfType type;
    const char *title, *caption;
    double width, height; /* in points */
    /* Draws on a cairo_t whose units are points. state must be kept by the figure. */
    void (*draw)(WfCall *call, const void *state, void *cairo);
    const void *state;
    /* What a map shows, so that the report can let readers explore it; otherwise NULL. The shapes
     * are projected, the data has their rows, and each of its columns has a shading. */
    const WfShapes *shapes;
    const WfTable *data;
    const WfShading *shadings;
    bool dense; /* has so many marks that pixels are smaller and quicker than vectors */
} WfFigure;

WfFigure *wf_figure_new(WfCall *call, const char *title, double width, double height);
