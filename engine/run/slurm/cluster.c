/* A run on a cluster, from claiming its folder to gathering. The file that lists the submitted jobs
 * stays until they are gathered or cancelled, so that a later run takes them up. */
#include "run/slurm/cluster.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The plan estimates the data; a job is killed at its limit, and also holds libraries and fonts. */
static constexpr size_t MEMORY_FACTOR = 2;
static constexpr size_t MEMORY_BASE = 400 << 20;

static void release_claim(void *context)
{
    const WfCluster *cluster = context;
    if (cluster->claimed)
        g_unlink(cluster->claim);
}

/* On NFS, a folder's lock holds only within one machine. Making a link is atomic across them. */
static bool claim(WfCluster *cluster)
{
    const char *out = cluster->job->options->out, *host = g_get_host_name();
    wf_defer(cluster->call, release_claim, cluster);
    cluster->claimed = g_mkdir_with_parents(out, 0777) == 0 && symlink(host, cluster->claim) == 0;
    int error = errno;
    g_autofree char *holder = g_file_read_link(cluster->claim, NULL);
    if (!holder)
        return wf_fail(cluster->call, "cannot write to %s: %s", out, g_strerror(error));
    return strcmp(holder, host) == 0 ||
           wf_fail(cluster->call, "a run on %s is writing to %s; if it has died, remove %s", holder,
                   out, cluster->claim);
}

static bool can_share(WfCall *call, const Job *job)
{
    if (!job->store)
        return wf_fail(call, "jobs pass values on through the cache, so --executor slurm cannot go "
                             "with --no-cache; give an empty --cache-dir instead");
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(job->files, NULL);
    for (const char **path = paths; *path; path++)
        if (strcmp(*path, "/dev/stdin") == 0 || g_str_has_prefix(*path, "/dev/fd/"))
            return wf_fail(call, "the cluster's nodes cannot read %s; save it as a file", *path);
    return true;
}

WfCluster *wf_cluster_open(WfCall *call, Job *job)
{
    if (!can_share(call, job) || !wf_slurm_check(call, job->options->slurm))
        return NULL;
    WfCluster *cluster = WF_NEW(job, WfCluster, 1);
    *cluster = (WfCluster){call, job, wf_format(cluster, "%s/" WORK_FOLDER, job->options->out),
                           wf_format(cluster, "%s/.wardflow-host", job->options->out),
                           .fingerprints = WF_NEW(job, const char *, job->course_count)};
    wf_keep(call, cluster);
    for (size_t c = 0; c < job->course_count; c++)
        cluster->fingerprints[c] = wf_course_fingerprint(job, &job->courses[c]);
    return claim(cluster) ? cluster : NULL;
}

static const char *submission_file(const WfCluster *cluster)
{
    return wf_format(cluster->job, "%s/submitted.json", cluster->work);
}

static bool save(WfCall *call, const json_t *json, const char *path)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    g_autoptr(GError) error = NULL;
    return g_file_set_contents(path, text, -1, &error) || wf_fail(call, "%s", error->message);
}

static const char *sweep_fingerprint(const WfCluster *cluster)
{
    json_auto_t *all = wf_json_texts((WfTexts){cluster->job->course_count, cluster->fingerprints});
    return wf_digest_json(cluster->job, all);
}

static WfTexts arrays_of(const WfCluster *cluster)
{
    const json_t *arrays = json_object_get(cluster->submission, "arrays");
    WfTexts ids = {0};
    for (size_t i = 0; i < json_array_size(arrays); i++)
        wf_texts_add(cluster->job, &ids, json_string_value(json_array_get(arrays, i)));
    return ids;
}

/* Each job runs one course, so it holds only that course's files. */
static size_t memory_request(const Job *job)
{
    return MEMORY_BASE + MEMORY_FACTOR * wf_job_estimate(job);
}

static bool submit_arrays(WfCluster *cluster, const char *folder, json_t *tasks)
{
    WfCall *call = cluster->call;
    WfArray array = {folder, .bytes = memory_request(cluster->job)};
    size_t limit = wf_slurm_array_limit(call), total = json_array_size(tasks);
    WfTexts stage_arrays = {0};
    for (; !wf_failed(call) && !wf_signal_caught() && array.first < total;
         array.first += array.count) {
        size_t stage = task_number(json_array_get(tasks, array.first), "stage"), end = array.first;
        while (end < total && task_number(json_array_get(tasks, end), "stage") == stage)
            end++;
        array.count = wf_min(end - array.first, limit);
        const char *id = wf_slurm_submit(call, cluster->job, array);
        if (!id)
            return false;
        json_array_append_new(json_object_get(cluster->submission, "arrays"), json_string(id));
        for (size_t i = 0; i < array.count; i++)
            json_object_set_new(json_array_get(tasks, array.first + i), "job",
                                json_sprintf("%s_%zu", id, i));
        save(call, cluster->submission, submission_file(cluster));
        wf_texts_add(call, &stage_arrays, id);
        if (array.first + array.count == end) {
            array.after = stage_arrays;
            stage_arrays = (WfTexts){0};
        }
    }
    return !wf_failed(call);
}

