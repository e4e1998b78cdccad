/* Ports: from step names to the results that they stand for. */
#include <string.h>

#include "registry/field.h"
#include "value/convert.h"
#include "workflow/scope.h"

enum { MOST_SOURCES = 10000, MOST_DEPTH = 64 };

typedef struct {
    Loader *loader;
    const char *subject;
    WfBinding *binding;
    size_t visits;
    const char *unwired; /* an input that was not given */
} Wiring;

static State follow(Wiring *w, Scope *scope, const WfNode *node, bool literal, int depth);

static State broken(Wiring *w, const WfNode *at, const char *why)
{
    wf_problem(w->loader->problems, at, "%s: %s", w->subject, why);
    return BROKEN;
}

static const char *hint_for_types(unsigned wanted, unsigned found)
{
    if (wanted == WF_SIMILARITY && found == WF_DISTANCE)
        return "; put a kernel step, such as kernel.inverse, between them";
    if (wanted == WF_DISTANCE && found & (WF_TABLE | WF_MATRIX))
        return "; put a distance step, such as distance.euclidean, between them";
    if (wanted == WF_GRAPH && found & (WF_SIMILARITY | WF_DISTANCE))
        return "; a threshold step makes a graph from a similarity";
    return "";
}

static State check_type(Wiring *w, const WfNode *at, const WfField *port, WfSource source)
{
    WfProblems *problems = w->loader->problems;
    unsigned wanted = wf_field_accepts(port), found = wf_source_field(source)->type;
    if (found & wf_types_accepted(wanted))
        return PRESENT;
    const char *hint = hint_for_types(wanted, found);
    WfFields others = source.step->operation->results;
    for (size_t r = others.count; r-- > 0;)
        if (others.item[r]->type & wanted)
            hint = wf_format(problems, "; did you mean '%s.%s'?", source.step->name,
                             others.item[r]->name);
    return broken(w, at,
                  wf_format(problems, "'%s' takes a %s, but '%s' gives a %s%s", port->name,
                            wf_types_name(problems, wanted), source.step->name, wf_type_name(found),
                            hint));
}

static State follow_input(Wiring *w, Scope *scope, const WfDeclared *input, int depth)
{
    const Given *given = wf_givens_find(scope->given, input->field.name);
    if (!given || !scope->outer) {
        w->unwired = wf_format(w->loader->problems, "%s%s", scope->prefix, input->field.name);
        return ABSENT;
    }
    if (given->used)
        *given->used = true;
    size_t before = w->binding->count;
    State state =
        follow(w, given->scope ? given->scope : scope->outer, given->value, !given->scope, depth);
    for (size_t i = before; state == PRESENT && i < w->binding->count; i++)
        state = check_type(w, given->value, &input->field, w->binding->sources[i]);
    return state;
}

static State no_step(Wiring *w, const WfNode *at, const char *name, const WfNode *steps)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    const char *hint = wf_suggest(scratch, name, wf_node_keys(scratch, steps));
    return broken(w, at, wf_format(scratch, "no step '%s'%s", name, hint));
}

static State no_result(Wiring *w, const WfNode *at, const char *step, const char *result,
                       WfTexts names)
{
    WfProblems *problems = w->loader->problems;
    if (names.count == 0)
        return broken(w, at, wf_format(problems, "step '%s' has no results", step));
    const char *hint = wf_suggest(problems, result, names);
    return broken(
        w, at,
        wf_format(problems, "step '%s' has no result '%s'%s", step, result,
                  *hint ? hint
                        : wf_format(problems, "; it has %s", wf_list(problems, names, SIZE_MAX))));
}

