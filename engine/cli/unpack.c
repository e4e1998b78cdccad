#include <errno.h>
#include <glib/gstdio.h>

#include "cli/archive.h"
#include "cli/cli.h"
#include "run/folder.h"

static int unpack(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &unpack_command, NULL, argv, 2, 2, &arguments))
        return WF_EXIT_WRONG;
    const char *folder = arguments.item[1];
    if (g_mkdir(folder, 0777) != 0)
        return refuse("cannot make the new folder %s: %s", folder, g_strerror(errno));
    /* The empty folder holds the name, until the whole pack takes its place. */
    g_autofree char *place = g_canonicalize_filename(folder, NULL);
    g_autofree char *draft = g_strconcat(place, ".unpacking-XXXXXX", NULL);
    WfCall *call = wf_call_new(problems);
    if (!g_mkdtemp_full(draft, 0777) || !extract_pack(call, arguments.item[0], draft) ||
        g_rename(draft, place) != 0) {
        wf_fail(call, "cannot write to %s: %s", folder, g_strerror(errno));
        wf_remove_tree(draft);
        g_rmdir(folder);
        return report_failure(call);
    }
    printf("Unpacked into %s. 'wardflow verify %s' reruns it.\n", folder, folder);
    return WF_EXIT_DONE;
}

const Command unpack_command = {"unpack", "ZIP DIR", "Unpack a pack into a new folder.", unpack};
