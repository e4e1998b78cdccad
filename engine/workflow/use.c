/* What a step's `use` names: an operation, a script or another workflow. */
#include <string.h>

#include "registry/registry.h"
#include "workflow/paths.h"
#include "workflow/scope.h"

enum { MOST_NESTING = 16 };

/* What was read from the file before, or else an empty place to keep it. */
static Used *shelved(const Loader *loader, const char *path, const char *root)
{
    WfShelf *shelf = loader->shelf;
    const char *key = wf_format(loader->problems, "%s\n%s", path, root);
    Used *used = g_hash_table_lookup(shelf->files, key);
    if (!used)
        g_hash_table_insert(shelf->files, (void *)wf_text(shelf, key),
                            used = WF_NEW(shelf, Used, 1));
    return used;
}

static Used use_workflow(Scope *scope, const char *subject, const WfNode *use, const char *path,
                         const char *root)
{
    WfProblems *problems = scope->loader->problems;
    WfShelf *shelf = scope->loader->shelf;
    Used *used = shelved(scope->loader, path, root);
    if (!used->tried)
        used->document = wf_document_read(shelf->problems, path, wf_text(shelf, root));
    used->tried = true;
    const WfDocument *document = used->document;
    int depth = 0;
    for (const Scope *outer = scope; document && outer; outer = outer->outer) {
        bool again = strcmp(outer->document->path, document->path) == 0;
        if (again || ++depth == MOST_NESTING) {
            wf_problem(problems, use, "%s: %s", subject,
                       again ? wf_format(problems, "the workflow %s uses itself", path)
                             : "workflows are nested more than 16 deep");
            return (Used){0};
        }
    }
    return (Used){.document = document};
}

static Used use_script(Scope *scope, const char *subject, const WfNode *use, const char *path)
{
    Used *used = shelved(scope->loader, path, "");
    if (used->tried)
        return *used;
    WfCall *call = wf_call_new(scope->loader->shelf);
    WfOperation *operation = (WfOperation *)wf_script_load(call, wf_text(call, path));
    if (operation)
        operation->by_path = true;
    else
        wf_problem(scope->loader->problems, use, "%s: %s", subject, call->journal->failure);
    return *used = (Used){.operation = operation, .tried = true};
}

static Used use_file(Scope *scope, const char *subject, const WfNode *use)
{
    WfProblems *problems = scope->loader->problems;
    WfTexts paths = {0};
    const char *problem = wf_paths_resolve(problems, use, use->text, false, &paths);
    if (problem) {
        wf_problem(problems, use, "%s: %s", subject, problem);
        return (Used){0};
    }
    const char *path = paths.item[0], *root = use->origin->root;
    if (g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml"))
        return use_workflow(scope, subject, use, path,
                            root ? root : wf_path_real_folder(problems, path));
    return use_script(scope, subject, use, path);
}

Used wf_resolve_use(Scope *scope, const char *subject, const WfNode *use)
{
    WfProblems *problems = scope->loader->problems;
    const char *name = use->text, *shipped = wf_shipped_path(problems, name);
    if (shipped)
        return use_workflow(scope, subject, use, shipped, wf_path_real_folder(problems, shipped));
    const WfOperation *operation = strchr(name, '/') ? NULL : wf_registry_find(name);
    if (operation && (wf_operation_writes(operation) || operation->op.declare)) {
        wf_problem(problems, use, "%s: %s is not a step%s", subject, name,
                   operation->op.declare ? "; give the script's path"
                                         : "; name the file under 'outputs'");
        return (Used){0};
    }
    if (operation)
        return (Used){.operation = operation};
    WfTexts found = {0};
    if (strchr(name, '/') || g_str_has_suffix(name, ".yaml") ||
        !wf_paths_resolve(problems, use, name, false, &found))
        return use_file(scope, subject, use);

    WfTexts known = wf_registry_names(problems), workflows = wf_shipped_names(problems);
    for (size_t i = 0; i < workflows.count; i++)
        wf_texts_add(problems, &known, workflows.item[i]);
    const char *hint = wf_suggest(problems, name, known);
    wf_problem(problems, use, "%s: no operation '%s'%s", subject, name,
               *hint ? hint : "; 'wardflow list' shows them all");
    return (Used){0};
}
