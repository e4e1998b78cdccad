/* Slurm's commands. They are started with lists of arguments, never through a shell. */
#include <cblas.h>
#include <string.h>
#include <unistd.h>

#include "run/slurm/cluster.h"

/* Every job has this same script. Users' text reaches it only as arguments, which it passes on. */
static const char SCRIPT[] = "#!/bin/sh\n"
                             "cd \"$1\" || exit\n"
                             "while shift && [ \"$1\" != -- ]; do export \"$1\"; done\n"
                             "shift\n"
                             "exec \"$@\"\n";

static void add_all(const void *owner, WfTexts *words, const char *const *more)
{
    for (; *more; more++)
        wf_texts_add(owner, words, *more);
}

/* Ctrl-C must not stop sbatch between submitting a job and saying which. */
static void leave_group(void *)
{
    setpgid(0, 0);
}

/* What the command printed; NULL after wf_fail. */
static const char *ask(WfCall *call, WfTexts words)
{
    /* A user's defaults for these two would hide jobs from them. */
    g_auto(GStrv) environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            environment = g_environ_unsetenv(environment, *name);
    wf_texts_add(call, &words, NULL);
    g_autofree char *said = NULL, *complaint = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)words.item, environment, G_SPAWN_SEARCH_PATH, leave_group, NULL,
                     &said, &complaint, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return wf_text(call, said);
    wf_fail(call, "%s failed: %s", words.item[0],
            complaint && *complaint ? g_strchomp(complaint) : error->message);
    return NULL;
}

static const char *find_option(const WfSlurmOptions *options, const char *pattern)
{
    for (size_t i = 0; i < options->sbatch.count; i++)
        if (g_regex_match_simple(pattern, options->sbatch.item[i], G_REGEX_RAW, 0))
            return options->sbatch.item[i];
    return NULL;
}

bool wf_slurm_check(WfCall *call, const WfSlurmOptions *options)
{
    const char *taken = find_option(options, "^-[adoeDMW]|^--(array|dependency|output|error|chdir|"
                                             "clusters?|wait|wrap|test-only)(=|$)");
    if (taken)
        return wf_fail(call,
                       "sbatch's %s cannot be passed on, since wardflow arranges and follows "
                       "the jobs itself",
                       taken);
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    return sbatch || wf_fail(call, "--executor slurm needs sbatch, which is not on the PATH; run "
                                   "this on a cluster's login node, or leave --executor out");
}

size_t wf_slurm_array_limit(WfCall *call)
{
    WfTexts words = {0};
    add_all(call, &words, WF_NAMES("scontrol", "show", "config"));
    const char *config = ask(call, words);
    size_t limit = SIZE_MAX;
    for (const char *const *key = WF_NAMES("\nMaxArraySize", "max_array_tasks"); config && *key;
         key++) {
        const char *at = strstr(config, *key);
        if (at)
            limit = wf_min(limit, g_ascii_strtoull(at + strcspn(at, "0123456789"), NULL, 10));
    }
    if (limit == 0)
        wf_fail(call, "this cluster allows no job arrays: its MaxArraySize is 0");
    return limit;
}

/* What decides plugins, limits and results goes to the worker whatever sbatch exports. */
static void add_environment(WfCall *call, const Job *job, WfTexts *words)
{
    g_auto(GStrv) environment = g_get_environ();
    for (char **entry = environment; *entry; entry++)
        if (g_regex_match_simple("^(WARDFLOW_\\w+|OPENBLAS_\\w+|LD_LIBRARY_PATH)=", *entry,
                                 G_REGEX_RAW, 0))
            wf_texts_add(call, words, wf_text(call, *entry));
    add_all(call, words,
            WF_NAMES(wf_format(call, "XDG_DATA_HOME=%s", g_get_user_data_dir()),
                     wf_format(call, "WARDFLOW_CACHE_DIR=%s", job->store->folder),
                     wf_format(call, "OPENBLAS_CORETYPE=%s", openblas_get_corename())));
}

