/* The parts of figure.map. */
#pragma once

#include "geometry.h"
#include "layer/bars.h"

/* ---- match.c ---- */

/* For each place, the data's row: by id, or by the id of the larger area that the column `by` puts
 * it in. Notes what is left unmatched. NULL after wf_fail. */
const uint32_t *match_rows(WfCall *call, const WfTable *places, const char *by, const WfKeys *data);

/* What is zoomed to; or else all that has data, and the rest too if it is little. May fail the
 * call. */
WfBox extent_shown(WfCall *call, const WfShapes *shapes, const WfTable *places,
                   const uint32_t *rows, WfTexts zoom);

/* ---- panels.c ---- */

typedef struct {
    const WfFigure *figure;
    WfBox extent;
    double metres, height;
    size_t overlay_count;
    const WfShapes **overlays;
    Bars *bars;
} Map;

/* One map under a title needs no heading: its column is named by the legend. */
bool is_lone(const WfFigure *figure);

/* With `across` maps in each row, or 0 to choose. */
Page map_page(Map *map, size_t across);
