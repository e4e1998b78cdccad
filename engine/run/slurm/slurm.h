/* Runs a job's courses on a Slurm cluster. Each worker is this program again, given the same
 * command line and one task. Workers pass values on through the cache, and leave each finished
 * course in a work folder inside the output folder, from where it is gathered. */
#pragma once

#include "run/folder.h"
#include "run/job.h"

typedef struct WfCluster WfCluster;

/* Checks that the job can go to a cluster, and claims its output folder against other machines.
 * NULL after wf_fail. */
WfCluster *wf_cluster_open(WfCall *call, Job *job);

/* Submits what is missing, waits, and stages every course as a local run would. If not, returns
 * false with the exit status. */
bool wf_cluster_run(WfCluster *cluster, const WfFolder *folder, int *status);

/* Once published, the workers' copies can go; their logs too, if nothing failed. */
void wf_cluster_tidy(const WfCluster *cluster, bool keep_logs);

/* The one variant that a worker needs. Loading all of a large sweep would outgrow its memory. */
size_t wf_cluster_variant(const WfSlurmOptions *options);

/* A worker: does the task that Slurm's array index picks. Returns the exit status. */
int wf_cluster_work(const WfVariant *variants, size_t count, const WfRunOptions *options,
                    WfStore *store);
