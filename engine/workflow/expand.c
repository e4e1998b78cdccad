/* Expands a document's steps into the graph. A step is expanded when it is first needed, so the
 * graph comes out in an order that can be run. */
#include <string.h>

#include "registry/field.h"
#include "registry/registry.h"
#include "workflow/scope.h"

WfStep *wf_step_new(Loader *loader, const char *name, const WfNode *at,
                    const WfOperation *operation)
{
    WfStep *step = WF_NEW(loader->problems, WfStep, 1);
    *step = (WfStep){.name = name,
                     .at = at,
                     .operation = operation,
                     .bindings = WF_NEW(step, WfBinding, operation->keys.count)};
    for (size_t i = 0; i < operation->keys.count; i++)
        step->bindings[i].field = operation->keys.item[i];
    return step;
}

WfSetting *wf_step_settings(const void *owner, const WfStep *step, size_t extra)
{
    size_t keys = step->operation->keys.count, count = 0;
    WfSetting *settings = WF_NEW(owner, WfSetting, keys + extra + 1);
    for (const WfBinding *binding = step->bindings; binding < step->bindings + keys; binding++)
        if (binding->items.count)
            settings[count++] = (WfSetting){binding->field->name, .items = binding->items};
    return settings;
}

static void append(Loader *loader, WfStep *step)
{
    WfWorkflow *workflow = loader->workflow;
    workflow->steps =
        wf_grow(loader->problems, workflow->steps, workflow->count + 1, sizeof(void *));
    step->index = workflow->count;
    workflow->steps[workflow->count++] = step;
}

static void mark_used(const Given *given)
{
    if (given && given->used)
        *given->used = true;
}

/* Reports the keys that `used` lacks, or drops them if they were written for another `use`: the
 * file's, or another variant's. */
static bool keep_known_keys(Loader *loader, const char *subject, const char *used, WfTexts known,
                            Givens *keys)
{
    WfProblems *problems = loader->problems;
    const Given *use = wf_givens_find(*keys, "use");
    bool swapped = use && use->replaces, all_known = true;
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++) {
        Given key = keys->item[i];
        const char *head = wf_text_n(problems, key.name, strcspn(key.name, "."));
        if (wf_key_is_reserved(key.name) || wf_texts_find(known, key.name) >= 0 ||
            wf_texts_find(known, wf_format(problems, "%s.", head)) >= 0) {
            keys->item[kept++] = key;
        } else if (swapped && (!key.replaces || (key.used && loader->shelf->variants > 1))) {
            wf_texts_add(problems, &loader->workflow->notes,
                         wf_format(problems, "%s: dropped '%s', which %s does not take", subject,
                                   key.name, used));
        } else {
            const char *hint = wf_suggest(problems, key.name, known);
            wf_problem(problems, key.key, "%s: %s has no key '%s'%s", subject, used, key.name,
                       *hint ? hint : wf_format(problems, "; see 'wardflow help %s'", used));
            mark_used(&key);
            all_known = false;
        }
    }
    keys->count = kept;
    return all_known;
}

static bool passes_own_check(Loader *loader, const char *subject, const WfStep *step)
{
    for (size_t i = 0; i < step->operation->keys.count; i++) {
        const WfBinding *binding = &step->bindings[i];
        if (!wf_field_is_port(binding->field) && !binding->field->optional && !binding->items.count)
            return true; /* checking leniently, and a value is still to come */
    }
    WfCall *call = wf_call_new(loader->problems);
    if (wf_operation_check(call, step->operation, wf_step_settings(call, step, 0)))
        return true;
    wf_problem(loader->problems, step->at, "%s: %s", subject, call->journal->failure);
    return false;
}

static const char *subject_of(Loader *loader, const WfStep *step)
{
    return wf_format(loader->problems, "%s '%s'", step->role >= WF_OUTPUT ? "output" : "step",
                     step->name);
}

