/* What every figure is built from: a page of panels, with text, colours, scales, axes and legends.
 * Lengths are in points, and y runs down the page. histogram.c is a short example. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    double x, y, width, height;
} Box;

typedef struct {
    WfCall *call;
    WfDrawing *drawing;
    const void *memo; /* for the panels of one drawing to share; starts NULL */
} Canvas;

/* ---- marks.c ---- */

void add_mark(const Canvas *canvas, WfMark mark);
WfMark box_mark(WfMarkKind kind, Box box, WfColour fill);
WfMark path_mark(const WfPoint *points, size_t count, double width, WfColour colour);
WfMark line_mark(const Canvas *canvas, WfPoint from, WfPoint to, double width, WfColour colour);

void fill_box(const Canvas *canvas, Box box, WfColour colour);
void draw_line(const Canvas *canvas, WfPoint from, WfPoint to, double width, WfColour colour);

/* Until the panel ends, or until clip_to(canvas, (Box){0}). */
void clip_to(const Canvas *canvas, Box box);

/* Pixels laid over a box, for marks too many to draw one by one. They match those of a PNG, and
 * are of print quality in SVG and PDF. */
typedef struct {
    Box box; /* grown to whole pixels */
    double per_point;
    size_t width, height;
    uint32_t *pixels; /* premultiplied ARGB */
} Raster;

/* Adds clear pixels to the drawing, to fill in. */
Raster raster_new(const Canvas *canvas, Box box);

/* ---- colour.c ---- */

enum { INK = 0x222222, MUTED = 0x666666, GRID = 0xe6e6e6, WHITE = 0xffffff, NO_DATA = 0xb3b3b3 };

WfColour mix_colours(WfColour a, WfColour b, double share_of_b);
WfColour readable_on(WfColour background);

/* Safe for colour-blind readers; for categories, as far as any palette of that size can be. */
WfColour category_colour(size_t category);
WfColour sequential_colour(double from_0_to_1);
WfColour diverging_colour(double from_0_to_1); /* red, white, blue */

/* ---- text.c ---- */

static constexpr double TEXT_SIZE = 8.0;
static constexpr double LINE_HEIGHT = 12.0;

typedef enum { LEFT, CENTRE, RIGHT } Align;

/* All members may be left out. */
typedef struct {
    Align align;
    double size, most_width; /* longer text loses its middle */
    WfColour colour;
    bool bold, upwards;
} Pen;

/* One line of plain text, centred on y. */
void draw_text(const Canvas *canvas, double x, double y, const char *text, Pen pen);
double text_width(const char *text);

/* ---- scale.c ---- */

/* A range of values. Start from EMPTY_SCALE. */
typedef struct {
    double low, high;
    bool log;
    bool whole;      /* ticks only at whole numbers */
    double from, to; /* where low and high lie on the page; set by draw_axes */
} Scale;

#define EMPTY_SCALE ((Scale){.low = INFINITY, .high = -INFINITY})

/* False for a missing or infinite value, and on a log scale for one that is not positive. */
static inline bool scale_shows(const Scale *scale, double value)
{
    return fabs(value) <= 1e300 && (value > 0 || !scale->log);
}

void scale_include(Scale *scale, const double *values, size_t count);

/* Leaves that share of the range spare at each end, and widens an empty range or a single value. */
Scale scale_padded(Scale scale, double share);
double scale_at(const Scale *scale, double value);

enum { MOST_TICKS = 24 };

typedef struct {
    size_t count;
    double value[MOST_TICKS];
    const char *label[MOST_TICKS];
} Ticks;

/* About that many round values. */
Ticks scale_ticks(const void *owner, const Scale *scale, double wanted);

/* The smallest of 1, 2 and 5 times a power of ten that is at least `rough`. */
double round_step(double rough);

/* To that many significant digits, with thousands separated and a true minus sign. */
const char *number_label(const void *owner, double value, int digits);

/* ---- axes.c ---- */

typedef struct {
    Scale scale;
    const char *title; /* may be NULL */
    WfTexts names;     /* if any, they label the values 0, 1, 2 and so on; on y, from the top */
    double room;       /* on y, the least width for labels, so that panels line up */
} Axis;

static constexpr double LABEL_SHARE = 0.68; /* the most of a panel that the names on y may take */

/* An axis with one band for each name. */
Axis named_axis(WfTexts names, const char *title);

typedef struct {
    Box box;
    Scale x, y;
} Plot;

/* Draws the grid, ticks and titles in the box, and returns the room left for the data. */
Plot draw_axes(const Canvas *canvas, Box box, Axis x, Axis y);
WfPoint plot_at(const Plot *plot, double x, double y);

