/* Parameters: from what is written, through $names, to the items of a binding. */
#include <string.h>

#include "registry/field.h"
#include "workflow/paths.h"
#include "workflow/scope.h"

enum { MOST_ITEMS = 100000, MOST_HOPS = 64 };

const Given *wf_givens_find(Givens givens, const char *name)
{
    for (size_t i = 0; i < givens.count; i++)
        if (strcmp(givens.item[i].name, name) == 0)
            return &givens.item[i];
    return NULL;
}

void wf_givens_put(const void *owner, Givens *givens, Given given)
{
    Given *slot = (Given *)wf_givens_find(*givens, given.name);
    if (!slot) {
        givens->item = wf_grow(owner, givens->item, givens->count + 1, sizeof given);
        slot = &givens->item[givens->count++];
    }
    *slot = given;
}

Givens wf_givens_of_map(Scope *scope, const WfNode *map)
{
    Givens givens = {map->count, WF_NEW(scope->loader->problems, Given, map->count)};
    for (size_t i = 0; i < map->count; i++)
        givens.item[i] = (Given){map->key[i]->text, map->key[i], map->item[i], scope, NULL, false};
    return givens;
}

typedef struct {
    Loader *loader;
    bool effective;
    size_t visits;
    Evaluated result;
} Evaluation;

static void evaluate(Evaluation *e, Scope *scope, const WfNode *node, int hops);

static void reject(Evaluation *e, const WfNode *at, const char *why)
{
    wf_problem(e->loader->problems, at, "%s", why);
    e->result.broken = true;
}

static void evaluate_given(Evaluation *e, const Given *given, int hops)
{
    size_t before = e->result.count;
    evaluate(e, given->scope, given->value, hops + 1);
    if (given->used && (e->effective || (e->result.count == before && e->result.broken)))
        *given->used = true;
}

static void evaluate_parameter(Evaluation *e, Scope *scope, const WfNode *at, const char *name,
                               int hops)
{
    WfProblems *problems = e->loader->problems;
    const WfDeclared *declared = wf_document_declared(scope->document, name);
    if (!declared || wf_field_is_port(&declared->field)) {
        const char *hint =
            declared
                ? "; it is an input, so write it without the $"
                : wf_suggest(problems, name, wf_document_declared_names(problems, scope->document));
        reject(e, at, wf_format(problems, "no parameter '%s'%s", name, hint));
        return;
    }
    size_t before = e->result.count;
    const Given *given = wf_givens_find(scope->given, name);
    if (given)
        evaluate_given(e, given, hops);
    if (e->result.count == before && declared->fallback)
        evaluate(e, scope, declared->fallback, hops + 1);
    if (e->result.count > before && declared->field.type & (WF_TEXT | WF_TEXTS | WF_FILES))
        e->result.is_text = true;
    if (e->result.count == before && !e->result.missing)
        e->result.missing = wf_format(problems, "%s%s", scope->prefix, name);
}

static void evaluate(Evaluation *e, Scope *scope, const WfNode *node, int hops)
{
    WfProblems *problems = e->loader->problems;
    Evaluated *result = &e->result;
    const WfNode *first = node->count == 1 ? wf_node_get(node, "first") : NULL;
    if (result->broken || wf_node_is_null(node))
        return;
    if (!wf_loader_spend(e->loader, node)) {
        result->broken = true;
    } else if (hops > MOST_HOPS || ++e->visits > MOST_ITEMS) {
        reject(e, node, "this value refers to itself, or has more than 100,000 items");
    } else if (first && first->kind == WF_NODE_LIST) {
        const char *missing = result->missing;
        for (size_t i = 0, before = result->count; i < first->count && result->count == before;
             i++) {
            result->missing = missing; /* the last choice is the usual one to ask for */
            evaluate(e, scope, first->item[i], hops + 1);
        }
    } else if (node->kind == WF_NODE_MAP) {
        reject(e, node, "expected a value or a list here, not a map");
    } else if (node->kind == WF_NODE_LIST) {
        result->listed = true;
        for (size_t i = 0; i < node->count; i++)
            evaluate(e, scope, node->item[i], hops + 1);
    } else if (scope && g_str_has_prefix(node->text, "$") && wf_name_is_valid(node->text + 1)) {
        evaluate_parameter(e, scope, node, node->text + 1, hops);
    } else {
        bool escaped = scope && g_str_has_prefix(node->text, "$$");
        result->item = wf_grow(problems, result->item, result->count + 1, sizeof(void *));
        result->item[result->count++] =
            escaped ? wf_node_text(problems, node, node->text + 1) : node;
    }
}

