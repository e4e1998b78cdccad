/* Runs one node. */
#include "registry/field.h"
#include "run/ceiling.h"
#include "run/job.h"

typedef struct {
    Job *job;
    Node *node;
    WfCall *call;
    const WfSetting *more;
    const WfResults *results;
    const void *written; /* by an output, as its writer takes it */
    bool replan;
} Execution;

/* False if the step cannot run, or if the job must be planned again. */
static bool load_inputs(Execution *e)
{
    const Node *node = e->node;
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++) {
        const Slot *slot = &input->node->slots[input->result];
        const WfStep *source = input->node->step;
        e->replan =
            !slot->value && slot->stored && !wf_slot_load(e->job, input->node, input->result);
        if (e->replan)
            return false;
        if (!slot->value && !input->port->optional)
            return wf_fail(e->call, "it needs '%s' from step '%s', which has none for these inputs",
                           source->operation->results.item[input->result]->name, source->name);
    }
    wf_memory_require((double)wf_node_least_memory(node));
    return true;
}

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
        const void *value = input->node->slots[input->result].value;
        if (value && input == node->inputs && node->step->role == WF_OUTPUT)
            value = e->written = wf_convert(e->call, value, wf_field_accepts(input->port));
        *next++ = (WfSetting){input->port->name, .value = value};
    }
    return wf_failed(e->call) ? NULL : settings;
}

static void execute(void *context)
{
    Execution *e = context;
    Node *node = e->node;
    if (!load_inputs(e))
        return;
    gint64 began = g_get_monotonic_time();
    const WfSetting *settings = gather_settings(e);
    e->results = settings ? wf_operation_run(e->call, node->step->operation, settings) : NULL;
    node->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++)
        if (!input->node->slots[input->result].stored)
            node->seconds_before =
                MAX(node->seconds_before, input->node->seconds + input->node->seconds_before);
    for (size_t f = 0; e->results && f < node->file_count; f++)
        if (!wf_file_unchanged(node->files[f]))
            wf_fail(e->call, "%s changed during the run; run again", node->files[f]->path);
    if (!e->results || wf_failed(e->call))
        return;
    for (size_t r = 0; r < e->results->count; r++) {
        const void *value = e->results->value[r];
        node->slots[r].bytes =
            value && wf_serialisable(wf_type(value)) ? wf_value_write(value, NULL, NULL) : SIZE_MAX;
    }
    node->account = wf_account_new(node, e->call->journal, e->results, e->written);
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

/* Two figures of one table have the same to say about it, which is shown once. */
static void say_note(Job *job, const Node *node, const char *note)
{
    WfFields results = node->step->operation->results;
    bool draws = results.count && results.item[0]->type == WF_FIGURE;
    if (node->shown || (draws && wf_texts_find(job->said_of_figures, note) >= 0))
        return;
    if (draws)
        wf_texts_add(job, &job->said_of_figures, wf_text(job, note));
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

static void refuse_memory(WfCall *call, size_t refused)
{
    WfCeiling ceiling = wf_ceiling_apply();
    size_t held = wf_memory_used();
    wf_fail(call,
            "not enough memory: it needs at least %s with what is already held, and %s allows %s",
            wf_size_text(call, held + wf_min(refused, SIZE_MAX - held)), ceiling.set_by,
            wf_size_text(call, ceiling.bytes));
}

bool wf_node_run(Job *job, Node *node, const char *label, const char *output, const WfSetting *more)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    Execution e = {job, node, wf_call_new(scratch), .more = more};
    WfJournal *journal = e.call->journal;
    journal->step_name = node->step->name;
    journal->output_path = output;
    journal->output_name = output ? node->step->name : NULL;
    journal->on_progress = wf_progress_update;
    journal->listener = &job->progress;

    wf_progress_begin(&job->progress, label);
    size_t refused = wf_memory_guard(execute, &e);
    if (refused)
        refuse_memory(e.call, refused);
    if (e.replan)
        return false;
    WfTexts remarks = {0};
    const char *reason = node->ran ? "needed again" : job->history ? node->reason : NULL;
    if (journal->failure || reason)
        wf_texts_add(scratch, &remarks, journal->failure ? "failed" : reason);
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
