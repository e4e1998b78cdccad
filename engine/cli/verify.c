#include "run/record/verify.h"
#include "cli/archive.h"
#include "cli/cli.h"
#include "run/folder.h"

static int verify(WfProblems *problems, int, char **argv)
{
    g_auto(GStrv) settings = NULL;
    int threads = 0;
    gboolean no_pictures = FALSE;
    const GOptionEntry entries[] = {
        {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Say where an input is now",
         "NAME=FILE"},
        {"no-pictures", 0, 0, G_OPTION_ARG_NONE, &no_pictures,
         "Do not compare pictures, which depend on fonts", NULL},
        THREADS_OPTION(&threads),
        {0},
    };
    WfTexts arguments = {0};
    if (!parse_options(problems, &verify_command, entries, argv, 1, 1, &arguments) ||
        !use_threads(threads))
        return WF_EXIT_WRONG;
    WfOverrides moved = overrides_of(problems, "--set", settings);
    if (problems->count)
        return report_problems(problems);
    WfCall *call = wf_call_new(problems);
    const char *folder = arguments.item[0];
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return refuse("no folder or pack '%s'", folder);
    if (g_file_test(folder, G_FILE_TEST_IS_REGULAR)) {
        folder = wf_temporary_folder(call);
        if (!folder || !extract_pack(call, arguments.item[0], folder))
            return report_failure(call);
    }
    return wf_verify(call, folder, &(WfVerifying){arguments.item[0], moved, !no_pictures})
               ? WF_EXIT_DONE
               : report_failure(call);
}

const Command verify_command = {"verify", "DIR|ZIP",
                                "Rerun a run without the cache, and check that the results agree.",
                                verify};
