#include "run/run.h"

#include <stdio.h>
#include <string.h>

#include "run/ceiling.h"
#include "run/folder.h"
#include "run/record/compare.h"
#include "run/slurm/slurm.h"

static WfFolder *open_folder(WfCall *call, const Job *job)
{
    WfTexts names = {0}, inputs = {0};
    bool sweep = job->courses[0].variant->name != NULL;
    for (const char *const *name = WF_NAMES(WF_RECORD_FILE, WF_REPORT_FILE, WF_COMPARISON_FILE);
         sweep && *name; name++)
        wf_texts_add(call, &names, *name);
    for (const Course *c = job->courses; c < job->courses + job->course_count; c++) {
        const char *prefix = sweep ? wf_format(call, "%s/", c->variant->folder) : "";
        wf_texts_add(call, &names, wf_format(call, "%s" WF_RECORD_FILE, prefix));
        wf_texts_add(call, &names, wf_format(call, "%s" WF_PINNED_FILE, prefix));
        for (size_t i = 0; i < c->variant->workflow->count; i++)
            if (c->nodes[i] && c->nodes[i]->step->role >= WF_OUTPUT)
                wf_texts_add(call, &names,
                             wf_format(call, "%s%s", prefix, c->nodes[i]->step->name));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, job->files);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        wf_texts_add(call, &inputs, path);
    wf_texts_add(call, &inputs, job->courses[0].variant->document->path);
    for (size_t n = 0; n < job->node_count; n++) {
        const WfOrigin *origin = job->nodes[n]->step->at->origin;
        if (origin->root && wf_texts_find(inputs, origin->name) < 0)
            wf_texts_add(call, &inputs, origin->name);
    }
    return wf_folder_open(call, job->options->out, names, inputs);
}

static bool compare_variants(WfCall *call, Job *job, const WfFolder *folder, const char **summary)
{
    WfComparand *runs = WF_NEW(call, WfComparand, job->course_count);
    for (size_t c = 0; c < job->course_count; c++) {
        const Course *course = &job->courses[c];
        runs[c] = (WfComparand){course->variant->name, course->variant->folder, course->folder,
                                course->failure ? NULL : course->record, course->failure};
    }
    json_t *record = wf_record_new(call, job->courses[0].variant->document, job->started);
    const WfComparison *comparison = wf_compare(call, runs, job->course_count);
    *summary = wf_comparison_text(call, comparison);
    return wf_comparison_write(call, comparison, record, "variants", folder->staging,
                               job->options->report);
}

static void summarise(Job *job, const char *comparison)
{
    const char *out = job->options->out;
    const json_t *record = job->courses[0].record, *steps = json_object_get(record, "steps");
    const char *took =
        wf_duration(job, (double)(g_get_monotonic_time() - job->began) / G_USEC_PER_SEC);
    putchar('\n');
    if (comparison) {
        printf("%s\nRan %s in %s. Each has a folder in %s, beside " WF_COMPARISON_FILE ".\n",
               comparison, wf_counted(job, job->course_count, "variant"), took, out);
    } else {
        WfTexts names = {0};
        for (size_t s = 0; s < json_array_size(steps); s++) {
            const json_t *step = json_array_get(steps, s),
                         *findings = json_object_get(step, "findings");
            for (size_t f = 0; f < json_array_size(findings); f++)
                puts(json_string_value(json_array_get(findings, f)));
            if (json_is_true(json_object_get(step, "output")))
                wf_texts_add(job, &names, wf_json_get(step, "name"));
        }
        wf_texts_add(job, &names, WF_RECORD_FILE);
        printf("Done in %s. Wrote %s in %s\n", took, wf_list(job, names, 12), out);
    }
    const char *report = wf_format(job, "%s/" WF_REPORT_FILE, out);
    if (job->options->report && g_file_test(report, G_FILE_TEST_EXISTS))
        printf("Report: %s\n", report);
}

static void close_cache(Job *job)
{
    wf_history_save(job);
    if (!job->store)
        return;
    wf_store_tidy(job->store);
    if (job->store->trouble)
        wf_progress_say(&job->progress, "note: not all could be kept in the cache at %s: %s",
                        job->store->folder, job->store->trouble);
}

static void run_here(Job *job, const WfFolder *folder)
{
    WfCeiling ceiling = wf_ceiling_apply();
    size_t estimate = wf_job_estimate(job);
    if (estimate > ceiling.bytes)
        wf_progress_say(&job->progress, "note: this run may need %s of memory, and %s allows %s",
                        wf_size_text(job, estimate), ceiling.set_by,
                        wf_size_text(job, ceiling.bytes));
    Course **order = wf_job_order(job);
    for (size_t c = 0; c < job->course_count; c++)
        wf_course_run(job, order[c], folder->staging);
}

static int carry_out(WfCall *call, Job *job)
{
    WfCluster *cluster = job->options->slurm ? wf_cluster_open(call, job) : NULL;
    WfFolder *folder = wf_failed(call) ? NULL : open_folder(call, job);
    int status = WF_EXIT_WRONG;
    if (!folder || (cluster && !wf_cluster_run(cluster, folder, &status)))
        return status;
    if (!cluster)
        run_here(job, folder);
    size_t failures = 0;
    bool unwritten = false;
    for (size_t c = 0; c < job->course_count; c++) {
        failures += job->courses[c].failure != NULL;
        unwritten |= job->courses[c].unwritten;
    }
    close_cache(job);
    if (unwritten && folder->earlier.count) {
        wf_fail(call, "not all could be written, so the earlier results in %s are kept",
                folder->path);
        return WF_EXIT_FAILED;
    }
    const char *comparison = NULL;
    if (failures == job->course_count ||
        (job->courses[0].variant->name && !compare_variants(call, job, folder, &comparison)) ||
        !wf_folder_publish(call, folder))
        return WF_EXIT_FAILED;
    if (cluster)
        wf_cluster_tidy(cluster, failures > 0);
    if (!job->options->quiet)
        summarise(job, comparison);
    if (failures)
        wf_fail(call, "%zu of %s failed", failures, wf_counted(call, job->course_count, "variant"));
    return failures ? WF_EXIT_FAILED : WF_EXIT_DONE;
}

int wf_run(const WfVariant *variants, size_t count, const WfRunOptions *options)
{
    if (!wf_ceiling_apply().bytes) {
        fputs("wardflow: not enough memory: ulimit -v leaves none for data; raise it\n", stderr);
        return WF_EXIT_FAILED;
    }
    g_autoptr(WfOwner) owner = wf_owner_new();
    WfStore *store = options->no_cache ? NULL : wf_store_open(owner, options->cache_dir);
    if (!store && !options->no_cache) {
        fputs("wardflow: WARDFLOW_CACHE_LIMIT must be a size, such as 500MB or 10GB\n", stderr);
        return WF_EXIT_WRONG;
    }
    if (store && options->slurm && options->slurm->submission)
        return wf_cluster_work(variants, count, options, store);
    Job *job = wf_job_new(owner, variants, count, options, store);
    if (!job)
        return WF_EXIT_FAILED;
    wf_history_load(job);
    wf_job_plan(job);
    if (options->dry_run) {
        wf_job_print_plan(job);
        return WF_EXIT_DONE;
    }
    WfCall *call = wf_call_new(owner);
    int status = carry_out(call, job);
    if (wf_failed(call))
        wf_progress_say(&job->progress, "wardflow: %s", call->journal->failure);
    return status;
}
