/* Watches submitted tasks, and says how they ended. */
#include <signal.h>
#include <string.h>

#include "registry/registry.h"
#include "run/slurm/cluster.h"

enum { MOST_SILENCES = 20, LOG_LINES = 5, MOST_REPORTED = 10 };
static constexpr double FIRST_PAUSE = 0.25;
static constexpr double LONGEST_PAUSE = 15;
static constexpr double PAUSE_GROWTH = 1.15;

static volatile sig_atomic_t caught;

static void keep_signal(int number)
{
    caught = number;
}

void wf_signals_catch(bool on)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static struct sigaction before[G_N_ELEMENTS(numbers)];
    const struct sigaction keep = {.sa_handler = keep_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], on ? &keep : &before[i], on ? &before[i] : NULL);
    if (on && before[2].sa_handler == SIG_IGN) /* under nohup */
        sigaction(SIGHUP, &before[2], NULL);
}

int wf_signal_caught(void)
{
    return caught;
}

static bool is(const json_t *task, const char *member, const char *text)
{
    return strcmp(wf_json_get(task, member), text) == 0;
}

static const char *tally(const void *owner, const json_t *tasks, size_t *live)
{
    size_t waiting = 0, failed = 0, count = json_array_size(tasks);
    const char *reason = "";
    *live = 0;
    for (size_t t = 0; t < count; t++) {
        const json_t *task = json_array_get(tasks, t);
        bool alive = json_is_true(json_object_get(task, "live"));
        *live += alive;
        failed += !alive && json_object_get(task, "live") && !is(task, "state", "COMPLETED");
        if (alive && is(task, "state", "PENDING") && waiting++ == 0 && !is(task, "reason", "None"))
            reason = wf_format(owner, " (%s)", wf_json_get(task, "reason"));
    }
    return wf_format(owner, "%zu of %s ended%s, %zu running, %zu waiting%s", count - *live,
                     wf_counted(owner, count, "job"),
                     failed ? wf_format(owner, " (%zu failed)", failed) : "", *live - waiting,
                     waiting, reason);
}

static void rest(double seconds)
{
    gint64 until = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    while (!caught && g_get_monotonic_time() < until)
        g_usleep(G_USEC_PER_SEC / 20);
}

size_t wf_cluster_follow(WfCluster *cluster, bool once)
{
    Job *job = cluster->job;
    json_t *tasks = json_object_get(cluster->submission, "tasks");
    const char *shown = NULL;
    size_t live = json_array_size(tasks), silences = 0;
    double pause = FIRST_PAUSE;
    while (!caught) {
        g_autoptr(WfOwner) scratch = wf_owner_new();
        WfCall *call = wf_call_new(scratch);
        silences = wf_slurm_poll(call, tasks) ? 0 : silences + 1;
        const char *line = silences ? call->journal->failure : tally(scratch, tasks, &live);
        if (silences && (once || silences == MOST_SILENCES))
            wf_fail(cluster->call, "%s; run this again to gather the jobs", line);
        else if (!job->options->quiet && g_strcmp0(line, shown) != 0)
            wf_progress_say(&job->progress, "%s", shown = wf_text(job, line));
        if (once || !live || wf_failed(cluster->call))
            break;
        rest(pause);
        pause = MIN(pause * PAUSE_GROWTH, LONGEST_PAUSE);
    }
    return live;
}

static const char *ending_of(const json_t *task)
{
    return is(task, "state", "TIMEOUT") ? "ran out of time; raise --time"
           : is(task, "state", "OUT_OF_MEMORY")
               ? "ran out of memory; raise it with --sbatch=--mem=SIZE"
           : is(task, "state", "CANCELLED") ? "was cancelled"
           : is(task, "state", "NODE_FAIL") ? "lost its node"
           : is(task, "state", "FAILED")    ? "failed or was killed"
                                            : "ended with no result";
}

static void show_log(Job *job, const json_t *task, const char *log)
{
    g_autofree char *text = NULL;
    bool logged = g_file_get_contents(log, &text, NULL, NULL);
    wf_progress_say(&job->progress, "job %s, for %s, %s. %s %s", wf_json_get(task, "job"),
                    wf_json_get(task, "name"), ending_of(task),
                    logged ? "Its log is" : "It never started, or could not write", log);
    g_auto(GStrv) lines = g_strsplit(logged ? g_strstrip(text) : "", "\n", -1);
    size_t count = g_strv_length(lines);
    for (size_t i = count - wf_min(count, LOG_LINES); i < count; i++)
        wf_progress_say(&job->progress, "    %s", lines[i]);
}

bool wf_cluster_report(WfCluster *cluster)
{
    Job *job = cluster->job;
    const char *folder =
        wf_format(job, "%s/%s", cluster->work, wf_json_get(cluster->submission, "folder"));
    const json_t *tasks = json_object_get(cluster->submission, "tasks");
    size_t lost = 0, reported = 0, broken_stage = SIZE_MAX;
    wf_folder_files(job, folder, ""); /* so that NFS looks again */
    for (size_t t = 0; t < json_array_size(tasks); t++) {
        const json_t *task = json_array_get(tasks, t);
        Course *course = &job->courses[task_number(task, "course") % job->course_count];
        const char *log = wf_format(job, "%s/%s.log", folder, wf_json_get(task, "job"));
        bool shared = json_object_get(task, "steps") != NULL;
        g_autofree char *failure = NULL;
        if (shared ? !json_object_get(task, "live") || is(task, "state", "COMPLETED")
                   : course->finished)
            continue;
        if (g_file_get_contents(wf_failure_file(job, folder, t), &failure, NULL, NULL)) {
            course->failure = wf_text(job, failure);
            wf_progress_say(&job->progress, "%s failed: %s\n    The log of job %s is %s",
                            wf_json_get(task, "name"), failure, wf_json_get(task, "job"), log);
        } else if (task_number(task, "stage") <= broken_stage) {
            broken_stage = task_number(task, "stage"); /* later ones were never started */
            if (reported++ < MOST_REPORTED)
                show_log(job, task, log);
        }
    }
    if (reported > MOST_REPORTED)
        wf_progress_say(&job->progress, "The logs of %zu more such jobs are in %s",
                        reported - MOST_REPORTED, folder);
    for (size_t c = 0; c < job->course_count; c++)
        lost += !job->courses[c].finished && !job->courses[c].failure;
    return !lost || wf_fail(cluster->call,
                            "%zu of %s did not finish, so nothing was published. Run this again to "
                            "submit only what is missing",
                            lost, wf_counted(job, job->course_count, "variant"));
}
