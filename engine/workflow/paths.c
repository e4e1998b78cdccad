#include "workflow/paths.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "registry/registry.h"

static bool begins_with_folder(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0' || length == 1);
}

/* True if path, with links followed, is root or lies inside it. root is a real path. */
static bool is_inside(const char *path, const char *root)
{
    g_autofree char *real = realpath(path, NULL);
    /* What does not exist is judged by its name, so that refusals say nothing of what is there. */
    g_autofree char *parent = g_path_get_dirname(path);
    if (!real && strcmp(parent, path) != 0)
        return !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !g_str_has_suffix(path, "..") &&
               is_inside(parent, root);
    return real && begins_with_folder(real, root);
}

const char *wf_path_real_folder(const void *owner, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *real = realpath(folder, NULL);
    return wf_text(owner, real ? real : folder);
}

static const char *not_found(const void *owner, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    WfTexts others = wf_folder_files(owner, folder, "");
    for (size_t i = 0; i < others.count; i++)
        others.item[i] = strrchr(others.item[i], '/') + 1;
    return wf_format(owner, "no file '%s'%s", path, wf_suggest(owner, name, others));
}

static const char *outside(const void *owner, const char *text)
{
    return wf_format(owner,
                     "'%s' is outside the workflow's folder; a workflow reads other files "
                     "only when they are named with --set",
                     text);
}

static const char *add_file(const void *owner, const char *root, const char *path, WfTexts *paths)
{
    if (root && !is_inside(path, root))
        return outside(owner, path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return not_found(owner, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return wf_format(owner, "'%s' is a folder, not a file", path);
    wf_texts_add(owner, paths, wf_text(owner, path));
    return NULL;
}

static const char *add_matches(const void *owner, const WfOrigin *origin, const char *text,
                               const char *pattern, WfTexts *paths)
{
    if (origin->root && (g_path_is_absolute(text) || strstr(text, "..")))
        return outside(owner, text);
    glob_t found;
    const char *problem =
        glob(pattern, 0, NULL, &found) ? wf_format(owner, "no file matches '%s'", text) : NULL;
    for (size_t i = 0; !problem && i < found.gl_pathc; i++)
        problem = add_file(owner, origin->root, found.gl_pathv[i], paths);
    globfree(&found);
    return problem;
}

static const char *within(const void *owner, const char *folder, const char *text)
{
    if (g_path_is_absolute(text) || strcmp(folder, ".") == 0)
        return text;
    return wf_format(owner, "%s/%s", folder, text + (g_str_has_prefix(text, "./") ? 2 : 0));
}

const char *wf_paths_resolve(const void *owner, const WfNode *at, const char *text, bool patterns,
                             WfTexts *paths)
{
    const WfOrigin *origin = at->origin;
    if (!origin->root && strcmp(text, "-") == 0)
        text = "/dev/stdin";
    /* A shell leaves the ~ of --set data=~/census.csv alone. */
    if (!origin->root && g_str_has_prefix(text, "~/"))
        text = wf_format(owner, "%s%s", g_get_home_dir(), text + 1);
    const char *path = within(owner, origin->folder, text);
    if (!patterns || !strpbrk(text, "*?[") || g_file_test(path, G_FILE_TEST_EXISTS))
        return add_file(owner, origin->root, path, paths);
    g_autoptr(GString) literal = g_string_new("");
    for (const char *c = origin->folder; *c; c++)
        g_string_append_printf(literal, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
    return add_matches(owner, origin, text, within(owner, literal->str, text), paths);
}

const char *wf_path_from(const void *owner, const char *folder, const char *path)
{
    g_autofree char *from = g_canonicalize_filename(folder, NULL),
                    *to = g_canonicalize_filename(path, NULL);
    const char *climb = "";
    size_t length = strlen(from);
    while (length > 0 && (strncmp(from, to, length) != 0 || to[length] != '/')) {
        while (from[--length] != '/')
            continue;
        climb = wf_format(owner, "%s../", climb);
    }
    return wf_format(owner, "%s%s", climb, to + length + 1);
}
