/* Help, made from the declarations of operations and workflows. */
#include <string.h>

#include "cli/cli.h"
#include "registry/field.h"
#include "registry/registry.h"

enum { WIDTH = 96, INDENT = 18 };

static void print_wrapped(const char *text, int indent, int column)
{
    for (const char *word = text; *(word += strspn(word, " \n"));) {
        int length = (int)strcspn(word, " \n");
        bool wrap = column > indent && column + 1 + length > WIDTH;
        if (wrap)
            column = printf("\n") - 1;
        column += printf("%*s%.*s", MAX(indent - column, column > 0), "", length, word);
        word += length;
    }
    putchar('\n');
}

static void print_paragraph(const void *owner, const char *lead, const char *text)
{
    if (!text)
        return;
    putchar('\n');
    print_wrapped(wf_format(owner, "%s%s", lead, text), 0, 0);
}

static void print_field(const void *owner, const WfField *field, const char *fallback, bool needed)
{
    WfTexts facts = {0};
    if (field->type)
        wf_texts_add(owner, &facts, wf_field_describe(owner, field));
    if (fallback || needed)
        wf_texts_add(owner, &facts,
                     fallback ? wf_format(owner, "default %s", fallback) : "required");
    const char *aside = facts.count == 2
                            ? wf_format(owner, " [%s; %s]", facts.item[0], facts.item[1])
                        : facts.count ? wf_format(owner, " [%s]", facts.item[0])
                                      : "";
    print_wrapped(wf_format(owner, "%s%s", field->help ? field->help : "", aside), INDENT,
                  printf("  %s", field->name));
}

static void print_fields(const void *owner, const char *heading, WfFields fields, bool ports,
                         bool results)
{
    for (size_t i = 0; i < fields.count; i++) {
        const WfField *field = fields.item[i];
        if (wf_field_is_port(field) != ports)
            continue;
        if (heading)
            printf("\n%s:\n", g_steal_pointer(&heading));
        print_field(owner, field, field->fallback, !field->optional && !results);
    }
}

static int describe_operation(const void *owner, const WfOperation *operation)
{
    const WfOp *op = &operation->op;
    print_wrapped(wf_format(owner, "%s: %s", op->name, op->summary), 0, 0);
    print_paragraph(owner, "", op->details);
    print_paragraph(owner, "Formula: ", op->formula);
    print_fields(owner, "Ports", operation->keys, true, false);
    print_fields(owner, "Parameters", operation->keys, false, false);
    print_fields(owner, "Results", operation->results, true, true);
    if (op->example) {
        g_auto(GStrv) lines = g_strsplit(op->example, "\n", -1);
        g_autofree char *indented = g_strjoinv("\n  ", lines);
        printf("\nExample:\n  %s\n", indented);
    }
    print_paragraph(owner, "Source: ", op->citation);
    return WF_EXIT_DONE;
}

static const char *default_of(const void *owner, const WfNode *node)
{
    WfTexts items = {0};
    for (size_t i = 0; node && node->kind == WF_NODE_LIST && i < node->count; i++)
        if (node->item[i]->text)
            wf_texts_add(owner, &items, node->item[i]->text);
    return items.count ? wf_list(owner, items, SIZE_MAX) : node ? node->text : NULL;
}

static void print_names(const void *owner, const char *lead, const WfNode *map)
{
    if (map)
        print_paragraph(owner, lead, wf_list(owner, wf_node_keys(owner, map), SIZE_MAX));
}

static int describe_workflow(WfProblems *problems, const char *name)
{
    const WfDocument *document = wf_document_open(problems, name);
    const WfWorkflow *workflow = document ? wf_workflow_load(wf_shelf_new(problems, 1), document,
                                                             &(WfLoading){.lenient = true})
                                          : NULL;
    if (!workflow)
        return report_problems(problems);
    printf("%s: %s\n", name, document->title ? document->title : "a workflow");
    print_paragraph(problems, "", document->about);
    puts("\nParameters (--set NAME=VALUE):");
    for (const WfDeclared *d = document->declared; d < document->declared + document->count; d++)
        print_field(problems, &d->field, default_of(problems, d->fallback),
                    wf_texts_find(workflow->awaited, d->field.name) >= 0);
    puts("\nSteps (--set STEP.KEY=VALUE):");
    for (size_t i = 0; i < document->steps->count; i++) {
        const char *use = wf_node_get_text(document->steps->item[i], "use");
        print_wrapped(use ? use : "", INDENT, printf("  %s", document->steps->key[i]->text));
    }
    print_names(problems, "Outputs: ", document->outputs);
    print_names(problems, "Results, when used as a step: ", document->results);
    return WF_EXIT_DONE;
}

static int help(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &help_command, NULL, argv, 0, 1, &arguments))
        return WF_EXIT_WRONG;
    if (arguments.count == 0) {
        print_usage(stdout);
        return WF_EXIT_DONE;
    }
    const char *name = arguments.item[0];
    if (command_find(name))
        return command_find(name)->main(problems, 2, (char *[]){(char *)name, "--help", NULL});
    bool file = g_file_test(name, G_FILE_TEST_IS_REGULAR);
    if (wf_shipped_path(problems, name) || (file && !wf_script_language(name)))
        return describe_workflow(problems, name);
    WfCall *call = wf_call_new(problems);
    const WfOperation *operation = file ? wf_script_load(call, name) : wf_registry_find(name);
    if (operation || file)
        return operation ? describe_operation(problems, operation)
                         : refuse("%s", call->journal->failure);

    WfTexts known = wf_registry_names(problems), workflows = wf_shipped_names(problems);
    bool family = false;
    for (size_t i = 0; i < known.count; i++)
        if (g_str_has_prefix(known.item[i], wf_format(problems, "%s.", name)))
            family = printf("%-26s %s\n", known.item[i], wf_op_find(known.item[i])->summary);
    if (family)
        return WF_EXIT_DONE;
    for (size_t i = 0; i < workflows.count; i++)
        wf_texts_add(problems, &known, workflows.item[i]);
    const char *hint = wf_suggest(problems, name, known);
    return refuse("nothing is called '%s'%s", name, *hint ? hint : "; see 'wardflow list'");
}

const Command help_command = {"help", "[NAME]",
                              "Describe an operation, a family, a workflow or a command.", help};
