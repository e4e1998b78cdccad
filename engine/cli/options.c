/* Reading the command line. */
#include "cli/cli.h"
#include "registry/registry.h"

int refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "wardflow: %s\n", text);
    return WF_EXIT_WRONG;
}

int report_problems(WfProblems *problems)
{
    fputs(wf_problems_text(problems), stderr);
    return WF_EXIT_WRONG;
}

bool parse_options(WfProblems *problems, const Command *command, const GOptionEntry *entries,
                   char **argv, size_t least, size_t most, WfTexts *arguments)
{
    g_auto(GStrv) plugins = NULL;
    g_auto(GStrv) rest = NULL;
    const GOptionEntry common[] = {
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plugins,
         "Load a plugin, or a folder of them", "PATH"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, NULL},
        {0},
    };
    g_set_prgname(wf_format(problems, "wardflow %s", command->name));
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) copy = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &copy, &error))
        return !refuse("%s; see 'wardflow %s --help'", error->message, command->name);
    for (char **argument = rest; argument && *argument; argument++)
        wf_texts_add(problems, arguments, wf_text(problems, *argument));
    if (arguments->count < least || arguments->count > most)
        return !refuse("usage: wardflow %s %s", command->name, command->arguments);
    WfCall *call = wf_call_new(problems);
    return wf_registry_open(call, (const char *const *)plugins) ||
           !refuse("%s", call->journal->failure);
}

int report_failure(const WfCall *call)
{
    refuse("%s", call->journal->failure);
    return WF_EXIT_FAILED;
}

bool use_threads(int count)
{
    if (count < 0)
        return !refuse("--threads must be at least 1");
    wf_threads_set(count);
    return true;
}

WfOverrides overrides_of(WfProblems *problems, const char *option, char **texts)
{
    WfOverrides overrides = {0};
    for (; texts && *texts; texts++)
        wf_overrides_add(problems, &overrides, option, *texts);
    return overrides;
}

const WfVariant *load_variants(WfProblems *problems, const char *name, const WfLoading *loading,
                               char **sweeps, size_t *count)
{
    WfOverrides axes = overrides_of(problems, "--sweep", sweeps);
    const WfDocument *document = wf_document_open(problems, name);
    *count = 0;
    const WfVariant *variants =
        document ? wf_variants_load(problems, document, loading, axes, count) : NULL;
    if (*count == 0)
        report_problems(problems);
    return variants;
}

const WfWorkflow *load_workflow(WfProblems *problems, const char *name, char **settings)
{
    WfLoading loading = {overrides_of(problems, "--set", settings), .report = true,
                         .lenient = true};
    size_t count = 0;
    const WfVariant *variants = load_variants(problems, name, &loading, NULL, &count);
    return count ? variants[0].workflow : NULL;
}
