/* The nested places that a table's areas lie in. */
#pragma once

#include <wardflow/plugin.h>

#define BASE "Base"

typedef struct {
    const char *name;
    size_t count;
    const char *const *place; /* their names */
    const uint32_t *of;       /* each area's place */
    const uint32_t *first;    /* each place's first area */
    const uint32_t *parent;   /* each place's place at the next level; 0 at the coarsest */
} Level;

/* From fine to coarse. Level 0 is the areas themselves, and every place holds at least one. */
typedef struct {
    size_t areas, depth;
    Level *level;
    const WfClasses *hierarchy; /* owns the names above level 0 */
} Geography;

/* With no hierarchy there is only level 0. NULL, with the call failed, if an area has no place. */
const Geography *read_geography(WfCall *call, const WfTable *data, const WfClasses *hierarchy);

/* For each level, which areas lie in a place named at that level; NULL where none was named.
 * LEVEL:NAME says which level is meant. NULL, with the call failed, for a name that is not clear.
 */
bool **find_places(WfCall *call, const Geography *geography, WfTexts names);

/* Whether the area lies in any of the places found. */
bool lies_in(const Geography *geography, bool *const *found, size_t area);

/* A table with one row a level. */
WfTable *level_table(WfCall *call, const Geography *geography);

/* A table with one row for each place above level 0, and the columns `level` and `place`. Each
 * level's places go by falling score[level][place], and row[level][place] says where. */
WfTable *place_table(WfCall *call, const Geography *geography, double *const *score,
                     uint32_t ***row);
