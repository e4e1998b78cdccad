/* Runs one variant, and writes its folder. */
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "run/folder.h"
#include "run/record/record.h"

static const char *label_of(Job *job, const Course *course, const Node *node)
{
    size_t place = 0, total = 0, width = 0;
    for (size_t i = 0; i < course->variant->workflow->count; i++)
        if (course->nodes[i]) {
            total++;
            place = course->nodes[i] == node ? total : place;
            width = wf_max(width, strlen(course->nodes[i]->step->name));
        }
    return wf_format(job, "[%*zu/%zu] %-*s", total > 9 ? 2 : 1, place, total,
                     (int)wf_min(width, 32), node->step->name);
}

/* The node, or an earlier one whose value it needs and which is no longer held or stored. */
static Node *first_due(Node *node)
{
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        const Slot *slot = &input->node->slots[input->result];
        if (input->node->will_run && !slot->value && !slot->stored)
            return first_due(input->node);
    }
    return node;
}

/* The plan changes if the step fails, or if an input has gone from the cache. */
static void run_step(Job *job, Course *course, Node *node, const WfSetting *for_report)
{
    WfStepRole role = node->step->role;
    const char *output =
        role >= WF_OUTPUT ? wf_format(job, "%s/%s", course->folder, node->step->name) : NULL;
    if (!node->failure && wf_node_run(job, node, label_of(job, course, node), output,
                                      role == WF_REPORT ? for_report : NULL))
        return;
    course->failure = node->failure;
    course->unwritten = node->failure && role >= WF_OUTPUT;
    wf_job_plan(job);
}

bool wf_course_run_steps(Job *job, Course *course, WfStepRole last, const WfSetting *for_report)
{
    for (size_t i = 0; i < course->variant->workflow->count; i++) {
        Node *node = course->nodes[i];
        if (!node || node->step->role > last)
            continue;
        wf_node_recall(job, node);
        if (!node->shown && node->account && !node->failure && !wf_node_owes_a_value(node))
            wf_node_show_cached(job, node, label_of(job, course, node));
        if (!node->shown)
            wf_job_make_room(job, course, node);
        while (!course->failure && (!node->shown || node->failure))
            run_step(job, course, node->failure ? node : first_due(node), for_report);
        if (course->failure)
            return false;
    }
    return true;
}

static bool finish_course(WfCall *call, Job *job, Course *course, const char *published)
{
    if (!wf_course_run_steps(job, course, WF_OUTPUT, NULL) || !wf_pin(call, course))
        return false;
    course->record = wf_record_course(job, course, published);
    g_autofree char *text = json_dumps(course->record, JSON_COMPACT);
    if (!wf_course_run_steps(job, course, WF_REPORT, WF_SETTINGS({"record", text})))
        return false;
    if (g_file_test(wf_format(call, "%s/" WF_REPORT_FILE, course->folder), G_FILE_TEST_EXISTS))
        wf_record_add_output(course->record, course->folder, WF_REPORT_FILE);
    return wf_record_write(call, course->record, course->folder);
}

/* A sweep holds thousands of records, and compares only what each step found and made. */
static void keep_for_comparison(json_t *record)
{
    json_t *steps = json_object_get(record, "steps");
    for (size_t s = 0; s < json_array_size(steps); s++) {
        const json_t *step = json_array_get(steps, s);
        json_array_set_new(steps, s,
                           json_pack("{sO* sO*}", "findings", json_object_get(step, "findings"),
                                     "results", json_object_get(step, "results")));
    }
    json_object_del(record, "platform");
}

const char *wf_course_folder(const void *owner, const Course *course, const char *parent)
{
    return course->variant->name ? wf_format(owner, "%s/%s", parent, course->variant->folder)
                                 : parent;
}

void wf_course_run(Job *job, Course *course, const char *parent)
{
    const WfVariant *variant = course->variant;
    const char *out = job->options->out;
    course->folder = wf_course_folder(job, course, parent);
    job->said_of_figures.count = 0;
    if (variant->name && !job->options->quiet)
        wf_progress_say(&job->progress, "\n%s", variant->name);
    for (size_t i = 0; i < variant->workflow->notes.count; i++)
        wf_progress_say(&job->progress, "note: %s", variant->workflow->notes.item[i]);
    g_autoptr(WfOwner) scratch = wf_owner_new();
    WfCall *call = wf_call_new(scratch);
    bool done = g_mkdir_with_parents(course->folder, 0777) == 0
                    ? finish_course(call, job, course, wf_course_folder(job, course, out))
                    : wf_fail(call, "cannot write to %s: %s", out, g_strerror(errno));
    if (!done && !course->failure) {
        course->failure = wf_text(job, call->journal->failure);
        course->unwritten = true;
    }
    course->finished = true;
    if (!course->failure && variant->name && !job->options->slurm)
        keep_for_comparison(course->record);
    if (!course->failure)
        return;
    wf_progress_say(&job->progress, "%s%s%s", variant->name ? variant->name : "",
                    variant->name ? " failed: " : "", course->failure);
    wf_remove_tree(course->folder);
    wf_job_plan(job);
}
