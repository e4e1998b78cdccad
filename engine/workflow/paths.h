/* What a workflow may read: its own folder, and what the user names on the command line. */
#pragma once

#include "workflow/node.h"

/* Adds the files that `text`, written at `at`, stands for. Returns NULL, or what is wrong. */
const char *wf_paths_resolve(const void *owner, const WfNode *at, const char *text, bool patterns,
                             WfTexts *paths);

/* The folder that holds path, with links followed. */
const char *wf_path_real_folder(const void *owner, const char *path);

/* The way to path from folder. */
const char *wf_path_from(const void *owner, const char *folder, const char *path);
