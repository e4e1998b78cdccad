/* Operations that scripts declare, through the plugin for their language. */
#include <stdlib.h>
#include <string.h>

#include "registry/registry.h"

const WfOperation *wf_script_language(const char *path)
{
    const char *extension = strrchr(path, '.');
    g_autofree char *name = g_strconcat("script", extension, NULL);
    const WfOperation *language = extension ? wf_registry_find(name) : NULL;
    return language && language->op.declare ? language : NULL;
}

const char *wf_script_name(const void *owner, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    const char *extension = strrchr(file, '.');
    return wf_text_n(owner, file, extension ? (size_t)(extension - file) : strlen(file));
}

const WfOperation *wf_script_load_as(WfCall *call, const char *path, const char *name)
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
    const WfOp *declared = language->op.declare(call, path);
    if (!declared)
        return NULL;
    WfOp op = *declared;
    op.name = wf_text(call, name);
    WfOperation *operation =
        (WfOperation *)wf_operation_new(call, call, &op, sizeof op, sizeof(WfField), path);
    if (operation)
        operation->language = language;
    return operation;
}

/* A model names its stages, so a script must not pass for another operation. */
const WfOperation *wf_script_load(WfCall *call, const char *path)
{
    const char *name = wf_script_name(call, path);
    const WfOperation *other = wf_registry_find(name);
    g_autofree char *real = realpath(path, NULL);
    if (other && g_strcmp0(real, other->source) != 0) {
        wf_fail(call, "%s: there is already an operation '%s'; rename the file", path, name);
        return NULL;
    }
    return wf_script_load_as(call, path, name);
}
