/* A YAML document as a tree whose nodes know where they came from. */
#pragma once

#include "base/memory.h"
#include <wardflow/text.h>

/* A file, or the command line. */
typedef struct {
    const char *name;
    const char *folder; /* that its paths are relative to */
    const char *root;   /* that its paths must stay inside; NULL for the command line */
} WfOrigin;

typedef enum { WF_NODE_TEXT, WF_NODE_LIST, WF_NODE_MAP } WfNodeKind;

typedef struct WfNode {
    WfNodeKind kind;
    const WfOrigin *origin;
    size_t line, column; /* from 1 */
    const char *text;    /* NULL for a null */
    size_t count;
    const struct WfNode **item, **key;
} WfNode;

enum { WF_MOST_PROBLEMS = 100 };

/* Everything that is wrong, gathered in one pass. It owns all that is made while loading. */
typedef struct WfProblems {
    size_t count;
    struct WfProblem {
        const WfOrigin *origin;
        size_t line;
        const char *text;
    } *item;
    struct WfProblems *outer; /* if set, this one is only scratch, and problems go there */
} WfProblems;

void wf_problem(WfProblems *problems, const WfNode *at, const char *format, ...) WF_PRINTF(3, 4);

/* One line each, in the order of the file. */
const char *wf_problems_text(WfProblems *problems);

/* "city.yaml:12:19" */
const char *wf_node_place(const void *owner, const WfNode *node);

/* NULL after a problem. */
const WfNode *wf_node_read(WfProblems *problems, const char *path, const WfOrigin *origin);

/* Text that stands where `at` does. */
const WfNode *wf_node_text(const void *owner, const WfNode *at, const char *text);

/* A key's position in a map, or -1. */
ptrdiff_t wf_node_find(const WfNode *map, const char *key);

/* A map's value, or NULL; the map may be NULL. */
const WfNode *wf_node_get(const WfNode *map, const char *key);
const char *wf_node_get_text(const WfNode *map, const char *key);
WfTexts wf_node_keys(const void *owner, const WfNode *map);

static inline bool wf_node_is_null(const WfNode *node)
{
    return !node || (node->kind == WF_NODE_TEXT && !node->text);
}
