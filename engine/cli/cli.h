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
    {                                                                                              \
        "set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, settings,                                      \
            "Set a parameter, or any key of any step", "NAME=VALUE"                                \
    }

/* The named workflow with these --set options added to loading. NULL, having said why. */
const WfWorkflow *load_workflow(WfProblems *problems, const char *name, char **settings,
                                WfLoading *loading);

/* Prints the problems, and returns WF_EXIT_WRONG. */
int report_problems(WfProblems *problems);

/* Prints "wardflow: ...", and returns WF_EXIT_WRONG. */
int refuse(const char *format, ...) WF_PRINTF(1, 2);