static State bind_step(Scope *scope, WfStep *step, Givens keys, bool wanted)
{
    Loader *loader = scope->loader;
    const char *subject = subject_of(loader, step);
    WfFields fields = step->operation->keys;
    const WfOperation *operation = step->operation;
    bool sound = keep_known_keys(loader, subject,
                                 operation->by_path ? operation->source : operation->op.name,
                                 wf_fields_names(loader->problems, fields), &keys);
    bool all_known = sound;
    for (size_t i = 0; i < fields.count; i++) {
        const Given *given = wf_givens_find(keys, fields.item[i]->name);
        /* A key that is missing beside an unknown one is most likely that one, misspelt. */
        if (!wf_field_is_port(fields.item[i]) || (!given && !all_known))
            continue;
        State state = wf_bind_port(scope, subject, step->at, given, &step->bindings[i]);
        sound &= state != BROKEN;
        wanted &= state != ABSENT;
    }
    for (size_t i = 0; i < fields.count; i++) {
        const Given *given = wf_givens_find(keys, fields.item[i]->name);
        if (wanted)
            mark_used(given);
        if (!wf_field_is_port(fields.item[i]) && (given || all_known))
            sound &=
                wf_bind_parameter(loader, subject, step->at, given, &step->bindings[i], wanted);
    }
    if (!sound || (wanted && !passes_own_check(loader, subject, step)))
        return BROKEN;
    return wanted ? PRESENT : ABSENT;
}

State wf_add_step(Scope *scope, WfStep *step, Givens keys, bool wanted)
{
    State state = bind_step(scope, step, keys, wanted);
    if (state == PRESENT)
        append(scope->loader, step);
    return state;
}

static void show_to_hook(Loader *loader, WfStep *hook, const char *name, WfSource source)
{
    WfProblems *problems = loader->problems;
    for (size_t i = 0; i < hook->operation->keys.count; i++) {
        WfBinding *binding = &hook->bindings[i];
        if (strcmp(binding->field->name, "names") == 0)
            wf_texts_add(problems, &binding->items, name);
        if (strcmp(binding->field->name, "values") == 0) {
            binding->sources =
                wf_grow(problems, binding->sources, binding->count + 1, sizeof source);
            binding->sources[binding->count++] = source;
        }
    }
}

/* A hook is a step of its own, which sees the inputs (before) or results (after) of another. */
static void add_hook(Scope *scope, WfStep *watched, const Given *code)
{
    Loader *loader = scope->loader;
    const WfOperation *operation = code ? wf_registry_find("hook.lua") : NULL;
    if (code && !operation)
        wf_problem(loader->problems, code->key, "hooks need the plugin 'lua'");
    if (!operation)
        return;
    WfStep *hook =
        wf_step_new(loader, wf_format(loader->problems, "%s.%s", watched->name, code->name),
                    code->value, operation);
    hook->role = WF_LEAF;
    hook->guards = watched;
    Given key = *code;
    key.name = "code";
    if (wf_add_step(scope, hook, (Givens){1, &key}, true) != PRESENT)
        return;
    WfFields keys = watched->operation->keys, results = watched->operation->results;
    bool after = strcmp(code->name, "after") == 0;
    for (size_t r = 0; after && r < results.count; r++)
        show_to_hook(loader, hook, results.item[r]->name, (WfSource){watched, r});
    for (size_t i = 0; !after && i < keys.count; i++)
        for (size_t s = 0; s < watched->bindings[i].count; s++)
            show_to_hook(loader, hook, keys.item[i]->name, watched->bindings[i].sources[s]);
}

static State expand_operation(Scope *scope, WfStep *step, Givens keys, bool wanted)
{
    const Given *before = wf_givens_find(keys, "before"), *after = wf_givens_find(keys, "after");
    Given hooks[2] = {before ? *before : (Given){0}, after ? *after : (Given){0}};
    State state = bind_step(scope, step, keys, wanted);
    if (state == PRESENT) {
        add_hook(scope, step, before ? &hooks[0] : NULL);
        append(scope->loader, step);
        add_hook(scope, step, after ? &hooks[1] : NULL);
    }
    return state;
}

