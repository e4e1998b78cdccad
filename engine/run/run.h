/* Runs checked workflows and publishes their outputs. */
#pragma once

#include "workflow/sweep.h"

enum { WF_EXIT_DONE = 0, WF_EXIT_FAILED = 1, WF_EXIT_WRONG = 2 };

typedef struct {
    const char *const *arguments; /* of `wardflow run`, for the workers to be given too */
    WfTexts sbatch;               /* options to pass on */
    bool detach;
    const char *submission; /* set for a worker: the folder that lists the tasks */
    int first_task;         /* of the worker's array */
} WfSlurmOptions;

typedef struct {
    const char *out;
    const char *cache_dir; /* NULL for the user's own */
    bool no_cache, dry_run, report, quiet;
    const WfSlurmOptions *slurm; /* NULL to run on this machine */
} WfRunOptions;

/* One workflow, or the named variants of a sweep. Reports as it goes; returns the exit status. */
int wf_run(const WfVariant *variants, size_t count, const WfRunOptions *options);
