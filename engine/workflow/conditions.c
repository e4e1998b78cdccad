/* `when`: whether a step or an output is wanted. */
#include <string.h>

#include "registry/field.h"
#include "workflow/scope.h"

/* Any value is on, but for a false flag. A column called "no" is not one. */
static bool is_on(const void *owner, Evaluated value)
{
    static const WfField flag = {.type = WF_FLAG};
    if (value.count != 1 || value.is_text)
        return value.count > 0;
    bool on = true;
    return wf_field_parse(owner, &flag, (WfTexts){1, (const char **)&value.item[0]->text}, &on) ||
           on;
}

/* As the parameter's type reads it, so that yes is true and 1e1 is 10. */
static const char *canonical(WfProblems *problems, const WfField *field, const WfNode *node)
{
    if (!(field->type & (WF_NUMBER | WF_INTEGER | WF_FLAG)))
        return node->text;
    union {
        double number;
        int whole;
        bool flag;
    } read = {0};
    const char *problem =
        wf_field_parse(problems, field, (WfTexts){1, (const char **)&node->text}, &read);
    if (problem)
        wf_problem(problems, node, "'%s' %s", field->name, problem);
    return wf_number_text(problems, field->type == WF_NUMBER ? read.number
                                    : field->type == WF_FLAG ? read.flag
                                                             : read.whole);
}

static bool has_value(Loader *loader, const WfNode *name, const Given *values)
{
    const WfDeclared *declared = wf_document_declared(values->scope->document, name->text);
    Evaluated actual = wf_parameter_value(values->scope, name, true);
    Evaluated allowed = wf_evaluate(loader, values, true);
    bool matches = actual.count == 0 && allowed.count == 0;
    for (size_t a = 0; declared && a < allowed.count; a++) {
        const char *text = canonical(loader->problems, &declared->field, allowed.item[a]);
        matches |= actual.count == 1 &&
                   strcmp(canonical(loader->problems, &declared->field, actual.item[0]), text) == 0;
    }
    return matches;
}

/* $name holds if the parameter is given and not false; {name: value} if it has that value, or any
 * of a list of values; a list holds if all of its items do. */
bool wf_condition_holds(Loader *loader, const Given *when)
{
    const WfNode *node = when->value;
    if (node->kind == WF_NODE_TEXT || wf_node_get(node, "first") || !when->scope) {
        if (node->text && node->text[0] != '$' &&
            !g_strv_contains(WF_NAMES("true", "false"), node->text))
            wf_problem(loader->problems, node, "'when' takes a parameter, such as $%s", node->text);
        return is_on(loader->problems, wf_evaluate(loader, when, true));
    }
    bool holds = true;
    for (size_t i = 0; i < node->count; i++) {
        Given part = {.value = node->item[i], .scope = when->scope};
        if (node->kind == WF_NODE_MAP)
            holds &= has_value(loader, node->key[i], &part);
        else if (part.value->kind != WF_NODE_LIST)
            holds &= wf_condition_holds(loader, &part);
        else
            wf_problem(
                loader->problems, part.value,
                "'when' takes no list within a list; for either of two, write {first: [$a, $b]}");
    }
    return holds;
}
