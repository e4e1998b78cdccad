#include "cli/cli.h"
#include "cli/executor.h"
#include "run/slurm/slurm.h"

static int run(WfProblems *problems, int, char **argv)
{
    g_auto(GStrv) settings = NULL;
    g_auto(GStrv) sweeps = NULL;
    g_autofree char *out = NULL, *cache = NULL;
    int threads = 0;
    gboolean quiet = FALSE, no_report = FALSE, no_cache = FALSE, dry_run = FALSE;
    g_auto(Executor) executor = {0};
    const GOptionEntry entries[] = {
        SET_OPTION(&settings),
        {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sweeps,
         "Run once for each value; several make a grid", "NAME=V1,V2"},
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &out, "Write results here (default: out)", "DIR"},
        THREADS_OPTION(&threads),
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "Show what would run, and why", NULL},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &no_cache, "Neither read nor fill the cache", NULL},
        CACHE_OPTION(&cache),
        {"no-report", 0, 0, G_OPTION_ARG_NONE, &no_report, "Skip the report and figures", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Show only notes and errors", NULL},
        EXECUTOR_OPTIONS(&executor),
        {0},
    };
    WfTexts arguments = {0};
    if (!parse_options(problems, &run_command, entries, argv, 1, 1, &arguments) ||
        !use_threads(threads) || !executor_choose(problems, &executor, argv + 1, threads))
        return WF_EXIT_WRONG;
    WfLoading loading = {overrides_of(problems, "--set", settings), .report = !no_report};
    if (executor.chosen && executor.submission)
        loading.only = wf_cluster_variant(executor.chosen) + 1;
    size_t count = 0;
    const WfVariant *variants =
        load_variants(problems, arguments.item[0], &loading, sweeps, &count);
    WfRunOptions options = {out ? out : "out", cache, no_cache,       dry_run,
                            !no_report,        quiet, executor.chosen};
    return count ? wf_run(variants, count, &options) : WF_EXIT_WRONG;
}

const Command run_command = {"run", "WORKFLOW", "Run a workflow file or a shipped workflow.", run};
