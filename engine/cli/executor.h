/* The options of `wardflow run` that say where it runs. */
#pragma once

#include "run/run.h"

typedef struct {
    char *name, *partition, *account, *time, **sbatch, *submission;
    gboolean detach;
    int first_task;
    const WfSlurmOptions *chosen; /* NULL for this machine */
} Executor;

// clang-format off
#define EXECUTOR_OPTIONS(e)                                                                        \
    {"executor", 0, 0, G_OPTION_ARG_FILENAME, &(e)->name,                                          \
     "Where to run: local (the default) or slurm", "NAME"},                                        \
    {"partition", 0, 0, G_OPTION_ARG_FILENAME, &(e)->partition, "Slurm's partition", "NAME"},      \
    {"account", 0, 0, G_OPTION_ARG_FILENAME, &(e)->account, "Slurm's account", "NAME"},            \
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &(e)->time, "Each Slurm job's time limit", "H:M:S"},     \
    {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(e)->sbatch,                                    \
     "Pass on to sbatch, as in --sbatch=--qos=long", "OPTION"},                                    \
    {"detach", 0, 0, G_OPTION_ARG_NONE, &(e)->detach,                                              \
     "Submit the Slurm jobs, and gather them in a later run", NULL},                               \
    {"submission", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &(e)->submission, NULL, NULL},  \
    {"first-task", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_INT, &(e)->first_task, NULL, NULL}
// clang-format on

/* Sets `chosen` from the parsed options. False, having said why, if they are wrong. */
bool executor_choose(const void *owner, Executor *executor, char **arguments, int threads);

void executor_clear(Executor *executor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Executor, executor_clear)
