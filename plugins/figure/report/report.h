#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

#include "encode/encode.h"

typedef struct {
    WfCall *call;
    FILE *file;
    json_t *record; /* any member may be absent */
} Report;

extern const char leaflet_js[], leaflet_css[], report_css[], explorer_js[];

/* Writes markup with every argument escaped. Apart from the lettering of figures, which
 * drawing_as_svg escapes, nothing from the input is written any other way. */
void put(const Report *report, const char *format, ...) WF_PRINTF(2, 3);
void put_base64(const Report *report, Bytes bytes);
void put_table(const Report *report, const WfTable *table, const char *name);

/* A list of the texts, each after the label if there is one. */
void put_items(const Report *report, const json_t *texts, const char *label);

/* A member's text, or "". */
const char *text_of(const json_t *object, const char *key);

#define EACH(item, array)                                                                          \
    for (size_t item##_at = 0; item##_at < json_array_size(array); item##_at++)                    \
        for (json_t *item = json_array_get(array, item##_at); item; item = NULL)

void put_variants(const Report *report);
void put_notes(const Report *report);
void put_diagram(const Report *report);
void put_methods(const Report *report);
void put_provenance(const Report *report);

/* An interactive map for each set of shapes among the figures. */
void put_explorers(const Report *report, const WfFigure *const *figures, size_t count);
