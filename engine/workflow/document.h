/* One workflow file, with its sections checked for form. */
#pragma once

#include "workflow/node.h"
#include <wardflow/op.h>

#define WF_WORKFLOW_FORMAT "1"

enum { WF_MOST_STEPS = 1000 };

/* A parameter or an input. */
typedef struct {
    WfField field; /* its type is 0 for a parameter that takes the type of where it is used */
    const WfNode *name, *fallback;
} WfDeclared;

typedef struct {
    const WfNode *root;
    const char *path; /* real */
    const char *title, *about;
    size_t count;
    WfDeclared *declared;
    const WfNode *steps, *results, *outputs, *report, *sweep; /* maps; all but steps may be NULL */
} WfDocument;

/* root is the folder that it may read. NULL after a problem. */
const WfDocument *wf_document_read(WfProblems *problems, const char *path, const char *root);

const WfDeclared *wf_document_declared(const WfDocument *document, const char *name);
WfTexts wf_document_declared_names(const void *owner, const WfDocument *document);

/* The path of a shipped workflow, or NULL; and all their names. */
const char *wf_shipped_path(const void *owner, const char *name);
WfTexts wf_shipped_names(const void *owner);

/* A workflow as the user names it: a file, or a shipped one. NULL after a problem. */
const WfDocument *wf_document_open(WfProblems *problems, const char *name);

/* Letters, digits, _ and -. */
bool wf_name_is_valid(const char *name);
