/* A checked workflow: one flat graph of steps, each after those that it needs. */
#pragma once

#include "registry/operation.h"
#include "workflow/document.h"

typedef struct WfStep WfStep;

typedef struct {
    WfStep *step;
    size_t result;
} WfSource;

/* What one key of a step is set to: items for a parameter, sources for a port. */
typedef struct {
    const WfField *field;
    WfTexts items;
    size_t count;
    WfSource *sources;
} WfBinding;

typedef enum {
    WF_STEP,   /* runs if something needs it */
    WF_LEAF,   /* of the top file and used by nothing, or a hook: runs for its own sake */
    WF_OUTPUT, /* writes the file that it is named after */
    WF_REPORT, /* the same, last of all, and is given the run's record */
} WfStepRole;

struct WfStep {
    const char *name; /* outer.inner */
    const WfNode *at;
    const WfOperation *operation;
    WfBinding *bindings; /* one for each of the operation's keys, defaults included */
    WfStepRole role;
    size_t index;
    const WfStep *guards; /* for a hook, the step that it watches */
};

typedef struct {
    const WfDocument *document;
    size_t count;
    WfStep **steps;
    WfTexts notes;
    WfTexts awaited; /* when lenient, the parameters that a run would need */
} WfWorkflow;

/* NAME=VALUE, from the command line or a sweep. */
typedef struct {
    const char *name;
    const WfNode *value;
} WfOverride;

typedef struct {
    size_t count;
    WfOverride *item;
} WfOverrides;

/* Adds text of the form NAME=VALUE, given with the option. False after a problem. */
bool wf_overrides_add(WfProblems *problems, WfOverrides *overrides, const char *option,
                      const char *text);

typedef struct {
    WfOverrides overrides;
    bool report;  /* with the report and figures */
    bool lenient; /* parameters with no value are no problem: for checking a workflow by itself */
    size_t only;  /* the one variant of a sweep to load, counting from 1; 0 loads them all */
} WfLoading;

/* What the variants of a sweep share while they load. */
typedef struct {
    WfProblems *problems;
    GHashTable *files; /* inner workflows and scripts, each read once */
    GStringChunk *texts;
    size_t allowance; /* of values still to expand */
    size_t variants;
    GHashTable *effective; /* the values of the overrides that some variant has used */
} WfShelf;

WfShelf *wf_shelf_new(WfProblems *problems, size_t variants);

/* Owned by the shelf's problems. NULL if there are any. */
const WfWorkflow *wf_workflow_load(WfShelf *shelf, const WfDocument *document,
                                   const WfLoading *loading);

/* A step's name in the flat workflow that a run pins: outer--inner. */
const char *wf_pinned_name(const void *owner, const char *step);

/* The step's parameters, with room after them for `extra` more. */
WfSetting *wf_step_settings(const void *owner, const WfStep *step, size_t extra);

static inline const WfField *wf_source_field(WfSource source)
{
    return source.step->operation->results.item[source.result];
}
