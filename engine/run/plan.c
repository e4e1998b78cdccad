/* Which nodes must run: those that the cache does not know, and those whose values they need. */
#include <stdio.h>

#include "run/job.h"

static constexpr double QUICK_BYTES_PER_SECOND = 150e6; /* several times slower than writing them */
static constexpr size_t VERY_LARGE = 1000000000;

static void mark_wanted(Job *job)
{
    for (size_t n = 0; n < job->node_count; n++) {
        Node *node = job->nodes[n];
        node->wanted = false;
        for (size_t r = 0; r < node->step->operation->results.count; r++)
            node->slots[r].uses = node->slots[r].shared;
    }
    for (const Course *c = job->courses; c < job->courses + job->course_count; c++)
        for (size_t i = 0; !c->failure && !c->finished && i < c->variant->workflow->count; i++)
            if (c->nodes[i])
                c->nodes[i]->wanted = true;
}

bool wf_node_owes_a_value(const Node *node)
{
    for (size_t r = 0; r < node->step->operation->results.count; r++)
        if (node->slots[r].uses && !node->slots[r].value && !node->slots[r].stored)
            return true;
    return false;
}

void wf_job_plan(Job *job)
{
    mark_wanted(job);
    for (size_t n = 0; n < job->node_count; n++)
        if (job->nodes[n]->wanted)
            wf_node_recall(job, job->nodes[n]);
    for (size_t n = job->node_count; n-- > 0;) {
        Node *node = job->nodes[n];
        node->will_run =
            !node->failure && ((node->wanted && !node->account) || wf_node_owes_a_value(node));
        for (size_t r = 0; r < node->step->operation->results.count; r++) {
            Slot *slot = &node->slots[r];
            if (!slot->uses)
                wf_release(job, g_steal_pointer(&slot->value));
        }
        for (size_t i = 0; node->will_run && i < node->input_count; i++)
            node->inputs[i].node->slots[node->inputs[i].result].uses++;
    }
}

/* Earlier steps count for half: a rerun may need them anyway. */
bool wf_slot_is_quick(const Node *node, size_t result)
{
    return (node->seconds + node->seconds_before / 2) * QUICK_BYTES_PER_SECOND <=
           (double)node->slots[result].bytes;
}

static bool takes(const Node *node, const Slot *slot)
{
    for (const Input *input = node->inputs; input < node->inputs + node->input_count; input++)
        if (&input->node->slots[input->result] == slot)
            return true;
    return false;
}

void wf_job_make_room(Job *job, const Course *course, const Node *next)
{
    size_t held = wf_memory_used(), large = wf_min(VERY_LARGE, (held + wf_memory_left()) / 4);
    bool changed = false;
    for (size_t i = 0; held > large && i < course->variant->workflow->count; i++) {
        Node *node = course->nodes[i];
        for (size_t r = 0; node && r < node->step->operation->results.count; r++) {
            Slot *slot = &node->slots[r];
            bool beside_another = slot->bytes >= large && slot->bytes <= held / 3 * 2;
            if (!slot->value || !beside_another || slot->let_go || slot->shared ||
                takes(next, slot) || !(slot->stored || wf_slot_is_quick(node, r)))
                continue;
            wf_release(job, g_steal_pointer(&slot->value));
            slot->let_go = changed = true;
        }
    }
    if (changed)
        wf_job_plan(job);
}

void wf_job_print_plan(Job *job)
{
    size_t running = 0, steps = 0;
    for (const Course *c = job->courses; c < job->courses + job->course_count; c++) {
        if (c->variant->name)
            puts(c->variant->name);
        for (size_t i = 0; i < c->variant->workflow->count; i++) {
            Node *node = c->nodes[i];
            if (!node || node->shown)
                continue;
            node->shown = true;
            bool output = node->step->role >= WF_OUTPUT;
            steps += !output;
            running += !output && node->will_run;
            printf("  %-6s %-24s %-24s %s\n",
                   output           ? "write"
                   : node->will_run ? "run"
                                    : "cached",
                   node->step->name, node->step->operation->op.name,
                   node->will_run && node->reason ? node->reason : "");
        }
    }
    printf("%zu of %s would run. Estimated memory: %s.\n", running, wf_counted(job, steps, "step"),
           wf_size_text(job, wf_job_estimate(job)));
}
