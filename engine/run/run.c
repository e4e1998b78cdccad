#include "run/run.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "run/progress.h"

typedef struct {
    bool needed;
    size_t *uses; /* for each result, by steps still to run */
    const void **values;
} State;

typedef struct {
    const WfWorkflow *workflow;
    State *states;
    const WfStep *step;
    WfCall *call;
} Run;

static void execute(void *context)
{
    Run *run = context;
    const WfStep *step = run->step;
    size_t keys = step->operation->keys.count, sources = 0;
    for (size_t i = 0; i < keys; i++)
        sources += step->bindings[i].count;
    WfSetting *settings = wf_step_settings(run->call, step, sources), *next = settings;
    while (next->key)
        next++;
    for (const WfBinding *b = step->bindings; b < step->bindings + keys; b++)
        for (const WfSource *s = b->sources; s < b->sources + b->count; s++)
            *next++ =
                (WfSetting){b->field->name, .value = run->states[s->step->index].values[s->result]};
    const WfResults *results = wf_operation_run(run->call, step->operation, settings);
    State *state = &run->states[step->index];
    for (size_t r = 0; results && r < results->count; r++)
        if (state->uses[r])
            wf_keep(run->states, state->values[r] = results->value[r]);
    for (const WfBinding *b = step->bindings; b < step->bindings + keys; b++)
        for (const WfSource *s = b->sources; s < b->sources + b->count; s++)
            if (--run->states[s->step->index].uses[s->result] == 0)
                wf_release(run->states, run->states[s->step->index].values[s->result]);
}

static size_t plan(Run *run)
{
    const WfWorkflow *workflow = run->workflow;
    size_t needed = 0;
    for (size_t i = 0; i < workflow->count; i++) {
        size_t results = workflow->steps[i]->operation->results.count;
        run->states[i] =
            (State){workflow->steps[i]->role != WF_STEP, WF_NEW(run->states, size_t, results),
                    WF_NEW(run->states, const void *, results)};
    }
    for (size_t i = workflow->count; i-- > 0;) {
        const WfStep *step = workflow->steps[i];
        needed += run->states[i].needed;
        for (size_t k = 0; run->states[i].needed && k < step->operation->keys.count; k++)
            for (size_t s = 0; s < step->bindings[k].count; s++) {
                WfSource source = step->bindings[k].sources[s];
                run->states[source.step->index].needed = true;
                run->states[source.step->index].uses[source.result]++;
            }
    }
    return needed;
}

int wf_run(const WfWorkflow *workflow, const WfRunOptions *options)
{
    g_autoptr(WfOwner) owner = wf_owner_new();
    Run run = {workflow, WF_NEW(owner, State, workflow->count), NULL, NULL};
    WfProgress progress = wf_progress_new(options->quiet);
    size_t total = plan(&run), done = 0;
    WfTexts findings = {0}, written = {0};
    for (size_t i = 0; i < workflow->notes.count; i++)
        wf_progress_say(&progress, "note: %s", workflow->notes.item[i]);
    bool failed = false;
    for (size_t i = 0; i < workflow->count && !failed; i++) {
        const WfStep *step = run.step = workflow->steps[i];
        if (!run.states[i].needed)
            continue;
        WfJournal *journal = (run.call = wf_call_new(owner))->journal;
        journal->on_progress = wf_progress_update;
        journal->listener = &progress;
        if (step->role >= WF_OUTPUT) {
            g_mkdir_with_parents(options->out, 0777);
            journal->output_name = step->name;
            journal->output_path = wf_format(owner, "%s/.part-%s", options->out, step->name);
            wf_texts_add(owner, &written, step->name);
        }
        wf_progress_begin(&progress,
                          wf_format(owner, "[%2zu/%zu] %-20s", ++done, total, step->name));
        size_t refused = wf_memory_guard(execute, &run);
        if (refused)
            wf_fail(run.call, "needs another %zu bytes of memory", refused);
        failed = wf_failed(run.call);
        wf_progress_end(&progress, failed ? "failed" : NULL);
        for (size_t n = 0; n < journal->notes.count; n++)
            wf_progress_say(&progress, "note: step '%s': %s", step->name, journal->notes.item[n]);
        for (size_t n = 0; n < journal->findings.count; n++)
            wf_texts_add(owner, &findings, wf_text(owner, journal->findings.item[n]));
        if (failed)
            wf_progress_say(&progress, "%s: step '%s': %s", wf_node_place(owner, step->at),
                            step->name, journal->failure);
        wf_release(owner, run.call);
    }
    for (size_t i = 0; i < written.count; i++) {
        const char *part = wf_format(owner, "%s/.part-%s", options->out, written.item[i]);
        if (failed || g_rename(part, wf_format(owner, "%s/%s", options->out, written.item[i])))
            g_unlink(part);
    }
    if (failed)
        return WF_EXIT_FAILED;
    for (size_t i = 0; !options->quiet && i < findings.count; i++)
        printf("%s\n", findings.item[i]);
    if (!options->quiet)
        printf("Wrote %s in %s\n", wf_list(owner, written, SIZE_MAX), options->out);
    return WF_EXIT_DONE;
}
