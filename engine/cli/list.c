#include "cli/cli.h"
#include "registry/registry.h"

static int list(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &list_command, NULL, argv, 0, 0, &arguments))
        return WF_EXIT_WRONG;
    puts("Workflows:");
    WfTexts names = wf_shipped_names(problems);
    for (size_t i = 0; i < names.count; i++) {
        const WfDocument *document = wf_document_open(problems, names.item[i]);
        printf("  %-26s %s\n", names.item[i], document && document->title ? document->title : "");
    }
    puts("\nOperations:");
    names = wf_registry_names(problems);
    for (size_t i = 0; i < names.count; i++)
        printf("  %-26s %s\n", names.item[i], wf_op_find(names.item[i])->summary);
    puts("\n'wardflow help NAME' describes one.");
    return WF_EXIT_DONE;
}

const Command list_command = {"list", "", "List the shipped workflows and every operation.", list};
