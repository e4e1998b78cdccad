#include "cli/cli.h"

static int check(WfProblems *problems, int, char **argv)
{
    g_auto(GStrv) settings = NULL;
    const GOptionEntry entries[] = {SET_OPTION(&settings), {0}};
    WfTexts arguments = {0};
    if (!parse_options(problems, &check_command, entries, argv, 1, 1, &arguments))
        return WF_EXIT_WRONG;
    const WfWorkflow *workflow = load_workflow(problems, arguments.item[0], settings);
    if (!workflow)
        return WF_EXIT_WRONG;
    for (size_t i = 0; i < workflow->notes.count; i++)
        fprintf(stderr, "note: %s\n", workflow->notes.item[i]);
    size_t outputs = 0;
    for (size_t i = 0; i < workflow->count; i++)
        outputs += workflow->steps[i]->role >= WF_OUTPUT;
    printf("%s is sound: %s, %s.\n", arguments.item[0],
           wf_counted(problems, workflow->count - outputs, "step"),
           wf_counted(problems, outputs, "output"));
    if (workflow->awaited.count)
        printf("To run, it needs --set for: %s.\n", wf_list(problems, workflow->awaited, SIZE_MAX));
    return WF_EXIT_DONE;
}

const Command check_command = {"check", "WORKFLOW",
                               "Find every mistake in a workflow, without running it.", check};
