/* Operations that scripts declare, through the plugin for their language. */
#include <string.h>

#include "registry/registry.h"

const WfOperation *wf_script_language(const char *path)
{
    const char *extension = strrchr(path, '.');
    g_autofree char *name = g_strconcat("script", extension, NULL);
    const WfOperation *language = extension ? wf_registry_find(name) : NULL;
    return language && language->op.declare ? language : NULL;
}

const WfOperation *wf_script_load(WfCall *call, const char *path)
{
    const WfOperation *language = wf_script_language(path);
    if (!language) {
        wf_fail(call,
                "'%s' is neither a workflow nor a script; native code loads only as a plugin "
                "that the user installs or names with --plugin",
                path);
        return NULL;
    }
    call->operation = language;
    const WfOp *op = language->op.declare(call, path);
    WfOperation *operation =
        op ? (WfOperation *)wf_operation_new(call, call, op, sizeof *op, sizeof(WfField), path)
           : NULL;
    if (operation)
        operation->language = language;
    return operation;
}
