#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

static const Command *const COMMANDS[] = {
    &run_command,     &check_command, &inspect_command, &graph_command,     &verify_command,
    &compare_command, &pack_command,  &unpack_command,  &cache_command,     &list_command,
    &help_command,    &new_command,   &schema_command,  &reference_command,
};

const Command *command_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (strcmp(COMMANDS[i]->name, name) == 0)
            return COMMANDS[i];
    return NULL;
}

void print_usage(FILE *stream)
{
    fputs("wardflow runs workflows for small-area census analysis.\n\n"
          "  wardflow run diffusion-map --set data=census.csv --out out\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-9s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n'wardflow COMMAND --help' gives a command's options; --version gives the version.\n",
          stream);
}

static int dispatch(WfProblems *problems, int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return WF_EXIT_WRONG;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("wardflow " WF_VERSION);
        return WF_EXIT_DONE;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    const Command *command = help ? &help_command : command_find(argv[1]);
    if (command)
        return command->main(problems, argc - 1, argv + 1);
    WfTexts names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        wf_texts_add(problems, &names, COMMANDS[i]->name);
    const char *hint = wf_suggest(problems, argv[1], names);
    return refuse("no command '%s'%s", argv[1], *hint ? hint : "; see 'wardflow help'");
}

/* Otherwise a result file could be opened as standard error, and take in the progress. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

/* A reader that has gone, such as head, wants no more. A full disk is a failure. */
static int flushed(int status)
{
    struct stat output;
    if ((fflush(stdout) == 0 && !ferror(stdout)) ||
        (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode)))
        return status;
    refuse("cannot write all of the standard output");
    return MAX(status, WF_EXIT_FAILED);
}

int main(int argc, char **argv)
{
    /* Only the terminal's character set follows the user: numbers and order never do. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe or a file size limit is an error to report, not a reason to die mid-run. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fill_closed_streams();
    wf_memory_prepare();
    wf_threads_set(0);
    g_autoptr(WfOwner) owner = wf_owner_new();
    return flushed(dispatch(WF_NEW(owner, WfProblems, 1), argc, argv));
}
