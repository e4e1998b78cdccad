#include "run/run.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "run/folder.h"
#include "run/record/compare.h"

static const char *label_of(Job *job, const Course *course, size_t index)
{
    size_t place = 0, total = 0, width = 0;
    for (size_t i = 0; i < course->variant->workflow->count; i++)
        if (course->nodes[i]) {
            total++;
            place += i <= index;
            width = wf_max(width, strlen(course->nodes[i]->step->name));
        }
    return wf_format(job, "[%*zu/%zu] %-*s", total > 9 ? 2 : 1, place, total,
                     (int)wf_min(width, 32), course->variant->workflow->steps[index]->name);
}

static bool has_a_use(const Node *node)
{
    for (size_t r = 0; r < node->step->operation->results.count; r++)
        if (node->slots[r].uses && !node->slots[r].value && !node->slots[r].stored)
            return true;
    return false;
}

/* Runs the course's steps of the given roles, and those that they turn out to need again. */
static bool run_steps(Job *job, Course *course, WfStepRole last, const WfSetting *for_report)
{
    for (size_t i = 0; i < course->variant->workflow->count; i++) {
        Node *node = course->nodes[i];
        if (!node || node->step->role > last || (node->shown && !node->will_run && !node->failure))
            continue;
        wf_node_recall(job, node);
        const char *label = label_of(job, course, i);
        if (node->account && !node->failure && !has_a_use(node)) {
            wf_node_show_cached(job, node, label);
            continue;
        }
        WfStepRole role = node->step->role;
        const char *output =
            role >= WF_OUTPUT ? wf_format(job, "%s/%s", course->folder, node->step->name) : NULL;
        if (!node->failure &&
            wf_node_run(job, node, label, output, role == WF_REPORT ? for_report : NULL))
            continue;
        course->failure = node->failure;
        wf_job_plan(job);
        if (course->failure)
            return false;
        i = SIZE_MAX; /* an entry had gone from the cache: begin again on the new plan */
    }
    return true;
}

static bool finish_course(WfCall *call, Job *job, Course *course, const char *published)
{
    if (!run_steps(job, course, WF_OUTPUT, NULL) || !wf_pin(call, course))
        return false;
    course->record = wf_record_course(job, course, published);
    g_autofree char *text = json_dumps(course->record, JSON_COMPACT);
    if (!run_steps(job, course, WF_REPORT, WF_SETTINGS({"record", text})))
        return false;
    if (g_file_test(wf_format(call, "%s/" WF_REPORT_FILE, course->folder), G_FILE_TEST_EXISTS))
        wf_record_add_output(course->record, course->folder, WF_REPORT_FILE);
    return wf_record_write(call, course->record, course->folder);
}

static void run_course(Job *job, Course *course, const WfFolder *folder)
{
    const WfVariant *variant = course->variant;
    const char *below = variant->name ? wf_format(job, "/%s", variant->folder) : "";
    course->folder = wf_format(job, "%s%s", folder->staging, below);
    if (variant->name && !job->options->quiet)
        wf_progress_say(&job->progress, "\n%s", variant->name);
    for (size_t i = 0; i < variant->workflow->notes.count; i++)
        wf_progress_say(&job->progress, "note: %s", variant->workflow->notes.item[i]);
    WfCall *call = wf_call_new(job);
    if (g_mkdir_with_parents(course->folder, 0777) != 0)
        course->failure = wf_format(job, "cannot write to %s: %s", folder->path, g_strerror(errno));
    if (!course->failure &&
        !finish_course(call, job, course, wf_format(job, "%s%s", folder->path, below)) &&
        !course->failure)
        course->failure = call->journal->failure;
    course->finished = true;
    if (!course->failure)
        return;
    wf_progress_say(&job->progress, "%s%s%s", variant->name ? variant->name : "",
                    variant->name ? " failed: " : "", course->failure);
    wf_remove_tree(course->folder);
    wf_job_plan(job);
}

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
    *summary = comparison ? wf_comparison_text(call, comparison) : NULL;
    return comparison && wf_comparison_write(call, comparison, record, "variants", folder->staging,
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

static int carry_out(WfCall *call, Job *job)
{
    WfFolder *folder = open_folder(call, job);
    if (!folder)
        return WF_EXIT_WRONG;
    Course **order = wf_job_order(job);
    size_t failures = 0;
    for (size_t c = 0; c < job->course_count; c++) {
        run_course(job, order[c], folder);
        failures += order[c]->failure != NULL;
    }
    close_cache(job);
    const char *comparison = NULL;
    if (failures == job->course_count ||
        (order[0]->variant->name && !compare_variants(call, job, folder, &comparison)) ||
        !wf_folder_publish(call, folder))
        return WF_EXIT_FAILED;
    if (!job->options->quiet)
        summarise(job, comparison);
    if (failures)
        wf_fail(call, "%zu of %s failed", failures, wf_counted(call, job->course_count, "variant"));
    return failures ? WF_EXIT_FAILED : WF_EXIT_DONE;
}

int wf_run(const WfVariant *variants, size_t count, const WfRunOptions *options)
{
    g_autoptr(WfOwner) owner = wf_owner_new();
    WfStore *store = options->no_cache ? NULL : wf_store_open(owner, options->cache_dir);
    if (!store && !options->no_cache) {
        fputs("wardflow: WARDFLOW_CACHE_LIMIT must be a size, such as 500MB or 10GB\n", stderr);
        return WF_EXIT_WRONG;
    }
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