Evaluated wf_evaluate(Loader *loader, const Given *given, bool effective)
{
    Evaluation e = {.loader = loader, .effective = effective};
    if (given)
        evaluate_given(&e, given, 0);
    return e.result;
}

/* Splits lists and finds files. Returns NULL, or what is wrong. */
static const char *to_items(const void *owner, const WfField *field, const Evaluated *value,
                            WfTexts *items)
{
    for (size_t i = 0; i < value->count; i++) {
        const WfNode *node = value->item[i];
        bool file = wf_field_is_file(field), typed = !node->origin->root;
        WfTexts one_file = {0};
        bool whole = (value->listed && !typed) ||
                     (file && !wf_paths_resolve(owner, node, node->text, false, &one_file));
        WfTexts parts = whole ? (WfTexts){1, (const char **)&node->text}
                              : wf_field_split(owner, field, node->text);
        for (size_t p = 0; p < parts.count; p++) {
            const char *problem =
                file ? wf_paths_resolve(owner, node, parts.item[p], field->type == WF_FILES, items)
                     : NULL;
            if (problem)
                return problem;
            if (!file)
                wf_texts_add(owner, items, parts.item[p]);
        }
    }
    return NULL;
}

static bool report_missing(Loader *loader, const char *subject, const WfNode *at,
                           const WfField *field, const char *parameter)
{
    if (parameter && loader->loading->lenient) {
        if (wf_texts_find(loader->workflow->awaited, parameter) < 0)
            wf_texts_add(loader->problems, &loader->workflow->awaited, parameter);
        return true;
    }
    if (parameter)
        wf_problem(loader->problems, at, "%s needs the parameter '%s'; give it with --set %s=%s",
                   subject, parameter, parameter, wf_field_is_file(field) ? "FILE" : "VALUE");
    else
        wf_problem(loader->problems, at, "%s needs '%s' (%s): %s", subject, field->name,
                   wf_field_describe(loader->problems, field), field->help);
    return false;
}

bool wf_bind_parameter(Loader *loader, const char *subject, const WfNode *at, const Given *given,
                       WfBinding *binding, bool effective)
{
    WfProblems *problems = loader->problems;
    const WfField *field = binding->field;
    Evaluated value = wf_evaluate(loader, given, effective);
    if (value.broken || !effective)
        return !value.broken;
    at = value.count ? value.item[0] : given ? given->value : at;
    const char *problem = to_items(problems, field, &value, &binding->items);
    if (problem) {
        wf_problem(problems, at, "%s", problem);
        return false;
    }
    if (binding->items.count == 0 && field->fallback)
        binding->items = wf_field_split(problems, field, field->fallback);
    if (binding->items.count == 0 && !field->optional)
        return report_missing(loader, subject, at, field, value.missing);
    problem = wf_field_parse(problems, field, binding->items, NULL);
    if (problem)
        wf_problem(problems, at, "%s: '%s' %s", subject, field->name, problem);
    return !problem;
}

Evaluated wf_parameter_value(Scope *scope, const WfNode *name, bool effective)
{
    const char *reference = wf_format(scope->loader->problems, "$%s", name->text);
    Given given = {.value = wf_node_text(scope->loader->problems, name, reference), .scope = scope};
    return wf_evaluate(scope->loader, &given, effective);
}

void wf_check_parameters(Scope *scope)
{
    WfProblems *problems = scope->loader->problems;
    for (size_t i = 0; i < scope->document->count; i++) {
        const WfDeclared *declared = &scope->document->declared[i];
        if (!wf_loader_spend(scope->loader, declared->name))
            return;
        if (!(declared->field.type & (WF_NUMBER | WF_INTEGER | WF_FLAG)))
            continue;
        Evaluated value = wf_parameter_value(scope, declared->name, false);
        WfTexts items = {0};
        to_items(problems, &declared->field, &value, &items);
        const char *problem = value.count && items.count
                                  ? wf_field_parse(problems, &declared->field, items, NULL)
                                  : NULL;
        if (problem)
            wf_problem(problems, value.item[0], "'%s' %s", declared->field.name, problem);
    }
}
