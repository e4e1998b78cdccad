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

#define WF_CLEAR UINT32_MAX /* a colour that paints nothing */

/* The font that lettering is laid out for, then its nearest stand-ins. */
#define WF_FONTS "DejaVu Sans,Verdana,sans-serif"

typedef enum {
    WF_RECTANGLE, /* of `size`, with its top left `at` */
    WF_CIRCLE,    /* of radius size.x, about `at` */
    WF_PATH,      /* through `points`; a NaN starts a new piece. Filled by the even-odd rule */
    WF_LETTERING, /* one line of UTF-8 `text`, size.y high, with its baseline through `at` */
    WF_PIXELS,    /* stretched over a rectangle */
    WF_CLIP,      /* later marks show only in this rectangle, or everywhere if it has no size */
} WfMarkKind;

/* Lengths are in points, and y runs down the page. */
typedef struct {
    WfMarkKind kind;
    WfColour fill, stroke;
    WfPoint at, size;
    double stroke_width; /* 0 for no stroke */
    bool closed, dashed, bold, upwards;
    double anchor; /* 0, 0.5 or 1: `at` is the start, middle or end of the text */
    const char *text;
    const WfPoint *points;
    const uint32_t *pixels; /* premultiplied ARGB, by row */
    size_t count, across;   /* of points or pixels; of pixels in a row */
} WfMark;

/* Marks from back to front. The call owns them and what they point to: add them with wf_grow. */
typedef struct {
    double pixels_per_point; /* for WF_PIXELS */
    bool editable;           /* paths are preferred to pixels, as far as a usable file allows */
    size_t count;
    WfMark *marks;
} WfDrawing;

typedef struct {
    WfType type;
    const char *title, *caption;
    double width, height; /* in points */
    /* Adds the figure's marks. state must be kept by the figure. */
    void (*draw)(WfCall *call, const void *state, WfDrawing *drawing);
    const void *state;
    /* What a map shows, so that the report can let readers explore it; otherwise NULL. The shapes
     * are projected, the data has their rows, and each of its columns has a shading. */
    const WfShapes *shapes;
    const WfTable *data;
    const WfShading *shadings;
} WfFigure;

WfFigure *wf_figure_new(WfCall *call, const char *title, double width, double height);
