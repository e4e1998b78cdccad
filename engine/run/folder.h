/* An output folder. A run writes into a hidden folder inside it, and publishes all or nothing. It
 * replaces what the last run's record lists, if it is unchanged, and nothing else. */
#pragma once

#include "base/call.h"

typedef struct {
    const char *path, *staging;
    WfTexts names, earlier; /* this run's files and the last's, relative to the folder */
    double checked;         /* when the earlier files were found to match their record */
    int lock;
    bool created;
} WfFolder;

/* Takes the folder for a run that will write these files and read those. NULL after wf_fail, if
 * that would overwrite an input or a stranger's file. Unpublished work goes when the call does. */
WfFolder *wf_folder_open(WfCall *call, const char *path, WfTexts names, WfTexts inputs);

bool wf_folder_publish(WfCall *call, WfFolder *folder);

/* Never follows a link. */
void wf_remove_tree(const char *path);

/* A new folder that is removed with the call; NULL after wf_fail. */
const char *wf_temporary_folder(WfCall *call);
