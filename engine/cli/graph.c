#include <string.h>

#include "cli/cli.h"

typedef struct {
    const char *name, *opening, *closing;
    const char *special, *escape; /* characters that a label cannot hold, and how to write one */
    const char *step[3], *output[3], *edge[3];
} Notation;

static const Notation NOTATIONS[] = {
    {"dot",
     "digraph workflow {\n    node [shape=box, fontname=sans];\n",
     "}\n",
     "\"\\&",
     "&#",
     {" [label=\"", "\\n", "\"];\n"},
     {" [shape=note, label=\"", "", "\"];\n"},
     {" -> ", " [label=\"", "\"];\n"}},
    {"mermaid",
     "flowchart TD\n",
     "",
     "\"<>&#`",
     "#",
     {"[\"", "<br/>", "\"]\n"},
     {"[/\"", "", "\"/]\n"},
     {" --> ", NULL, "\n"}},
};

static void print_label(const Notation *notation, const char *text)
{
    for (; *text; text++)
        if (strchr(notation->special, *text))
            printf("%s%d;", notation->escape, *text);
        else
            putchar(*text);
}

static void print_step(const Notation *notation, const WfStep *step)
{
    bool output = step->role == WF_OUTPUT;
    const char *const *parts = output ? notation->output : notation->step;
    printf("    s%zu%s", step->index, parts[0]);
    print_label(notation, step->name);
    fputs(parts[1], stdout);
    print_label(notation, output ? "" : step->operation->op.name);
    fputs(parts[2], stdout);
    for (size_t k = 0; k < step->operation->keys.count; k++)
        for (size_t s = 0; s < step->bindings[k].count; s++) {
            WfSource source = step->bindings[k].sources[s];
            printf("    s%zu%ss%zu", source.step->index, notation->edge[0], step->index);
            if (notation->edge[1]) {
                fputs(notation->edge[1], stdout);
                print_label(notation, wf_source_field(source)->name);
            }
            fputs(notation->edge[2], stdout);
        }
}

static int graph(WfProblems *problems, int, char **argv)
{
    g_auto(GStrv) settings = NULL;
    g_autofree char *format = NULL;
    const GOptionEntry entries[] = {
        SET_OPTION(&settings),
        {"format", 'f', 0, G_OPTION_ARG_STRING, &format, "dot (the default) or mermaid", "NAME"},
        {0},
    };
    WfTexts arguments = {0};
    if (!parse_options(problems, &graph_command, entries, argv, 1, 1, &arguments))
        return WF_EXIT_WRONG;
    const Notation *notation = &NOTATIONS[g_strcmp0(format, "mermaid") == 0];
    if (format && strcmp(format, notation->name) != 0)
        return refuse("--format must be dot or mermaid, not '%s'", format);
    const WfWorkflow *workflow = load_workflow(problems, arguments.item[0], settings);
    if (!workflow)
        return WF_EXIT_WRONG;
    fputs(notation->opening, stdout);
    for (size_t i = 0; i < workflow->count; i++)
        if (workflow->steps[i]->role != WF_REPORT)
            print_step(notation, workflow->steps[i]);
    fputs(notation->closing, stdout);
    return WF_EXIT_DONE;
}

const Command graph_command = {"graph", "WORKFLOW", "Print a workflow's graph as DOT or Mermaid.",
                               graph};
