#include "run/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "registry/registry.h"
#include "run/record/record.h"

/* Renaming the first to the second commits a run: after a kill, the next run finishes the move. */
#define STAGING ".wardflow-staging"
#define COMMITTED ".wardflow-publishing"

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    g_remove(path);
    return 0;
}

void wf_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_temporary(void *path)
{
    wf_remove_tree(path);
}

const char *wf_temporary_folder(WfCall *call)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("wardflow-XXXXXX", &error);
    const char *path = wf_text(call, made);
    if (!path)
        wf_fail(call, "%s", error->message);
    wf_defer(call, remove_temporary, (void *)path);
    return path;
}

static const char *inside(const void *owner, const char *folder, const char *name)
{
    return wf_format(owner, "%s/%s", folder, name);
}

/* When it was last written, renamed or made, by its file system's clock; -1 if it is not there. */
static double touched(const char *path)
{
    struct stat status;
    return lstat(path, &status) ? -1
                                : (double)status.st_ctime + 1e-9 * (double)status.st_ctim.tv_nsec;
}

static bool exists(const char *path)
{
    return touched(path) >= 0;
}

/* Adds what the folder's record lists, with the record last. Fails if any of it has been changed,
 * since that is somebody's work. Files untouched since the time `checked` are not read again. */
static bool list_recorded(WfCall *call, const char *folder, const char *prefix, double checked,
                          WfTexts *names)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    const json_t *record = wf_record_read(wf_call_new(scratch), inside(scratch, folder, prefix));
    const json_t *outputs = json_object_get(record, "outputs");
    const json_t *variants = *prefix ? NULL : json_object_get(record, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const char *name = wf_json_get(json_array_get(variants, i), "folder");
        if (!g_file_test(inside(scratch, folder, name), G_FILE_TEST_IS_SYMLINK) &&
            !list_recorded(call, folder, inside(scratch, name, ""), checked, names))
            return false;
    }
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const json_t *output = json_array_get(outputs, i);
        const char *name = wf_format(call, "%s%s", prefix, wf_json_get(output, "name"));
        const char *path = inside(scratch, folder, name);
        if (touched(path) >= checked && !wf_record_matches(output, path))
            return wf_fail(call,
                           "%s has been changed since a run wrote it; move or remove it, or "
                           "choose another --out",
                           path);
        wf_texts_add(call, names, name);
    }
    if (record)
        wf_texts_add(call, names, wf_format(call, "%s" WF_RECORD_FILE, prefix));
    return true;
}

static bool refuse_stranger(WfCall *call, const char *path)
{
    return wf_fail(
        call, "%s exists, and no run of wardflow wrote it; move it, or choose another --out", path);
}

static bool move_contents(WfCall *call, const char *from, const char *to)
{
    WfTexts paths = wf_folder_files(call, from, "");
    const char *record = inside(call, from, WF_RECORD_FILE);
    if (wf_texts_find(paths, record) >= 0)
        wf_texts_add(call, &paths, record);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.item[i], *target = inside(call, to, strrchr(path, '/') + 1);
        if (strcmp(path, record) == 0 && i + 1 < paths.count)
            continue;
        bool merge =
            g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
            g_file_test(target, G_FILE_TEST_IS_DIR) && !g_file_test(target, G_FILE_TEST_IS_SYMLINK);
        if (!merge && exists(target))
            return refuse_stranger(call, target);
        if (merge ? !move_contents(call, path, target) : g_rename(path, target) != 0)
            return wf_fail(call, "cannot put %s in place: %s", target, g_strerror(errno));
    }
    g_rmdir(from);
    return true;
}

/* The old record goes last of the old files, and the new one arrives last, so at any moment the
 * files in the folder are of one run, and doing this again finishes the job. */
static bool replace(WfCall *call, const char *path, WfTexts old)
{
    for (size_t i = 0; i < old.count; i++) {
        const char *file = inside(call, path, old.item[i]);
        if (g_unlink(file) != 0 && errno != ENOENT)
            return wf_fail(call, "cannot replace %s: %s", file, g_strerror(errno));
        g_autofree char *parent = g_path_get_dirname(old.item[i]);
        if (strcmp(parent, ".") != 0)
            g_rmdir(inside(call, path, parent));
    }
    return move_contents(call, inside(call, path, COMMITTED), path);
}

