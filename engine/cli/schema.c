/* A JSON Schema for workflow files, made from the declarations, for editors to complete from. */
#include <jansson.h>

#include "cli/cli.h"
#include "registry/field.h"
#include "registry/registry.h"

/* All but the alternatives for each operation, with ' for ". */
static const char FRAME[] =
    "{'$schema': 'http://json-schema.org/draft-07/schema#', 'title': 'wardflow workflow',"
    " 'type': 'object', 'required': ['wardflow', 'steps'], 'additionalProperties': false,"
    " 'properties': {"
    "  'wardflow': {'description': 'The format.', 'const': " WF_WORKFLOW_FORMAT "},"
    "  'title': {'type': 'string'}, 'about': {'type': 'string'},"
    "  'plugins': {'description': 'The plugins that it needs, by name.',"
    "              'type': 'array', 'items': {'type': 'string'}},"
    "  'params': {'description': 'What --set can change.', 'type': 'object',"
    "             'additionalProperties': {'$ref': '#/definitions/parameter'}},"
    "  'inputs': {'description': 'Its ports, when used as a step.', 'type': 'object'},"
    "  'steps': {'type': 'object', 'additionalProperties': {'$ref': '#/definitions/step'}},"
    "  'results': {'description': 'Its results, when used as a step.', 'type': 'object'},"
    "  'outputs': {'description': 'Each file to write, with its step.', 'type': 'object'},"
    "  'report': {'description': 'Each heading, with its figures and tables.', 'type': 'object'},"
    "  'sweep': {'description': 'Each name to vary, with its values.', 'type': 'object'}},"
    " 'definitions': {"
    "  'parameter': {'additionalProperties': false, 'properties': {"
    "   'type': {'enum': ['file', 'text', 'number', 'integer', 'flag', 'list']},"
    "   'default': {}, 'help': {'type': 'string'}, 'choices': {'type': 'array'}}},"
    "  'indirect': {'anyOf': [{'type': 'null'}, {'type': 'string', 'pattern': '^[$]'},"
    "                         {'type': 'object', 'required': ['first']}]},"
    "  'step': {'type': 'object', 'required': ['use'], 'allOf': [], 'properties': {"
    "   'use': {'description': 'An operation, a Lua file or a workflow.', 'anyOf': ["
    "    {'type': 'string', 'pattern': '/|[.](lua|ya?ml)$'}, {'$ref': '#/definitions/indirect'}]},"
    "   'when': {'description': 'Leaves the step out unless this holds.'},"
    "   'before': {'description': 'Lua that sees its inputs.', 'type': 'string'},"
    "   'after': {'description': 'Lua that sees its results.', 'type': 'string'}}}}}";

static json_t *array_of(const char *const *texts)
{
    json_t *array = json_array();
    for (; *texts; texts++)
        json_array_append_new(array, json_string(*texts));
    return array;
}

/* YAML takes 2021 for a number even where text is meant, so text may be any scalar. */
static json_t *item_schema(const WfField *field)
{
    if (field->choices)
        return json_pack("{so}", "enum", array_of(field->choices));
    if (field->type == WF_FLAG)
        return json_pack("{s[bbssss]}", "enum", true, false, "yes", "no", "on", "off");
    if (!(field->type & (WF_NUMBER | WF_NUMBERS | WF_INTEGER)))
        return json_pack("{s[sss]}", "type", "string", "number", "boolean");
    json_t *number = json_pack("{ss}", "type", field->type == WF_INTEGER ? "integer" : "number");
    if (field->has_low)
        json_object_set_new(number, field->open_low ? "exclusiveMinimum" : "minimum",
                            json_real(field->low));
    if (field->has_high)
        json_object_set_new(number, "maximum", json_real(field->high));
    return number;
}

static json_t *key_schema(const void *owner, const WfField *field)
{
    json_t *forms = json_pack("[o{ss}]", item_schema(field), "$ref", "#/definitions/indirect");
    if (field->word)
        json_array_append_new(forms, json_pack("{ss}", "const", field->word));
    /* A list may also be written as text with commas. */
    if (wf_field_is_list(field))
        json_array_append_new(forms, json_pack("{s[ss]}", "type", "array", "string"));
    const char *fallback = field->fallback ? wf_format(owner, "; default %s", field->fallback) : "";
    return json_pack("{ss so}", "description",
                     wf_format(owner, "%s [%s%s]", field->help ? field->help : "",
                               wf_field_describe(owner, field), fallback),
                     "anyOf", forms);
}

static json_t *operation_schema(const void *owner, const WfOperation *operation)
{
    json_t *keys = json_pack("{s{} s{} s{} s{}}", "use", "when", "before", "after");
    json_t *required = json_array();
    for (size_t i = 0; i < operation->keys.count; i++) {
        const WfField *field = operation->keys.item[i];
        json_object_set_new(keys, field->name, key_schema(owner, field));
        if (!field->optional && !field->fallback)
            json_array_append_new(required, json_string(field->name));
    }
    return json_pack("{s{s{s{ss}} s[s]} s{so so sb}}", "if", "properties", "use", "const",
                     operation->op.name, "required", "use", "then", "properties", keys, "required",
                     required, "additionalProperties", false);
}

static void add_use(json_t *step, const char *name, const char *summary)
{
    json_t *use = json_object_get(json_object_get(step, "properties"), "use");
    json_array_append_new(json_object_get(use, "anyOf"),
                          json_pack("{ss ss*}", "const", name, "description", summary));
}

static int schema(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &schema_command, NULL, argv, 0, 0, &arguments))
        return WF_EXIT_WRONG;
    g_autofree char *frame = g_strdup(FRAME);
    json_auto_t *root = json_loads(g_strdelimit(frame, "'", '"'), 0, NULL);
    json_t *step = json_object_get(json_object_get(root, "definitions"), "step");
    WfTexts names = wf_registry_names(problems);
    for (size_t i = 0; i < names.count; i++) {
        const WfOperation *operation = wf_registry_find(names.item[i]);
        if (wf_operation_writes(operation) || operation->op.declare)
            continue;
        add_use(step, names.item[i], operation->op.summary);
        json_array_append_new(json_object_get(step, "allOf"),
                              operation_schema(problems, operation));
    }
    names = wf_shipped_names(problems);
    for (size_t i = 0; i < names.count; i++) {
        const WfDocument *document = wf_document_open(problems, names.item[i]);
        add_use(step, names.item[i], document ? document->title : NULL);
    }
    json_dumpf(root, stdout, JSON_INDENT(1));
    putchar('\n');
    return WF_EXIT_DONE;
}

const Command schema_command = {"schema", "", "Print a JSON Schema of workflow files, for editors.",
                                schema};