/* "step" or "step.result" */
static State follow_name(Wiring *w, Scope *scope, const WfNode *at, const char *text, int depth)
{
    WfProblems *problems = w->loader->problems;
    const char *dot = strchr(text, '.'), *result = dot ? dot + 1 : NULL;
    const char *name = wf_text_n(problems, text, strcspn(text, "."));
    const WfDeclared *input = wf_document_declared(scope->document, text);
    if (input && wf_field_is_port(&input->field))
        return follow_input(w, scope, input, depth);

    const WfNode *steps = scope->document->steps;
    ptrdiff_t index = wf_node_find(steps, name);
    if (index < 0)
        return no_step(w, at, name, steps);
    Entry *entry = wf_expand_entry(scope, (size_t)index, at);
    entry->referred_to = true;
    if (entry->state == EXPANDING || entry->state == BROKEN)
        return BROKEN;

    const WfNode *results = entry->inner ? entry->inner->document->results : NULL;
    WfTexts names = entry->inner ? wf_node_keys(problems, results)
                                 : wf_fields_names(problems, entry->step->operation->results);
    ptrdiff_t chosen = result ? wf_texts_find(names, result) : names.count ? 0 : -1;
    if (chosen < 0)
        return no_result(w, at, name, result, names);
    wf_release(problems, names.item);
    if (entry->state == ABSENT)
        return ABSENT;
    if (results)
        return follow(w, entry->inner, results->item[chosen], false, depth);
    WfBinding *binding = w->binding;
    binding->sources = wf_grow(problems, binding->sources, binding->count + 1, sizeof(WfSource));
    binding->sources[binding->count++] = (WfSource){entry->step, (size_t)chosen};
    return check_type(w, at, binding->field, binding->sources[binding->count - 1]);
}

static State combine(State so_far, State next)
{
    return so_far == BROKEN || next == BROKEN ? BROKEN : so_far == PRESENT ? PRESENT : next;
}

/* Text is one name, a $parameter that holds names, or on the command line a list of them. */
static State follow_text(Wiring *w, Scope *scope, const WfNode *node, bool literal, int depth)
{
    static const WfField list = {.type = WF_TEXTS};
    Evaluated value =
        wf_evaluate(w->loader, &(Given){.value = node, .scope = literal ? NULL : scope}, true);
    State state = value.broken ? BROKEN : ABSENT;
    for (size_t i = 0; i < value.count; i++) {
        WfTexts names = wf_field_split(w->loader->problems, &list, value.item[i]->text);
        for (size_t n = 0; n < names.count; n++)
            state = combine(state, follow_name(w, scope, value.item[i], names.item[n], depth));
    }
    return state;
}

static State follow(Wiring *w, Scope *scope, const WfNode *node, bool literal, int depth)
{
    if (++depth > MOST_DEPTH || ++w->visits > MOST_SOURCES)
        return broken(w, node, "this refers to itself, or to more than 10,000 steps");
    if (!wf_loader_spend(w->loader, node))
        return BROKEN;
    if (node->kind == WF_NODE_TEXT)
        return follow_text(w, scope, node, literal, depth);
    const WfNode *list = node->kind == WF_NODE_LIST ? node : wf_node_get(node, "first");
    if (!list || list->kind != WF_NODE_LIST || (list != node && node->count != 1))
        return broken(w, node, "expected a step's name, a list of them, or {first: [a, b]}");
    State state = ABSENT;
    size_t kept = w->binding->count;
    for (size_t i = 0; i < list->count && w->visits <= MOST_SOURCES; i++) {
        /* The later choices of a `first` are checked too, though not taken. */
        bool taken = list == node || state != PRESENT;
        state = combine(state, follow(w, scope, list->item[i], literal, depth));
        w->binding->count = kept = taken ? w->binding->count : kept;
    }
    return state;
}

State wf_bind_port(Scope *scope, const char *subject, const WfNode *at, const Given *given,
                   WfBinding *binding)
{
    const WfField *field = binding->field;
    WfProblems *problems = scope->loader->problems;
    Wiring w = {scope->loader, subject, binding, 0, NULL};
    if (!given || wf_node_is_null(given->value)) {
        if (!field->optional)
            wf_problem(problems, at, "%s needs '%s': the step that gives its %s", subject,
                       field->name, wf_types_name(problems, wf_field_accepts(field)));
        return field->optional ? PRESENT : BROKEN;
    }
    State state = follow(&w, given->scope ? given->scope : scope, given->value, !given->scope, 0);
    if (state == PRESENT && binding->count > 1 && !wf_field_is_list(field))
        return broken(&w, given->value, wf_format(problems, "'%s' takes one step", field->name));
    if (state != ABSENT || field->optional)
        return state == BROKEN ? BROKEN : PRESENT;
    if (w.unwired && given->value->text && !scope->loader->loading->lenient)
        return broken(&w, given->value,
                      wf_format(problems,
                                "the input '%s' is not given; it comes from the "
                                "workflow that uses this one as a step",
                                w.unwired));
    return ABSENT;
}
