/* What the files of this folder share while they expand documents into one graph. */
#pragma once

#include "workflow/workflow.h"

typedef struct Scope Scope;

/* A key's value, with the scope in which its $parameters and step names are read. */
typedef struct {
    const char *name;
    const WfNode *key, *value;
    Scope *scope;  /* NULL for an override: its text is literal, and names the steps beside it */
    bool *used;    /* for an override, set once it has had an effect or been reported */
    bool replaces; /* it was laid over what the file says */
} Given;

typedef struct {
    size_t count;
    Given *item;
} Givens;

typedef enum { UNSEEN, EXPANDING, PRESENT, ABSENT, BROKEN } State;

/* A step of a document: one step of the graph, or a scope of them. */
typedef struct {
    State state;
    WfStep *step;
    Scope *inner;
    bool referred_to;
} Entry;

typedef struct {
    WfProblems *problems; /* scratch for this variant */
    WfShelf *shelf;
    WfWorkflow *workflow;
    const WfLoading *loading;
    size_t budget; /* of entries still to expand */
} Loader;

struct Scope {
    Loader *loader;
    Scope *outer;
    const WfDocument *document;
    const char *prefix; /* "outer." */
    Givens given;       /* parameters, inputs, and dotted keys for its steps */
    Entry *entries;
    WfTexts trail; /* the steps being expanded, to name a cycle */
    bool left_out;
};

/* workflow.c: counts a value against the allowance. False, after a problem, once that is spent. */
bool wf_loader_spend(Loader *loader, const WfNode *node);

/* compact.c */
const WfWorkflow *wf_workflow_compact(WfShelf *shelf, const WfWorkflow *workflow);

/* givens.c: parameters */
void wf_givens_put(const void *owner, Givens *givens, Given given);
const Given *wf_givens_find(Givens givens, const char *name);

typedef struct {
    size_t count;
    const WfNode **item; /* text */
    bool listed;         /* written as a list, so not to be split at commas */
    const char *missing; /* a parameter that had no value, as --set would name it */
    bool is_text;        /* a parameter declares it so */
    bool broken;
} Evaluated;

/* Replaces $parameters. With `effective`, the overrides that it meets count as used. */
Evaluated wf_evaluate(Loader *loader, const Given *given, bool effective);

Evaluated wf_parameter_value(Scope *scope, const WfNode *name, bool effective);

/* Sets a parameter's binding. False after a problem. */
bool wf_bind_parameter(Loader *loader, const char *subject, const WfNode *at, const Given *given,
                       WfBinding *binding, bool effective);
void wf_check_parameters(Scope *scope);

/* conditions.c */
bool wf_condition_holds(Loader *loader, const Given *when);

/* wiring.c: ports */
State wf_bind_port(Scope *scope, const char *subject, const WfNode *at, const Given *given,
                   WfBinding *binding);

/* expand.c: steps */
Entry *wf_expand_entry(Scope *scope, size_t index, const WfNode *from);
void wf_expand_scope(Scope *scope);

/* Binds and checks a step, and adds it to the graph unless it is absent or broken. */
State wf_add_step(Scope *scope, WfStep *step, Givens keys, bool wanted);
WfStep *wf_step_new(Loader *loader, const char *name, const WfNode *at,
                    const WfOperation *operation);
Givens wf_givens_of_map(Scope *scope, const WfNode *map);

/* use.c: what `use` names; one of the two is set, or neither after a problem. */
typedef struct {
    const WfOperation *operation;
    const WfDocument *document;
    bool tried; /* on the shelf: the file has been read, even if in vain */
} Used;

Used wf_resolve_use(Scope *scope, const char *subject, const WfNode *use);

/* outputs.c */
void wf_add_outputs(Scope *top);
void wf_add_report(Scope *top);
