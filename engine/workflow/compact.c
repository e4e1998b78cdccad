/* A loaded workflow, copied out of the scratch that loading it took. A sweep keeps thousands. */
#include "workflow/scope.h"

/* Its steps and all that they point to lie in one block. */
typedef struct {
    char *next;
    GStringChunk *texts;
} Block;

static void *take(Block *block, size_t count, size_t size)
{
    void *taken = block->next;
    block->next += count * size;
    return taken;
}

static WfTexts copy_texts(Block *block, WfTexts texts)
{
    WfTexts copy = {texts.count, take(block, texts.count, sizeof(char *))};
    for (size_t i = 0; i < texts.count; i++)
        copy.item[i] = g_string_chunk_insert_const(block->texts, texts.item[i]);
    return copy;
}

static size_t size_of(const WfWorkflow *workflow)
{
    size_t size =
        sizeof *workflow + (workflow->notes.count + workflow->awaited.count) * sizeof(char *);
    for (size_t i = 0; i < workflow->count; i++) {
        const WfStep *step = workflow->steps[i];
        size += sizeof(WfStep *) + sizeof *step;
        for (const WfBinding *b = step->bindings; b < step->bindings + step->operation->keys.count;
             b++)
            size += sizeof *b + b->items.count * sizeof(char *) + b->count * sizeof(WfSource);
    }
    return size;
}

static void copy_step(Block *block, const WfStep *step, WfStep *copies)
{
    WfStep *copy = &copies[step->index];
    *copy = *step;
    copy->name = g_string_chunk_insert_const(block->texts, step->name);
    copy->guards = step->guards ? &copies[step->guards->index] : NULL;
    copy->bindings = take(block, step->operation->keys.count, sizeof(WfBinding));
    for (size_t k = 0; k < step->operation->keys.count; k++) {
        const WfBinding *b = &step->bindings[k];
        WfSource *sources = take(block, b->count, sizeof *sources);
        for (size_t s = 0; s < b->count; s++)
            sources[s] = (WfSource){&copies[b->sources[s].step->index], b->sources[s].result};
        copy->bindings[k] = (WfBinding){b->field, copy_texts(block, b->items), b->count, sources};
    }
}

const WfWorkflow *wf_workflow_compact(WfShelf *shelf, const WfWorkflow *workflow)
{
    Block block = {wf_alloc(shelf->problems, 1, size_of(workflow)), shelf->texts};
    WfWorkflow *copy = take(&block, 1, sizeof *copy);
    WfStep *steps = take(&block, workflow->count, sizeof *steps);
    *copy = *workflow;
    copy->steps = take(&block, workflow->count, sizeof(WfStep *));
    copy->notes = copy_texts(&block, workflow->notes);
    copy->awaited = copy_texts(&block, workflow->awaited);
    for (size_t i = 0; i < workflow->count; i++) {
        copy->steps[i] = &steps[i];
        copy_step(&block, workflow->steps[i], steps);
    }
    return copy;
}
