#include "run/cache/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "registry/registry.h"
#include "run/digest.h"

enum { TIDY_SECONDS = 60, ABANDONED_SECONDS = 3600 };
static const char DRAFT[] = ".draft-";

bool wf_size_parse(const char *text, size_t *bytes)
{
    double size = 0;
    const char *unit = wf_number_scan(text, text + strlen(text), &size);
    if (!unit || size < 0)
        return false;
    unit += strspn(unit, " ");
    for (const char *prefix = "KMGT"; *unit && strchr(prefix, g_ascii_toupper(*unit)); prefix++)
        size *= 1000;
    unit += *unit && strchr("KMGT", g_ascii_toupper(*unit));
    *bytes = (size_t)MIN(size, 1e18);
    return !*unit || g_ascii_strcasecmp(unit, "B") == 0;
}

const char *wf_size_text(const void *owner, size_t bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 999.5; unit++)
        size /= 1000;
    return wf_format(owner, "%.3g %s", size, units[unit]);
}

WfStore *wf_store_open(const void *owner, const char *folder)
{
    WfStore *store = WF_NEW(owner, WfStore, 1);
    const char *limit = g_getenv("WARDFLOW_CACHE_LIMIT");
    folder = folder ? folder : g_getenv("WARDFLOW_CACHE_DIR");
    store->folder = folder && *folder ? wf_text(store, folder)
                                      : wf_format(store, "%s/wardflow", g_get_user_cache_dir());
    return wf_size_parse(limit && *limit ? limit : "10GB", &store->limit) ? store : NULL;
}

static char *path_of(const WfStore *store, const char *name)
{
    return g_build_filename(store->folder, "entries", name, NULL);
}

bool wf_store_has(const WfStore *store, const char *name)
{
    g_autofree char *path = path_of(store, name);
    return access(path, R_OK) == 0;
}

typedef struct {
    XXH3_state_t hash;
    FILE *file;
} Sealer;

static void seal_bytes(void *context, const void *bytes, size_t size)
{
    Sealer *sealer = context;
    XXH3_128bits_update(&sealer->hash, bytes, size);
    if (sealer->file)
        fwrite_unlocked(bytes, 1, size, sealer->file);
}

/* The name is sealed in too, so an entry under another's name counts as damaged. */
static XXH128_canonical_t seal(const char *name, WfWriter *write, const void *subject, FILE *file)
{
    Sealer sealer = {.file = file};
    XXH3_128bits_reset(&sealer.hash);
    XXH3_128bits_update(&sealer.hash, name, strlen(name));
    write(subject, seal_bytes, &sealer);
    XXH128_canonical_t sum;
    XXH128_canonicalFromHash(&sum, XXH3_128bits_digest(&sealer.hash));
    return sum;
}

const char *wf_checksum(const void *owner, WfWriter *write, const void *subject)
{
    XXH128_canonical_t sum = seal("", write, subject, NULL);
    return wf_hex(owner, sum.digest, sizeof sum);
}

static FILE *open_draft(char *draft)
{
    g_autofree char *folder = g_path_get_dirname(draft);
    int file = g_mkdir_with_parents(folder, 0700) ? -1 : g_mkstemp_full(draft, O_WRONLY, 0666);
    return file < 0 ? NULL : fdopen(file, "wb");
}

bool wf_store_put(WfStore *store, const char *name, WfWriter *write, const void *subject)
{
    g_autofree char *path = path_of(store, name), *draft = g_strconcat(path, DRAFT, "XXXXXX", NULL);
    FILE *file = open_draft(draft);
    bool done = file != NULL;
    if (file) {
        XXH128_canonical_t sum = seal(name, write, subject, file);
        done = fwrite(&sum, sizeof sum, 1, file) == 1 && !ferror(file);
        store->written += done ? (size_t)ftell(file) : 0;
        done &= fclose(file) == 0;
    }
    if (done && g_rename(draft, path) == 0)
        return true;
    store->trouble = g_strerror(errno);
    g_unlink(draft);
    return false;
}

typedef struct {
    const void *bytes;
    size_t size;
} Span;

static size_t write_span(const void *subject, WfSink *sink, void *context)
{
    const Span *span = subject;
    sink(context, span->bytes, span->size);
    return span->size;
}

const void *wf_store_get(WfStore *store, const void *owner, const char *name, size_t *size)
{
    g_autofree char *path = path_of(store, name);
    char *bytes = NULL;
    if (!g_file_get_contents(path, &bytes, size, NULL))
        return NULL;
    wf_defer(owner, g_free, bytes);
    if (*size >= sizeof(XXH128_canonical_t)) {
        *size -= sizeof(XXH128_canonical_t);
        XXH128_canonical_t sum = seal(name, write_span, &(Span){bytes, *size}, NULL);
        if (memcmp(&sum, bytes + *size, sizeof sum) == 0) {
            utimensat(AT_FDCWD, path, NULL, 0);
            return bytes;
        }
    }
    store->damaged++;
    g_unlink(path);
    return NULL;
}

void wf_store_put_json(WfStore *store, const char *name, const json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    wf_store_put(store, name, write_span, &(Span){text, strlen(text)});
}

json_t *wf_store_get_json(WfStore *store, const void *owner, const char *name)
{
    size_t size = 0;
    const char *text = wf_store_get(store, owner, name, &size);
    return text ? wf_json_own(owner, json_loadb(text, size, 0, NULL)) : NULL;
}

typedef struct {
    const char *path;
    size_t bytes;
    double used;
} Entry;

static int newest_first(const void *a, const void *b)
{
    double first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

WfStoreUsage wf_store_prune(const WfStore *store, size_t limit)
{
    g_autoptr(WfOwner) scratch = wf_owner_new();
    g_autofree char *folder = path_of(store, NULL);
    WfTexts paths = wf_folder_files(scratch, folder, "");
    Entry *entries = WF_NEW(scratch, Entry, paths.count);
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        struct stat status;
        const char *name = strrchr(paths.item[i], '/') + 1;
        /* Only what this program names: the user may have chosen a folder that holds other things.
         */
        if (strspn(name, "0123456789abcdef") != 64 || lstat(paths.item[i], &status) != 0)
            continue;
        if (limit < SIZE_MAX && strstr(name, DRAFT) &&
            time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            g_unlink(paths.item[i]);
        else
            entries[count++] =
                (Entry){paths.item[i], (size_t)status.st_size,
                        (double)status.st_mtime + 1e-9 * (double)status.st_mtim.tv_nsec};
    }
    qsort(entries, count, sizeof *entries, newest_first);
    WfStoreUsage usage = {0};
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (usage.bytes + entry->bytes > limit && g_unlink(entry->path) == 0) {
            usage.removed += entry->bytes;
        } else {
            usage.entries++;
            usage.bytes += entry->bytes;
        }
    }
    return usage;
}

void wf_store_tidy(const WfStore *store)
{
    g_autofree char *stamp = path_of(store, ".tidied");
    struct stat status;
    bool recent = stat(stamp, &status) == 0 && time(NULL) - status.st_mtime < TIDY_SECONDS;
    if (store->written == 0 || (recent && store->written < store->limit / 1000))
        return;
    wf_store_prune(store, store->limit);
    int file = creat(stamp, 0666);
    if (file >= 0) {
        futimens(file, NULL);
        close(file);
    }
}
