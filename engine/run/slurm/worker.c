/* One task of a submission, on a node of the cluster. */
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "run/record/record.h"
#include "run/slurm/cluster.h"

static size_t slurm_number(const char *variable, size_t otherwise)
{
    const char *text = g_getenv(variable);
    return text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

static size_t own_number(const WfSlurmOptions *options)
{
    return (size_t)options->first_task + slurm_number("SLURM_ARRAY_TASK_ID", 0);
}

static const json_t *own_task(const void *owner, const WfSlurmOptions *options)
{
    const char *path = wf_format(owner, "%s/" TASKS_FILE, options->submission);
    return json_array_get(wf_json_own(owner, json_load_file(path, 0, NULL)), own_number(options));
}

size_t wf_cluster_variant(const WfSlurmOptions *options)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    return task_number(own_task(scratch, options), "course");
}

/* A step that fails here fails again in the courses that need it, which report it; the others
 * must still run. So this task succeeds all the same. */
static void run_shared_steps(Job *job, const json_t *steps)
{
    Course *course = job->courses;
    size_t count = course->variant->workflow->count;
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    for (size_t s = 0; s < json_array_size(steps); s++) {
        const json_t *step = json_array_get(steps, s), *shared = json_object_get(step, "shared");
        Node *node = course->nodes[task_number(step, "index")];
        g_hash_table_add(needed, node);
        for (size_t r = 0; r < node->step->operation->results.count; r++)
            node->slots[r].shared = json_is_true(json_array_get(shared, r));
    }
    for (size_t i = count; i-- > 0;) {
        if (!g_hash_table_contains(needed, course->nodes[i]))
            course->nodes[i] = NULL;
        for (size_t n = 0; course->nodes[i] && n < course->nodes[i]->input_count; n++)
            g_hash_table_add(needed, course->nodes[i]->inputs[n].node);
    }
    wf_job_plan(job);
    if (!wf_course_run_steps(job, course, WF_LEAF, NULL))
        wf_progress_say(&job->progress, "%s", course->failure);
}

/* The course is written under a name of its own, and is finished by one rename. */
static bool run_whole_course(WfCall *call, Job *job, const char *submission, size_t task,
                             const char *fingerprint)
{
    Course *course = job->courses;
    g_autofree char *work = g_path_get_dirname(submission);
    g_autofree char *draft = g_strdup_printf("%s/%zu.XXXXXX", submission, task);
    if (!g_mkdtemp_full(draft, 0777))
        return wf_fail(call, "cannot write to %s: %s", submission, g_strerror(errno));
    wf_job_plan(job);
    wf_course_run(job, course, draft);
    if (course->failure) {
        g_file_set_contents(wf_failure_file(call, submission, task), course->failure, -1, NULL);
        return false;
    }
    json_object_set_new(course->record, "slurm",
                        json_pack("{so so ss}", "job", wf_json_text(g_getenv("SLURM_JOB_ID")),
                                  "node", wf_json_text(g_getenv("SLURMD_NODENAME")), "fingerprint",
                                  fingerprint));
    const char *finished = wf_finished_folder(call, work, fingerprint);
    wf_remove_tree(finished);
    return wf_record_write(call, course->record, course->folder) &&
           (g_rename(course->folder, finished) == 0 ||
            wf_fail(call, "cannot write %s: %s", finished, g_strerror(errno)));
}

static bool work(WfCall *call, const WfVariant *variants, size_t count, const WfRunOptions *options,
                 WfStore *store)
{
    const char *submission = options->slurm->submission;
    size_t number = own_number(options->slurm);
    const json_t *task = own_task(call, options->slurm);
    if (!task)
        return wf_fail(call, "cannot read task %zu from %s/" TASKS_FILE, number, submission);
    size_t course = task_number(task, "course");
    const char *fingerprint = wf_json_get(task, "fingerprint");
    Job *job = course < count ? wf_job_new(call, &variants[course], 1, options, store) : NULL;
    if (!job || strcmp(wf_course_fingerprint(job, job->courses), fingerprint) != 0)
        return wf_fail(call, "the workflow, its inputs, the plugins or the BLAS on this node are "
                             "not those that were submitted; put them on a shared file system, "
                             "and leave them unchanged until the jobs end");
    const json_t *steps = json_object_get(task, "steps");
    if (steps)
        run_shared_steps(job, steps);
    if (store->trouble)
        return wf_fail(call, "cannot write to the cache at %s: %s", store->folder, store->trouble);
    return steps || run_whole_course(call, job, submission, number, fingerprint);
}

int wf_cluster_work(const WfVariant *variants, size_t count, const WfRunOptions *options,
                    WfStore *store)
{
    g_autoptr(WfOwner) owner = wf_owner_new();
    WfCall *call = wf_call_new(owner);
    WfRunOptions logged = *options;
    logged.quiet = false;
    wf_threads_set((int)slurm_number("SLURM_CPUS_PER_TASK", 1));
    bool done = work(call, variants, count, &logged, store);
    if (wf_failed(call))
        fprintf(stderr, "wardflow: %s\n", call->journal->failure);
    return done ? WF_EXIT_DONE : WF_EXIT_FAILED;
}
