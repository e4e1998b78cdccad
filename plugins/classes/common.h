/* What the operations on classes share. */
#pragma once

#include <wardflow/plugin.h>

/* The classes of these areas, less any that hold none of them. NULL after wf_fail. */
const WfClasses *classes_in_use(WfCall *call, const WfClasses *classes, const WfKeys *areas);

static inline const WfLevel *lowest_level(const WfClasses *classes)
{
    return &classes->levels[classes->depth - 1];
}

/* For each class of a level, its class in the level above, or WF_NO_CLASS. */
const uint32_t *parents_of(WfCall *call, const WfClasses *classes, const WfLevel *level);

/* For each class, the total weight of its areas; with no weights, their number. */
const double *masses_of(WfCall *call, const WfClasses *classes, const WfLevel *level,
                        const double *weight);

/* The weighted mean of each class, keyed by its code. */
const WfMatrix *centres_of(WfCall *call, const WfMatrix *data, const WfLevel *level,
                           const double *weight);

/* Which centres an area may take. With these NULL, any. */
typedef struct {
    const uint32_t *parent, *within; /* only those whose parent is the area's `within` */
    const uint32_t *besides;         /* by area: all but this one */
} Choice;

/* To be filled in, by area: WF_NO_CLASS and NaN if there is no choice. distance may be NULL. */
typedef struct {
    uint32_t *centre;
    double *distance;
} Nearest;

/* Exactly, with ties to the first. There must be a centre. False after wf_fail. */
bool find_nearest(WfCall *call, const WfMatrix *data, const WfMatrix *centres, Choice choice,
                  Nearest nearest);

/* Each area's squared distance from the centre of its class, or NaN. */
const double *squared_to_own(WfCall *call, const WfMatrix *data, const WfLevel *level,
                             const WfMatrix *centres);

/* Columns level, class and name, with `repeats` rows for every class of every level. */
WfTable *table_by_class(WfCall *call, const WfClasses *classes, size_t repeats);

/* Each area's classes, its distance to its own centre and to the nearest other, and any names.
 * The centres are those of the lowest level. NULL after wf_fail. */
const WfTable *table_by_area(WfCall *call, const WfMatrix *data, const WfClasses *classes,
                             const WfMatrix *centres);

/* Adds a level of other classes under new codes and names, given for each class. */
bool add_recoded(WfCall *call, WfClasses *to, const WfLevel *from, const char *const *code,
                 const char *const *name);

/* A class's code after its parent's has changed: 1b becomes 4b if 1 became 4. `recoded` holds the
 * levels above it. */
const char **inherited_codes(WfCall *call, const WfClasses *classes, const WfClasses *recoded);

#define DATA_AND_CLASSES(Args, help)                                                               \
    WF_PORT(Args, data, help), WF_PORT(Args, classes, "The class of each area.")

#define RULE_KEY(Args)                                                                             \
    WF_PARAM(Args, rule,                                                                           \
             "An area takes the nearest centre of the lowest level, or of each level in turn "     \
             "within its parent.",                                                                 \
             WF_CHOICES("lowest", "top_down"))