/* A dashed reference line between two points of the data. */
void draw_rule(const Canvas *canvas, const Plot *plot, WfPoint from, WfPoint to);

/* ---- legend.c ---- */

/* The label is copied. */
void legend_add(const void *owner, WfLegend *legend, const char *label, WfColour colour);
double legend_height(const WfLegend *legend, double width);
void draw_legend(const Canvas *canvas, const WfLegend *legend, Box box);

/* ---- shading.c ---- */

enum { AUTOMATIC, DIVERGING, SEQUENTIAL, CATEGORICAL };
enum { QUANTILE, EQUAL, CONTINUOUS };

/* All members may be left out. */
typedef struct {
    int palette, breaks, steps;
    double centre;
    WfTexts colours;     /* "HH=#d7191c" */
    const char *missing; /* what to call rows with no value */
    bool uncounted;      /* the legend leaves out how many rows each category has */
} Palette;

/* Colours for one of the table's columns, as the owner's. May fail the call. */
WfShading shade_column(WfCall *call, const void *owner, const WfTable *table,
                       const WfColumn *column, const Palette *palette);

/* ---- dots.c ---- */

/* Without `colours`, all take `colour`, and darken where they crowd. */
typedef struct {
    const WfPoint *at; /* on the page; those at NaN are left out */
    size_t count;
    const WfColour *colours;
    WfColour colour;
} Dots;

/* Sized by their number. */
void draw_dots(const Canvas *canvas, Box box, Dots dots);

/* ---- page.c ---- */

/* The keys that every figure has: put PAGE_KEYS in its Args, and PAGE_PARAMS in its WF_ARGS. */
#define PAGE_KEYS                                                                                  \
    const char *title, *caption;                                                                   \
    double width
#define PAGE_PARAMS(Args)                                                                          \
    WF_PARAM(Args, title, "The heading.", WF_OPTIONAL),                                            \
        WF_PARAM(Args, caption, "Shown under the figure in the report.", WF_OPTIONAL),             \
        WF_PARAM(Args, width, "In points, 72 to the inch.", WF_DEFAULT("504"), WF_AT_LEAST(144),   \
                 WF_AT_MOST(3600))

typedef struct {
    const WfFigure *figure;
} FigureResults;

#define FIGURE_RESULTS WF_RESULTS(FigureResults, WF_RESULT(FigureResults, figure, "The figure."))

typedef struct {
    size_t panels, across; /* 0 means 1 */
    double panel_height;
    const char *const *headings; /* for each panel, or NULL */
    WfLegend legend;             /* for the whole page */
    void (*draw)(Canvas *canvas, const void *state, size_t panel, Box box);
    const void *state;
    const double *extra_heights; /* for each panel, or NULL */
} Page;

/* Makes the step's result. The figure must own all that its page points to. */
WfFigure *figure_begin(WfCall *call, void *results, const char *title, const char *caption,
                       double width);
#define FIGURE_BEGIN(call, a, results)                                                             \
    figure_begin(call, results, (a)->title, (a)->caption, (a)->width)

double panel_width(const WfFigure *figure, size_t across);

/* Gives the figure its page and its height. Returns false if the call has failed. */
bool figure_finish(WfCall *call, WfFigure *figure, Page page);

/* A copy that the figure owns. */
WfNumbers figure_numbers(const WfFigure *figure, WfNumbers numbers);

/* ---- columns.c ---- */

/* Its label, or else its name, as the owner's. */
const char *column_title(const void *owner, const WfColumn *column);

/* A view, kept by the figure, of the columns that match the names or patterns; with none, of all.
 * With `numbers`, text columns are left out. NULL after wf_fail. */
const WfTable *figure_columns(WfCall *call, const WfFigure *figure, const WfTable *table,
                              WfTexts names, bool numbers);

/* The column's numbers, which may be missing; NULL after wf_fail if it is absent or holds text. */
const WfColumn *number_column(WfCall *call, const WfTable *table, const char *name);

/* The titles of a table's columns, as the owner's. */
WfTexts column_titles(const void *owner, const WfTable *table);

/* The named column, or else `label`, with ids where it has none. NULL after wf_fail. */
const char *const *row_labels(WfCall *call, const WfTable *table, const char *name);

/* The keys `data` and `columns` of a chart of numbers; and `label`, for row_labels. */
#define COLUMNS_PARAMS(Args)                                                                       \
    WF_PORT(Args, data, "The table."),                                                             \
        WF_PARAM(Args, columns, "Names or patterns. By default, all numbers.", WF_OPTIONAL)
#define LABEL_PARAM(Args)                                                                          \
    WF_PARAM(Args, label, "The column that names rows. By default `label`, or else ids.",          \
             WF_OPTIONAL)
