/* Copies a folder of examples/starters, with the user's name in place of the word "starter". */
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "cli/cli.h"
#include "registry/registry.h"
#include "run/folder.h"

static const char *renamed(const void *owner, const char *text, const char *name)
{
    g_autoptr(GString) copy = g_string_new(text);
    g_string_replace(copy, "starter", name, 0);
    return wf_text(owner, copy->str);
}

static bool copy_file(const void *owner, const char *source, const char *name, GError **error)
{
    g_autofree char *text = NULL, *file = g_path_get_basename(source);
    const char *path = wf_format(owner, "%s/%s", name, renamed(owner, file, name));
    if (!g_file_get_contents(source, &text, NULL, error) ||
        !g_file_set_contents(path, renamed(owner, text, name), -1, error))
        return false;
    printf("Wrote %s\n", path);
    return true;
}

static int make_starter(WfProblems *problems, int, char **argv)
{
    WfTexts arguments = {0};
    if (!parse_options(problems, &new_command, NULL, argv, 2, 2, &arguments))
        return WF_EXIT_WRONG;
    const char *kind = arguments.item[0], *name = arguments.item[1];
    if (!g_strv_contains(WF_NAMES("plugin", "lua", "workflow"), kind))
        return refuse("usage: wardflow new %s", new_command.arguments);
    if (strcmp(name, "test") == 0)
        return refuse("the name 'test' is needed for the test; choose another");
    if (!wf_name_is_valid(name) || !g_ascii_isalpha(*name))
        return refuse("the name must start with a letter, and hold only letters, digits, _ and -");
    if (strcmp(kind, "plugin") == 0 &&
        (wf_registry_has_plugin(name) || wf_op_find(wf_format(problems, "kernel.%s", name))))
        return refuse("a plugin or a kernel is already called '%s'; choose another name", name);
    if (g_mkdir(name, 0777))
        return refuse("cannot make the folder '%s': %s", name, g_strerror(errno));
    const char *folder =
        wf_installed_path(problems, wf_format(problems, "examples/starters/%s", kind));
    WfTexts sources = wf_folder_files(problems, folder, "");
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < sources.count; i++)
        if (!g_file_test(sources.item[i], G_FILE_TEST_IS_DIR) &&
            !copy_file(problems, sources.item[i], name, &error)) {
            wf_remove_tree(name);
            return refuse("%s", error->message);
        }
    printf("\nTo test it:\n  cd %s\n  %s\n", name,
           strcmp(kind, "plugin") == 0
               ? "cmake -B build && cmake --build build && ctest --test-dir build"
               : "wardflow run test.yaml");
    return WF_EXIT_DONE;
}

const Command new_command = {"new", "plugin|lua|workflow NAME",
                             "Write a working plugin, Lua step or workflow, with its test.",
                             make_starter};
