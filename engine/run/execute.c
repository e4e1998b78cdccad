/* Runs one node. */
#include "run/job.h"

typedef struct {
    Job *job;
    Node *node;
    WfCall *call;
    const WfSetting *more;
    const WfResults *results;
    bool replan;
} Execution;

static const WfSetting *gather_settings(Execution *e)
{
    const Node *node = e->node;
    size_t extra = 0;
    while (e->more && e->more[extra].key)
        extra++;
    WfSetting *settings = wf_step_settings(e->call, node->step, node->input_count + extra);
    WfSetting *next = settings;
    while (next->key)
        next++;
    for (size_t i = 0; i < extra; i++)
        *next++ = e->more[i];
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        const Slot *slot = &input->node->slots[input->result];
        e->replan =
            !slot->value && slot->stored && !wf_slot_load(e->job, input->node, input->result);
        if (e->replan)
            return NULL;
        if (!slot->value && !input->port->optional) {
            const WfStep *source = input->node->step;
            wf_fail(e->call, "it needs '%s' from step '%s', which has none for these inputs",
                    source->operation->results.item[input->result]->name, source->name);
            return NULL;
        }
        *next++ = (WfSetting){input->port->name, .value = slot->value};
    }
    return settings;
}

static void execute(void *context)
{
    Execution *e = context;
    Node *node = e->node;
    const WfSetting *settings = gather_settings(e);
    gint64 began = g_get_monotonic_time();
    e->results = settings ? wf_operation_run(e->call, node->step->operation, settings) : NULL;
    node->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    for (size_t f = 0; e->results && f < node->file_count; f++)
        if (!wf_file_unchanged(node->files[f]))
            wf_fail(e->call, "%s changed during the run; run again", node->files[f]->path);
    if (!e->results || wf_failed(e->call))
        return;
    node->account = wf_account_new(node, e->call->journal, e->results);
    const void *written = node->step->role == WF_OUTPUT && node->input_count
                              ? node->inputs[0].node->slots[node->inputs[0].result].value
                              : NULL;
    if (written && wf_type(written) & (WF_TABLE | WF_MATRIX | WF_CLASSES))
        json_object_set_new(node->account, "table",
                            wf_describe_columns(wf_convert(e->call, written, WF_TABLE)));
    wf_node_remember(e->job, node, e->results);
}

/* Values pass to the nodes that need them, and are freed after their last use. */
static void hand_over(Job *job, Node *node, const WfResults *results)
{
    for (size_t r = 0; results && r < results->count; r++)
        if (node->slots[r].uses && !node->slots[r].value)
            wf_keep(job, node->slots[r].value = results->value[r]);
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        Slot *slot = &input->node->slots[input->result];
        if (--slot->uses == 0)
            wf_release(job, g_steal_pointer(&slot->value));
    }
    node->will_run = false;
}

static void say_note(Job *job, const Node *node, const char *note)
{
    if (!node->shown)
        wf_progress_say(&job->progress, "note: %s: %s", node->step->name, note);
}

void wf_node_show_cached(Job *job, Node *node, const char *label)
{
    if (node->will_run)
        hand_over(job, node, NULL);
    if (!job->options->quiet)
        wf_progress_say(&job->progress, "%s  cached", label);
    const json_t *notes = json_object_get(node->account, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        say_note(job, node, json_string_value(json_array_get(notes, i)));
    node->shown = true;
}

bool wf_node_run(Job *job, Node *node, const char *label, const char *output, const WfSetting *more)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    Execution e = {job, node, wf_call_new(scratch), more, NULL, false};
    WfJournal *journal = e.call->journal;
    journal->step_name = node->step->name;
    journal->output_path = output;
    journal->output_name = output ? node->step->name : NULL;
    journal->on_progress = wf_progress_update;
    journal->listener = &job->progress;

    wf_progress_begin(&job->progress, label);
    size_t refused = wf_memory_guard(execute, &e);
    if (refused)
        wf_fail(e.call, "not enough memory: it needs a further %s", wf_size_text(scratch, refused));
    if (e.replan)
        return false;
    WfTexts remarks = {0};
    if (journal->failure || (node->reason && job->history))
        wf_texts_add(scratch, &remarks, journal->failure ? "failed" : node->reason);
    if (journal->searches)
        wf_texts_add(scratch, &remarks, "searched for neighbours");
    wf_progress_end(&job->progress, remarks.count ? wf_list(scratch, remarks, 2) : NULL);
    for (size_t i = 0; i < journal->notes.count; i++)
        say_note(job, node, journal->notes.item[i]);
    node->shown = node->ran = true;
    if (journal->failure)
        node->failure = wf_format(node, "%s: %s '%s': %s", wf_node_place(scratch, node->step->at),
                                  output ? "output" : "step", node->step->name, journal->failure);
    else
        hand_over(job, node, e.results);
    return !node->failure;
}
