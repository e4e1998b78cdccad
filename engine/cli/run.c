#include "cli/cli.h"

static int run(WfProblems *problems, G_GNUC_UNUSED int argc, char **argv)
{
    g_auto(GStrv) settings = NULL;
    g_autofree char *out = NULL, *cache = NULL;
    int threads = 0;
    gboolean quiet = FALSE, no_report = FALSE, no_cache = FALSE;
    const GOptionEntry entries[] = {
        SET_OPTION(&settings),
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &out, "Write results here (default: out)", "DIR"},
        {"threads", 'j', 0, G_OPTION_ARG_INT, &threads, "Use N threads (default: every core)", "N"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &no_cache, "Neither read nor fill the cache", NULL},
        {"cache-dir", 0, 0, G_OPTION_ARG_FILENAME, &cache, "Keep the cache here", "DIR"},
        {"no-report", 0, 0, G_OPTION_ARG_NONE, &no_report, "Skip the report and figures", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Show only notes and errors", NULL},
        {0},
    };
    WfTexts arguments = {0};
    if (!parse_options(problems, &run_command, entries, argv, 1, 1, &arguments))
        return WF_EXIT_WRONG;
    if (threads < 0)
        return refuse("--threads must be at least 1");
    wf_threads_set(threads);
    WfLoading loading = {.report = !no_report};
    const WfWorkflow *workflow = load_workflow(problems, arguments.item[0], settings, &loading);
    return workflow ? wf_run(workflow, &(WfRunOptions){out ? out : "out", quiet}) : WF_EXIT_WRONG;
}

const Command run_command = {"run", "WORKFLOW", "Run a workflow file or a shipped workflow.", run};
