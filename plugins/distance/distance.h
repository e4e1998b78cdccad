/* What the distances share. All but Manhattan move the points to where the distance is Euclidean,
 * and so get the fast search. */
#pragma once

#include <wardflow/plugin.h>

typedef struct {
    const WfMatrix *data;
} Data;

typedef struct {
    const WfDistance *distance;
} Results;

#define DATA_PORT WF_ARGS(Data, WF_PORT(Data, data, "One row an area."))
#define DISTANCE_RESULT                                                                            \
    WF_RESULTS(Results, WF_RESULT(Results, distance, "The distance of every pair, as a recipe."))

/* Writes the point for one row, and may be given the same array twice. Returns NULL, or what is
 * wrong with the row. On any thread. */
typedef const char *Placing(const double *row, size_t width, double *point);

/* The Euclidean distance between the placed rows, or NULL. The points go into `room`, which may be
 * data itself if nothing else has seen it, or NULL for a new matrix. */
WfDistance *place_rows(WfCall *call, const WfMatrix *data, Placing *place, WfMatrix *room);

/* One minus the cosine, for a placing that ends with on_unit_sphere. */
bool give_angular(WfDistance *distance, Results *results);
Placing on_unit_sphere, centred_on_unit_sphere;
