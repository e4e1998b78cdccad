/* Finds plugins and holds their operations, for the life of the process. Main thread only. */
#pragma once

#include "registry/operation.h"

/* Loads the plugins that the user installed or named: those in their plugin folder, in
 * WARDFLOW_PLUGIN_PATH, and in `named` (files or folders; may be NULL). A Lua file there is a
 * plugin of one operation. Built-in plugins load when first needed. */
bool wf_registry_open(WfCall *call, const char *const *named);

const WfOperation *wf_registry_find(const char *name);

/* Every operation's name, sorted. */
WfTexts wf_registry_names(const void *owner);

/* True if a plugin of this name (its file's, without .so) is loaded or built in. */
bool wf_registry_has_plugin(const char *name);

/* A path in the installation's shared data, which lies beside the library wherever that is moved.
 */
const char *wf_installed_path(const void *owner, const char *relative);

/* The file that the engine itself was loaded from. */
const char *wf_engine_file(void);

/* The paths in a folder that end with the suffix, sorted. */
WfTexts wf_folder_files(const void *owner, const char *folder, const char *suffix);

/* The operation that loads scripts with this file's extension, or NULL. */
const WfOperation *wf_script_language(const char *path);

/* A script's operation is named after its file, without the extension. */
const char *wf_script_name(const void *owner, const char *path);

/* The operation that a script declares, owned by the call; NULL after wf_fail. */
const WfOperation *wf_script_load_as(WfCall *call, const char *path, const char *name);
const WfOperation *wf_script_load(WfCall *call, const char *path);