static bool submit(WfCluster *cluster)
{
    Job *job = cluster->job;
    WfCall *call = cluster->call;
    json_t *tasks = wf_cluster_tasks(cluster);
    size_t missing = 0, total = json_array_size(tasks);
    for (size_t c = 0; c < job->course_count; c++)
        missing += !job->courses[c].finished;
    if (missing < job->course_count && !job->options->quiet)
        wf_progress_say(&job->progress, "Already finished: %zu of %s.", job->course_count - missing,
                        wf_counted(job, job->course_count, "variant"));
    if (!missing)
        return true;
    const char *name = wf_format(job, "%" G_GINT64_FORMAT, g_get_real_time());
    g_autofree char *here = g_get_current_dir();
    const char *folder = wf_format(job, "%s%s%s/%s", *cluster->work == '/' ? "" : here,
                                   *cluster->work == '/' ? "" : "/", cluster->work, name);
    cluster->submission =
        wf_json_own(job, json_pack("{ss ss sO s[]}", "folder", name, "sweep",
                                   sweep_fingerprint(cluster), "tasks", tasks, "arrays"));
    if (g_mkdir_with_parents(wf_finished_folder(job, cluster->work, ""), 0777) != 0 ||
        g_mkdir(folder, 0777) != 0)
        return wf_fail(call, "cannot write to %s: %s", cluster->work, g_strerror(errno));
    if (!save(call, tasks, wf_format(job, "%s/" TASKS_FILE, folder)) ||
        !submit_arrays(cluster, folder, tasks)) {
        if (wf_slurm_cancel(wf_call_new(job), arrays_of(cluster)))
            g_unlink(submission_file(cluster));
        return false;
    }
    if (!job->options->quiet && !wf_signal_caught())
        wf_progress_say(&job->progress, "Submitted %s and %s of shared steps, as Slurm jobs %s.",
                        wf_counted(job, missing, "variant"),
                        wf_counted(job, total - missing, "job"),
                        wf_list(job, arrays_of(cluster), 12));
    return true;
}

/* Takes up the jobs of an earlier run of this same sweep. Those of another must have ended. */
static bool take_up(WfCluster *cluster)
{
    Job *job = cluster->job;
    cluster->submission = wf_json_own(job, json_load_file(submission_file(cluster), 0, NULL));
    if (!cluster->submission ||
        strcmp(wf_json_get(cluster->submission, "sweep"), sweep_fingerprint(cluster)) == 0)
        return true;
    if (wf_cluster_follow(cluster, true))
        return wf_fail(cluster->call,
                       "Slurm jobs %s, of a different run, are still writing to %s; wait for them, "
                       "stop them with scancel, or choose another --out",
                       wf_list(job, arrays_of(cluster), SIZE_MAX), job->options->out);
    cluster->submission = NULL;
    return true;
}

/* True once every job has ended. */
static bool see_through(WfCluster *cluster, int *status)
{
    Job *job = cluster->job;
    if (!take_up(cluster)) {
        *status = WF_EXIT_WRONG;
        return false;
    }
    if (!cluster->submission) {
        wf_cluster_find_finished(cluster);
        if (!submit(cluster))
            return false;
    }
    size_t live = cluster->submission ? wf_cluster_follow(cluster, job->options->slurm->detach) : 0;
    int caught = wf_signal_caught();
    if (caught && caught != SIGHUP) {
        *status = 128 + caught;
        if (wf_slurm_cancel(cluster->call, arrays_of(cluster))) {
            g_unlink(submission_file(cluster));
            wf_fail(cluster->call, "cancelled the jobs; run this again to submit what is missing");
        }
    } else if (live && !wf_failed(cluster->call)) {
        *status = caught ? 128 + caught : WF_EXIT_DONE;
        wf_progress_say(&job->progress, "The jobs go on. Run this again to gather them into %s.",
                        job->options->out);
    }
    return !live && !wf_failed(cluster->call);
}

bool wf_cluster_run(WfCluster *cluster, const WfFolder *folder, int *status)
{
    cluster->claimed = true; /* with the folder's lock held, any claim of this machine's is ours */
    *status = WF_EXIT_FAILED;
    wf_signals_catch(true);
    bool ended = see_through(cluster, status);
    wf_signals_catch(false);
    if (!ended)
        return false;
    wf_cluster_find_finished(cluster);
    g_unlink(submission_file(cluster));
    return wf_cluster_report(cluster) && wf_cluster_stage(cluster, folder);
}

void wf_cluster_tidy(const WfCluster *cluster, bool keep_logs)
{
    wf_remove_tree(keep_logs ? wf_finished_folder(cluster->job, cluster->work, "") : cluster->work);
}
