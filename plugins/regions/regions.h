/* Every method here grows a spanning forest over the links of a map, and then prunes it. */
#pragma once

#include <wardflow/plugin.h>

/* The keys that all the operations share. */
typedef struct {
    const WfTable *data, *people;
    const WfGraph *graph;
    const WfClasses *classes;
    const char *population;
    double min_population;
    int count, min_areas, linkage, unmatched;
} Request;

#define MAP_KEYS                                                                                   \
    WF_PORT(Request, data, "The standardised variables."),                                         \
        WF_PORT(Request, graph, "Which areas adjoin. Weights and directions are ignored."),        \
        WF_PARAM(Request, min_areas, "The fewest areas in a region.", WF_OPTIONAL,                 \
                 WF_AT_LEAST(1)),                                                                  \
        WF_PARAM(Request, min_population, "Or the fewest people.", WF_OPTIONAL, WF_ABOVE(0)),      \
        WF_PORT(Request, people, "A table that has each area's population.", WF_OPTIONAL),         \
        WF_PARAM(Request, population, "Its column.", WF_OPTIONAL), WF_UNMATCHED_KEY(Request)
#define COUNT_KEY                                                                                  \
    WF_PARAM(Request, count, "The number of regions. Each separate piece of the map takes one.",   \
             WF_AT_LEAST(1))

typedef struct {
    const WfClasses *classes;
    const WfTree *tree;
} Regions;

#define REGIONS_RESULT WF_RESULT(Regions, classes, "The region of each area.")

/* ---- map.c ---- */

typedef struct {
    WfCall *call;
    const WfMatrix *data;
    const WfGraph *graph; /* undirected, with the rows of data */
    const double *mass;   /* what each area counts towards the floor */
    double floor;
    const char *constraint; /* the floor as the user set it: "min_areas = 5" */
} Map;

bool check_floor(WfCall *call, const void *request);
bool map_init(Map *map, WfCall *call, const Request *request);

/* Fails if no regions at all could meet the floor and the count. */
bool check_feasible(const Map *map, size_t count);

typedef struct {
    size_t count;
    WfLink *link;
} Links;

/* Each link once, weighted by squared distance: shortest first, then by smaller ids. */
Links shortest_first(const Map *map);

const WfClasses *regions_of(const Map *map, const uint32_t *label, size_t bound);

/* ---- merge.c ---- */

typedef enum { AVERAGE, COMPLETE, WARD } Linkage;

/* Merges adjoining clusters, cheapest first, until each piece of the map is one. Returns the
 * shortest link across each merge, in order, weighted by the merge's cost. */
Links merge_adjoining(const Map *map, Linkage linkage);

/* ---- prune.c ---- */

typedef enum { GREATEST_GAIN, LATEST_LINK } CutRule;

/* Cuts links of the forest until it has that many trees. NULL after wf_fail. */
const WfClasses *prune(const Map *map, Links forest, size_t count, CutRule rule);
