/* A picture that is drawn on demand, at any size and in any format. */
#pragma once

#include <wardflow/shapes.h>

typedef struct {
    WfType type;
    const char *title, *caption;
    double width, height; /* in points */
    /* Draws on a cairo_t whose units are points. state must be kept by the figure. */
    void (*draw)(WfCall *call, const void *state, void *cairo);
    const void *state;
    /* What a map shows, so that the report can let readers explore it; otherwise NULL. */
    const WfShapes *shapes;
    const WfTable *data;
} WfFigure;

WfFigure *wf_figure_new(WfCall *call, const char *title, double width, double height);