static State expand_workflow(Scope *scope, Entry *entry, const char *name, Givens keys,
                             const WfDocument *document, bool wanted)
{
    WfProblems *problems = scope->loader->problems;
    WfTexts known = wf_document_declared_names(problems, document);
    for (size_t i = 0; i < document->steps->count; i++)
        wf_texts_add(problems, &known, wf_format(problems, "%s.", document->steps->key[i]->text));
    const char *subject = wf_format(problems, "step '%s'", name);
    bool sound =
        keep_known_keys(scope->loader, subject, document->root->origin->name, known, &keys);
    for (size_t i = 0; i < keys.count; i++)
        if (strcmp(keys.item[i].name, "before") == 0 || strcmp(keys.item[i].name, "after") == 0)
            wf_problem(problems, keys.item[i].key,
                       "%s is a workflow; put the hook on one of its steps, as in '%s.%s'", subject,
                       document->steps->count ? document->steps->key[0]->text : "step",
                       keys.item[i].name);
    entry->inner = WF_NEW(problems, Scope, 1);
    *entry->inner =
        (Scope){scope->loader,      scope, document, wf_format(problems, "%s.", name), keys,
                .left_out = !wanted};
    wf_expand_scope(entry->inner);
    return !sound ? BROKEN : wanted ? PRESENT : ABSENT;
}

/* The step's keys in its file, with those that were set from outside laid over them. */
static Givens keys_of_step(Scope *scope, const char *name, const WfNode *map)
{
    Givens keys = wf_givens_of_map(scope, map);
    size_t length = strlen(name);
    for (size_t i = 0; i < scope->given.count; i++) {
        Given given = scope->given.item[i];
        if (strncmp(given.name, name, length) != 0 || given.name[length] != '.')
            continue;
        given.name += length + 1;
        given.replaces = true;
        wf_givens_put(scope->loader->problems, &keys, given);
    }
    return keys;
}

static State expand(Scope *scope, Entry *entry, const WfNode *key, const WfNode *map)
{
    Loader *loader = scope->loader;
    const char *name = wf_format(loader->problems, "%s%s", scope->prefix, key->text);
    const char *subject = wf_format(loader->problems, "step '%s'", name);
    Givens keys = map->kind == WF_NODE_MAP ? keys_of_step(scope, key->text, map) : (Givens){0};
    const Given *when = wf_givens_find(keys, "when");
    bool wanted = !scope->left_out && (!when || wf_condition_holds(loader, when));
    Given *given_use = (Given *)wf_givens_find(keys, "use");
    Evaluated use = wf_evaluate(loader, given_use, wanted);
    if (use.count != 1) {
        if (!use.broken)
            wf_problem(loader->problems, key,
                       "%s must name one operation, as in "
                       "{use: standardise.zscore, data: census}",
                       subject);
        return BROKEN;
    }
    given_use->replaces |= use.item[0] != given_use->value; /* chosen by a parameter */
    Used used = wf_resolve_use(scope, subject, use.item[0]);
    if (used.document)
        return expand_workflow(scope, entry, name, keys, used.document, wanted);
    if (!used.operation)
        return BROKEN;
    entry->step = wf_step_new(loader, name, key, used.operation);
    return expand_operation(scope, entry->step, keys, wanted);
}

static void report_cycle(Scope *scope, const char *name, const WfNode *from)
{
    WfProblems *problems = scope->loader->problems;
    const char *chain = name;
    for (size_t i = (size_t)wf_texts_find(scope->trail, name) + 1; i < scope->trail.count; i++)
        chain = wf_format(problems, "%s -> %s", chain, scope->trail.item[i]);
    wf_problem(problems, from, "the steps form a cycle, each needing the next: %s -> %s", chain,
               name);
}

Entry *wf_expand_entry(Scope *scope, size_t index, const WfNode *from)
{
    Loader *loader = scope->loader;
    Entry *entry = &scope->entries[index];
    const WfNode *steps = scope->document->steps, *key = steps->key[index];
    if (entry->state == EXPANDING)
        report_cycle(scope, key->text, from);
    if (entry->state != UNSEEN)
        return entry;
    if (loader->budget == 0) {
        wf_problem(loader->problems, loader->workflow->document->steps,
                   "a workflow may have at most 1,000 steps, counting those of workflows it uses");
        entry->state = BROKEN;
        return entry;
    }
    loader->budget--;
    entry->state = EXPANDING;
    wf_texts_add(loader->problems, &scope->trail, key->text);
    entry->state = expand(scope, entry, key, steps->item[index]);
    scope->trail.count--;
    return entry;
}

void wf_expand_scope(Scope *scope)
{
    const WfNode *steps = scope->document->steps;
    scope->entries = WF_NEW(scope->loader->problems, Entry, steps->count);
    wf_check_parameters(scope);
    for (size_t i = 0; i < steps->count; i++)
        wf_expand_entry(scope, i, steps->key[i]);
}
