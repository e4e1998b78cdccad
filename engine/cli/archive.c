#include "cli/archive.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <zip.h>

enum { MOST_ENTRIES = 100000, FAST_DEFLATE = 2, ALWAYS_ALLOWED = 64 << 20, MOST_RATIO = 200 };

static zip_t *open_zip(WfCall *call, const char *path, int flags)
{
    int code = 0;
    zip_t *zip = zip_open(path, flags, &code);
    if (!zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        wf_fail(call, "%s: %s", path, zip_error_strerror(&error));
        zip_error_fini(&error);
    }
    return zip;
}

bool write_pack(WfCall *call, const char *path, WfTexts names, WfTexts files)
{
    zip_t *zip = open_zip(call, path, ZIP_CREATE | ZIP_EXCL);
    if (!zip)
        return false;
    bool done = true;
    for (size_t i = 0; done && i < names.count; i++) {
        zip_source_t *source = zip_source_file(zip, files.item[i], 0, 0);
        zip_int64_t index =
            source ? zip_file_add(zip, names.item[i], source, ZIP_FL_ENC_UTF_8) : -1;
        bool packed =
            g_str_has_suffix(names.item[i], ".gz") || g_str_has_suffix(names.item[i], ".png");
        done = index >= 0 &&
               zip_set_file_compression(zip, (zip_uint64_t)index,
                                        packed ? ZIP_CM_STORE : ZIP_CM_DEFLATE, FAST_DEFLATE) == 0;
    }
    if (done && zip_close(zip) == 0)
        return true;
    wf_fail(call, "cannot write %s: %s", path, zip_strerror(zip));
    zip_discard(zip);
    return false;
}

static bool stays_inside(const char *name)
{
    g_auto(GStrv) parts = g_strsplit_set(name, "/\\", -1);
    return *name && *name != '/' && *name != '\\' &&
           !g_strv_contains((const char *const *)parts, "..");
}

static bool extract_entry(WfCall *call, zip_t *zip, const zip_stat_t *entry, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, entry->name, NULL),
                    *parent = g_path_get_dirname(path);
    if (g_str_has_suffix(entry->name, "/"))
        return true;
    FILE *file = g_mkdir_with_parents(parent, 0777) ? NULL : fopen(path, "wbx");
    if (!file)
        return wf_fail(call, "cannot write %s: %s", path, g_strerror(errno));
    zip_file_t *source = zip_fopen_index(zip, entry->index, 0);
    char buffer[1 << 16];
    zip_int64_t got = -1;
    zip_uint64_t total = 0;
    while (source && (got = zip_fread(source, buffer, sizeof buffer)) > 0 &&
           (total += (zip_uint64_t)got) <= entry->size)
        fwrite(buffer, 1, (size_t)got, file);
    if (source)
        zip_fclose(source);
    bool written = !ferror(file);
    if (fclose(file) != 0 || !written)
        return wf_fail(call, "cannot write %s: %s", path, g_strerror(errno));
    return got == 0 || wf_fail(call, "the entry '%s' of the pack is damaged", entry->name);
}

static void discard(void *zip)
{
    zip_discard(zip);
}

bool extract_pack(WfCall *call, const char *path, const char *folder)
{
    zip_t *zip = open_zip(call, path, ZIP_RDONLY);
    if (!zip)
        return false;
    wf_defer(call, discard, zip);
    size_t count = (size_t)zip_get_num_entries(zip, 0);
    if (count > MOST_ENTRIES)
        return wf_fail(call, "%s has more than 100,000 entries", path);
    struct statvfs disk;
    double room = statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : 0;
    struct stat packed = {0};
    stat(path, &packed);
    double allowed = fmax(ALWAYS_ALLOWED, MOST_RATIO * (double)packed.st_size);
    zip_stat_t *entries = WF_NEW(call, zip_stat_t, count);
    for (size_t i = 0; i < count; i++) {
        if (zip_stat_index(zip, i, 0, &entries[i]) != 0)
            return wf_fail(call, "%s: %s", path, zip_strerror(zip));
        if (!stays_inside(entries[i].name))
            return wf_fail(call, "%s: the entry '%s' would be written outside the folder", path,
                           entries[i].name);
        if ((allowed -= (double)entries[i].size) < 0)
            return wf_fail(call, "%s unpacks to more than 64 MiB and 200 times its size", path);
        if ((room -= (double)entries[i].size) < 0)
            return wf_fail(call, "%s would not fit on the disk when unpacked", path);
    }
    for (size_t i = 0; i < count; i++)
        if (!extract_entry(call, zip, &entries[i], folder))
            return false;
    return true;
}
