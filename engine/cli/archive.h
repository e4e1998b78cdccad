/* Packs: a run's folder with its inputs, as one zip. */
#pragma once

#include "base/call.h"

/* Each name in the zip, with the file to store under it. The zip appears whole or not at all. */
bool write_pack(WfCall *call, const char *path, WfTexts names, WfTexts files);

/* Makes only plain files and folders, and only inside the folder, which must be empty. */
bool extract_pack(WfCall *call, const char *path, const char *folder);
