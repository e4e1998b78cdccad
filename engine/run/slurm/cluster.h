/* What the parts of the Slurm executor share. */
#pragma once

#include "run/slurm/slurm.h"

#define WORK_FOLDER ".wardflow-slurm"
#define TASKS_FILE "tasks.json"

/* A task is a JSON object with its `course` (a number), that course's `fingerprint`, a `stage` and
 * a `name`. With `steps`, it runs only those, and puts the results that they list into the cache.
 * Once submitted it has a Slurm `job`, and then a `state`. */
struct WfCluster {
    WfCall *call;
    Job *job;
    const char *work, *claim;
    bool claimed;
    const char **fingerprints; /* by course */
    json_t *submission;        /* its `folder`, `sweep`, `tasks` and Slurm `arrays` */
};

static inline size_t task_number(const json_t *task, const char *member)
{
    return (size_t)json_integer_value(json_object_get(task, member));
}

/* stages.c: the tasks for the courses that are not finished. Each needs only earlier stages. */
json_t *wf_cluster_tasks(const WfCluster *cluster);

/* results.c: a digest of all that decides a course's files. */
const char *wf_course_fingerprint(const Job *job, const Course *course);
const char *wf_finished_folder(const void *owner, const char *work, const char *fingerprint);
const char *wf_failure_file(const void *owner, const char *submission, size_t task);

/* Marks as finished each course whose files are whole, in the work folder or already published. */
void wf_cluster_find_finished(WfCluster *cluster);
bool wf_cluster_stage(WfCluster *cluster, const WfFolder *folder);

/* client.c: Slurm's own commands. Each fails the call with what the command said. */
bool wf_slurm_check(WfCall *call, const WfSlurmOptions *options);
size_t wf_slurm_array_limit(WfCall *call);

typedef struct {
    const char *folder;
    size_t first, count; /* of the tasks */
    size_t bytes;
    WfTexts after; /* arrays that must succeed first */
} WfArray;

/* The new array's id, or NULL. */
const char *wf_slurm_submit(WfCall *call, const Job *job, WfArray array);

/* Sets the `state` of each task that Slurm still knows, its `reason`, and whether it is `live`. */
bool wf_slurm_poll(WfCall *call, json_t *tasks);
bool wf_slurm_cancel(WfCall *call, WfTexts arrays);

/* follow.c: while signals are caught, the last of them is kept instead of ending the program. */
void wf_signals_catch(bool on);
int wf_signal_caught(void);

/* Shows progress until no task is live, or a signal comes; or looks only once. Returns how many
 * tasks are live. Fails the call if Slurm stays out of reach. */
size_t wf_cluster_follow(WfCluster *cluster, bool once);

/* Reports each task that did not succeed. A course that failed on its data gets its failure; if
 * any other is unfinished, this fails the call. */
bool wf_cluster_report(WfCluster *cluster);