const char *wf_slurm_submit(WfCall *call, const Job *job, WfArray array)
{
    const WfSlurmOptions *options = job->options->slurm;
    const char *script = wf_format(call, "%s/job.sh", array.folder);
    g_autoptr(GError) error = NULL;
    g_autofree char *here = g_get_current_dir(),
                    *program = g_file_read_link("/proc/self/exe", &error);
    if (!program || !g_file_set_contents(script, SCRIPT, -1, &error)) {
        wf_fail(call, "%s", error->message);
        return NULL;
    }
    if (strchr(array.folder, '\\')) {
        wf_fail(call, "Slurm cannot keep logs in a path with a backslash; choose another --out");
        return NULL;
    }
    g_autoptr(GString) logs = g_string_new(array.folder);
    g_string_replace(logs, "%", "%%", 0);
    WfTexts words = {0};
    add_all(call, &words, WF_NAMES("sbatch", "--job-name=wardflow"));
    if (!find_option(options, "^--mem(-per-[cg]pu)?(=|$)"))
        wf_texts_add(call, &words, wf_format(call, "--mem=%zuM", (array.bytes >> 20) + 1));
    for (size_t i = 0; i < options->sbatch.count; i++)
        wf_texts_add(call, &words, options->sbatch.item[i]);
    add_all(call, &words,
            WF_NAMES("--ntasks=1", "--parsable", "--kill-on-invalid-dep=yes",
                     wf_format(call, "--output=%s/%%A_%%a.log", logs->str),
                     wf_format(call, "--chdir=%s", array.folder),
                     wf_format(call, "--array=0-%zu", array.count - 1)));
    const char *dependency = "--dependency=afterok";
    for (size_t i = 0; i < array.after.count; i++)
        dependency = wf_format(call, "%s:%s", dependency, array.after.item[i]);
    if (array.after.count)
        wf_texts_add(call, &words, dependency);
    add_all(call, &words, WF_NAMES(script, here));
    add_environment(call, job, &words);
    add_all(call, &words,
            WF_NAMES("--", program, "run", wf_format(call, "--submission=%s", array.folder),
                     wf_format(call, "--first-task=%zu", array.first)));
    add_all(call, &words, options->arguments);

    const char *said = ask(call, words);
    size_t digits = said ? strspn(said, "0123456789") : 0;
    if (said && !digits)
        wf_fail(call, "sbatch gave no job id, but said: %s", said);
    return digits ? wf_text_n(call, said, digits) : NULL;
}

bool wf_slurm_poll(WfCall *call, json_t *tasks)
{
    /* By user, since asking for a job that Slurm has forgotten is an error. */
    WfTexts words = {0};
    add_all(call, &words,
            WF_NAMES("squeue", "--noheader", "--array", "--all", "--states=all",
                     "--format=%i %T %r", wf_format(call, "--user=%u", getuid())));
    const char *said = ask(call, words);
    if (!said)
        return false;
    g_autoptr(GHashTable) by_job = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < json_array_size(tasks); t++) {
        json_t *task = json_array_get(tasks, t);
        json_object_del(task, "live");
        g_hash_table_insert(by_job, (void *)wf_json_get(task, "job"), task);
    }
    g_auto(GStrv) lines = g_strsplit(said, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 3);
        json_t *task = g_strv_length(fields) == 3 ? g_hash_table_lookup(by_job, fields[0]) : NULL;
        if (!task)
            continue;
        bool ended =
            g_strv_contains(WF_NAMES("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY",
                                     "NODE_FAIL", "BOOT_FAIL", "DEADLINE", "PREEMPTED"),
                            fields[1]);
        json_object_update_new(task, json_pack("{so so sb}", "state", wf_json_text(fields[1]),
                                               "reason", wf_json_text(fields[2]), "live", !ended));
    }
    return true;
}

bool wf_slurm_cancel(WfCall *call, WfTexts arrays)
{
    WfTexts words = {0};
    add_all(call, &words, WF_NAMES("scancel", "--quiet"));
    for (size_t i = 0; i < arrays.count; i++)
        wf_texts_add(call, &words, arrays.item[i]);
    return arrays.count == 0 || ask(call, words);
}
