/* What steps exchange. A value is made by a wf_*_new function, filled in by the step that made it
 * and never changed afterwards. Only the engine allocates these structs, so they can grow at the
 * end. A value is an owner (see memory.h): whatever it points to must be its own or kept by it. */
#pragma once

#include <wardflow/call.h>
#include <wardflow/text.h>

/* Bits, so that a port can accept several. */
typedef enum {
    WF_TABLE = 1 << 0,
    WF_MATRIX = 1 << 1,
    WF_DISTANCE = 1 << 2,
    WF_SIMILARITY = 1 << 3,
    WF_GRAPH = 1 << 4,
    WF_LAPLACIAN = 1 << 5,
    WF_TREE = 1 << 6,
    WF_CLASSES = 1 << 7,
    WF_SHAPES = 1 << 8,
    WF_MODEL = 1 << 9,
    WF_FIGURE = 1 << 10,
    WF_ANY = (1 << 16) - 1,
} WfType;

/* A value of any type: each begins with its WfType. */
typedef struct WfValue WfValue;

static inline WfType wf_type(const void *value)
{
    return *(const WfType *)value;
}

const char *wf_type_name(WfType type);

/* The value itself, or what stands for it in the wanted type: a table's number columns as a
 * matrix, or a matrix, classes, shapes (their attributes), a graph (its links) or a tree (its
 * merges) as a table. NULL, with the call failed, if there is none. */
const void *wf_convert(WfCall *call, const void *value, WfType wanted);
