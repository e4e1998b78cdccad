/* What the subcommands share. */
#pragma once

#include <stdio.h>

#include "run/run.h"

typedef struct {
    const char *name, *arguments, *summary;
    /* argv[0] is the subcommand. What it allocates belongs to problems. Returns the exit status. */
    int (*main)(WfProblems *problems, int argc, char **argv);
} Command;

extern const Command run_command;
extern const Command check_command;
extern const Command graph_command;
extern const Command verify_command;
extern const Command compare_command;
extern const Command pack_command;
extern const Command unpack_command;
extern const Command cache_command;
extern const Command list_command;
extern const Command help_command;
extern const Command inspect_command;
extern const Command new_command;
extern const Command schema_command;
extern const Command reference_command;

const Command *command_find(const char *name);
void print_usage(FILE *stream);

/* Parses the entries (which may be NULL) and --plugin, and loads plugins. False, having said why,
 * unless between `least` and `most` arguments remain; they are left in `arguments`. */
bool parse_options(WfProblems *problems, const Command *command, const GOptionEntry *entries,
                   char **argv, size_t least, size_t most, WfTexts *arguments);

/* An option entry for --set, which fills a char **. */
#define SET_OPTION(settings)                                                                       \
    {"set",       's',                                                                             \
     0,           G_OPTION_ARG_FILENAME_ARRAY,                                                     \
     settings,    "Set a parameter, or any key of any step",                                       \
     "NAME=VALUE"}

#define THREADS_OPTION(count)                                                                      \
    {"threads", 'j', 0, G_OPTION_ARG_INT, count, "Use N threads (default: every core)", "N"}
#define CACHE_OPTION(folder)                                                                       \
    {"cache-dir", 0, 0, G_OPTION_ARG_FILENAME, folder, "Keep the cache here", "DIR"}

/* False, having said why, if the count is wrong. */
bool use_threads(int count);

/* From the NAME=VALUE texts of a repeated option, which may be NULL. */
WfOverrides overrides_of(WfProblems *problems, const char *option, char **texts);

/* The named workflow's variants, with these --sweep options. The count is 0, having said why, if
 * anything is wrong. */
const WfVariant *load_variants(WfProblems *problems, const char *name, const WfLoading *loading,
                               char **sweeps, size_t *count);

/* The first variant, with these --set options, for looking at rather than running; or NULL. */
const WfWorkflow *load_workflow(WfProblems *problems, const char *name, char **settings);

/* Prints why the call failed, and returns WF_EXIT_FAILED. */
int report_failure(const WfCall *call);

/* Prints the problems, and returns WF_EXIT_WRONG. */
int report_problems(WfProblems *problems);

/* Prints "wardflow: ...", and returns WF_EXIT_WRONG. */
int refuse(const char *format, ...) WF_PRINTF(1, 2);