static bool finish_publishing(WfCall *call, const char *path)
{
    const char *committed = inside(call, path, COMMITTED);
    if (!g_file_test(committed, G_FILE_TEST_IS_DIR) ||
        g_file_test(committed, G_FILE_TEST_IS_SYMLINK))
        return true;
    WfTexts old = {0};
    return (!exists(inside(call, committed, WF_RECORD_FILE)) ||
            list_recorded(call, path, "", 0, &old)) &&
           replace(call, path, old);
}

static bool spares_inputs(WfCall *call, const WfFolder *folder, WfTexts inputs)
{
    for (size_t n = 0; n < inputs.count; n++) {
        struct stat old, input;
        bool found = stat(inputs.item[n], &input) == 0;
        for (size_t i = 0; found && i < folder->earlier.count; i++) {
            g_autofree char *path = g_build_filename(folder->path, folder->earlier.item[i], NULL);
            if (lstat(path, &old) == 0 && input.st_ino == old.st_ino && input.st_dev == old.st_dev)
                return wf_fail(call,
                               "%s is an input of this run, and writing to %s would replace it; "
                               "choose another --out",
                               inputs.item[n], folder->path);
        }
    }
    return true;
}

/* Finds the last run's files, and makes sure that only those are in the way. */
static bool survey(WfCall *call, WfFolder *folder)
{
    folder->earlier.count = 0;
    if (!list_recorded(call, folder->path, "", folder->checked, &folder->earlier))
        return false;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < folder->earlier.count; i++)
        g_hash_table_add(earlier, (void *)folder->earlier.item[i]);
    for (size_t i = 0; i < folder->names.count; i++) {
        struct stat status;
        const char *name = folder->names.item[i];
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (strchr(name, '/') && lstat(parent, &status) == 0 && !S_ISDIR(status.st_mode))
            return refuse_stranger(call, parent);
        if (exists(path) && !g_hash_table_contains(earlier, name))
            return refuse_stranger(call, path);
        if (access(parent, W_OK) != 0 && errno != ENOENT)
            return wf_fail(call, "cannot write to %s: %s", parent, g_strerror(errno));
    }
    return true;
}

static void close_folder(void *context)
{
    const WfFolder *folder = context;
    wf_remove_tree(folder->staging);
    if (folder->created)
        g_rmdir(folder->path);
    close(folder->lock);
}

WfFolder *wf_folder_open(WfCall *call, const char *path, WfTexts names, WfTexts inputs)
{
    WfFolder *folder = WF_NEW(call, WfFolder, 1);
    *folder = (WfFolder){wf_text(call, path), inside(call, path, STAGING), names,
                         .created = !g_file_test(path, G_FILE_TEST_EXISTS)};
    folder->lock =
        g_mkdir_with_parents(path, 0777) ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0) {
        wf_fail(call, "cannot write to %s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(folder->lock);
        wf_fail(call, "another run is writing to %s; wait for it, or choose another --out", path);
        return NULL;
    }
    wf_defer(call, close_folder, folder);
    wf_remove_tree(folder->staging);
    if (g_mkdir(folder->staging, 0777) != 0)
        wf_fail(call, "cannot write to %s: %s", path, g_strerror(errno));
    if (wf_failed(call) || !finish_publishing(call, path))
        return NULL;
    if (!survey(call, folder) || !spares_inputs(call, folder, inputs))
        return NULL;
    folder->checked = touched(folder->staging);
    return folder;
}

bool wf_folder_publish(WfCall *call, WfFolder *folder)
{
    if (!survey(call, folder)) /* again, since a run can take hours */
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool done = g_rename(folder->staging, inside(call, folder->path, COMMITTED)) == 0
                    ? replace(call, folder->path, folder->earlier)
                    : wf_fail(call, "cannot write to %s: %s", folder->path, g_strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}
