/* What the operations on spatial weights share. */
#pragma once

#include <wardflow/plugin.h>

enum { IDS_NAMED = 10 };

typedef struct {
    const WfGraph *graph;
} GraphResult;

/* A growing list. Start from {0}. */
typedef struct {
    size_t count, room;
    WfLink *item;
} Links;

static inline void links_add(WfCall *call, Links *links, WfLink link)
{
    if (links->count == links->room) {
        links->room = 2 * links->room + 256;
        links->item = wf_grow(call, links->item, links->room, sizeof link);
    }
    links->item[links->count++] = link;
}

/* One graph from the lists that the chunks of a loop made, which are released. */
WfGraph *links_join(WfCall *call, const WfKeys *keys, const Links *lists, size_t count,
                    bool directed);

/* Links each of `ends` (NULL for all rows) to the others whose cheapest path costs from least to
 * most, weighted by that cost. A link costs its weight, or 1 if by_steps. */
WfGraph *cheapest_paths(WfCall *call, const WfGraph *graph, const WfKeys *ends, bool by_steps,
                        double least, double most);

typedef enum { ANY_CONTACT, ANY_LENGTH, WHOLE_LENGTH } Measure;

/* Links the polygons that touch, weighted by the length that they share. Measuring stops once
 * `measure` is answered; short of WHOLE_LENGTH, only whether a weight is 0 has meaning.
 * snap may be NaN, for the default. perimeter, if given, is filled for each row. */
WfGraph *find_contacts(WfCall *call, const WfShapes *shapes, double snap, Measure measure,
                       double *perimeter);

#define SNAP_PARAM(Struct)                                                                         \
    WF_PARAM(Struct, snap,                                                                         \
             "Boundaries this close touch; in metres if they are in degrees. By default 1 cm, or " \
             "on a plane 1e-8 of the largest coordinate.",                                         \
             WF_OPTIONAL, WF_AT_LEAST(0))
