/* Classes of areas, and the merge trees that they are cut from. */
#pragma once

#include <wardflow/keys.h>

#define WF_NO_CLASS UINT32_MAX

typedef struct {
    const char *name;     /* the column's heading: "supergroup", "region" */
    size_t count;         /* of classes */
    const char **code;    /* for each class: "1", "1a" */
    const char **name_of; /* for each class: a readable name, or NULL */
    uint32_t *of;         /* for each row: its class, or WF_NO_CLASS for noise */
} WfLevel;

/* Levels run from coarse to fine, each nested in the one before. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows, depth;
    WfLevel *levels;
} WfClasses;

WfClasses *wf_classes_new(WfCall *call, const WfKeys *keys);

/* Adds a finer level, coded 1, 2, 3 and so on, to fill in. The pointer lasts until the next. */
WfLevel *wf_classes_add_level(WfClasses *classes, const char *name, size_t count);

/* Adds a level from any labels below `bound` (or WF_NO_CLASS). Classes are numbered within their
 * parent by size, then by smallest id, and coded 1, 1a, 1a1. Unused labels make no class. */
WfLevel *wf_classes_add_labels(WfClasses *classes, const char *name, const uint32_t *labels,
                               size_t bound);

/* Adds a level from each row's code (or NULL). Classes keep their codes, and are in id order. */
WfLevel *wf_classes_add_codes(WfClasses *classes, const char *name, const char *const *codes);

/* The same classes, for these areas. NULL, with the call failed, if one of them is not there. */
const WfClasses *wf_classes_for(WfCall *call, const WfClasses *classes, const WfKeys *keys);

/* Leaves are 0 to leaves - 1, and merge m makes node leaves + m. */
typedef struct {
    uint32_t left, right;
    double height, increase, size;
} WfMerge;

/* A forest if it has fewer than leaves - 1 merges. */
typedef struct {
    WfType type;
    const WfKeys *keys;
    size_t rows, leaves, count;
    uint32_t *leaf; /* for each row; several rows may share one */
    WfMerge *merges;
} WfTree;

/* Row i starts on leaf i if there are as many leaves as rows. */
WfTree *wf_tree_new(WfCall *call, const WfKeys *keys, size_t leaves, size_t merges);
