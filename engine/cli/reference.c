/* The reference to every operation, as Markdown. `./dev docs` keeps it in docs/operations.md. */
#include <string.h>

#include "cli/cli.h"
#include "registry/field.h"
#include "registry/registry.h"

/* Declarations are plain text, so what Markdown would act on is escaped, except in `code`. */
static void print_plain(const char *text)
{
    for (bool code = false; text && *text; text++) {
        code ^= *text == '`';
        if (strchr(code ? "|" : "\\*<|[", *text))
            putchar('\\');
        putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_paragraph(const char *lead, const char *text)
{
    if (!text)
        return;
    printf("\n%s", lead);
    print_plain(text);
    putchar('\n');
}

static void print_row(const void *owner, const WfField *field, bool result)
{
    printf("| `%s` | %s: ", field->name,
           result                    ? "result"
           : wf_field_is_port(field) ? "port"
                                     : "parameter");
    print_plain(wf_field_describe(owner, field));
    fputs(" | ", stdout);
    print_plain(field->fallback   ? wf_format(owner, "`%s`", field->fallback)
                : field->optional ? "optional"
                : result          ? ""
                                  : "required");
    fputs(" | ", stdout);
    print_plain(field->help);
    puts(" |");
}

static void print_operation(const void *owner, const WfOperation *operation)
{
    const WfOp *op = &operation->op;
    printf("\n### %s\n", op->name);
    print_paragraph("", op->summary);
    print_paragraph("", op->details);
    print_paragraph("Formula: ", op->formula);
    if (operation->keys.count + operation->results.count)
        puts("\n| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |");
    for (size_t i = 0; i < operation->keys.count; i++)
        print_row(owner, operation->keys.item[i], false);
    for (size_t i = 0; i < operation->results.count; i++)
        print_row(owner, operation->results.item[i], true);
    if (op->example)
        printf("\n```yaml\n%s\n```\n", op->example);
    print_paragraph("Source: ", op->citation);
}

/* The family of the i-th name, if it is the first of it; otherwise NULL. */
static const char *new_family(const void *owner, WfTexts names, size_t i)
{
    size_t length = strcspn(names.item[i], ".");
    bool same = i > 0 && strncmp(names.item[i - 1], names.item[i], length + 1) == 0;
    return same ? NULL : wf_text_n(owner, names.item[i], length);
}

static int reference(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &reference_command, NULL, argv, 0, 0, &arguments))
        return WF_EXIT_WRONG;
    puts("# Operations\n\n"
         "This page is the output of `wardflow reference`; `./dev docs` writes it again.\n"
         "`wardflow help NAME` shows one entry. The examples are lines to add to\n"
         "`examples/basics.yaml`, and the tests run them all.");
    WfTexts names = wf_registry_names(problems);
    for (size_t i = 0; i < names.count; i++) {
        g_autoptr(GString) anchor = g_string_new(names.item[i]);
        g_string_replace(anchor, ".", "", 0);
        printf("%s[%s](#%s)", new_family(problems, names, i) ? "\n- " : ", ", names.item[i],
               anchor->str);
    }
    putchar('\n');
    for (size_t i = 0; i < names.count; i++) {
        const char *family = new_family(problems, names, i);
        if (family)
            printf("\n## %s\n", family);
        print_operation(problems, wf_registry_find(names.item[i]));
    }
    return WF_EXIT_DONE;
}

const Command reference_command = {
    "reference", "", "Print the reference to every operation, as Markdown.", reference};
