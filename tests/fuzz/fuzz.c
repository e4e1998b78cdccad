#include "fuzz.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/call.h"
#include "value/serialise.h"

static size_t accepted;

/* These stand in for GLib's. A file goes on the heap, where a read past its end is caught. */
struct _GMappedFile { /* NOLINT(bugprone-reserved-identifier) */
    char *bytes;
    size_t size;
};

GMappedFile *g_mapped_file_new_from_fd(int fd, gboolean, GError **)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    GMappedFile *file = g_new(GMappedFile, 1);
    *file = (GMappedFile){g_malloc((size_t)status.st_size), (size_t)status.st_size};
    if (pread(fd, file->bytes, file->size, 0) != status.st_size)
        abort();
    return file;
}

GMappedFile *g_mapped_file_new(const char *path, gboolean writable, GError **error)
{
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        return NULL;
    GMappedFile *file = g_mapped_file_new_from_fd(fd, writable, error);
    close(fd);
    return file;
}

char *g_mapped_file_get_contents(GMappedFile *file)
{
    return file->bytes;
}

gsize g_mapped_file_get_length(GMappedFile *file)
{
    return file->size;
}

void g_mapped_file_unref(GMappedFile *file)
{
    g_free(file->bytes);
    g_free(file);
}

static void print_accepted(void)
{
    fprintf(stderr, "stat::accepted: %zu\n", accepted);
}

typedef struct {
    Sample sample;
    Parser *parse;
} Trial;

static void try_sample(void *context)
{
    const Trial *trial = context;
    accepted += trial->parse(&trial->sample);
}

int fuzz_file(const char *name, const uint8_t *bytes, size_t size, Parser *parse)
{
    static char *folder;
    if (!folder) {
        folder = g_dir_make_tmp("wardflow-fuzz-XXXXXX", NULL);
        atexit(print_accepted);
    }
    g_autoptr(WfOwner) owner = wf_owner_new();
    const char *path = wf_format(owner, "%s/%s", folder, name);
    /* Cut to length after writing: emptying a file first makes some file systems flush it. */
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    if (write(file, bytes, size) != (ssize_t)size || ftruncate(file, (off_t)size) || close(file))
        abort();
    Trial trial = {{wf_call_new(owner), folder, path, bytes, size}, parse};
    /* No sample is large enough to need more memory than there is. */
    if (wf_memory_guard(try_sample, &trial))
        abort();
    return 0;
}

bool starts_with(const uint8_t *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

bool is_for_a_library(const uint8_t *bytes, size_t size)
{
    for (const char *const *magic = WF_NAMES("PK\3", "SQLite", "fgb\3", "PAR1"); *magic; magic++)
        if (starts_with(bytes, size, *magic))
            return true;
    return size >= 4 && memcmp(bytes, "\0\0\x27\x0a", 4) == 0;
}

static void append(void *context, const void *bytes, size_t size)
{
    g_byte_array_append(context, bytes, (guint)size);
}

const void *result_of(const Sample *sample, const char *op, const char *result,
                      const WfSetting *settings)
{
    const void *value = wf_result(wf_invoke(wf_call_new(sample->call), op, settings), result);
    if (!value)
        return NULL;
    g_autoptr(GByteArray) written = g_byte_array_new();
    wf_value_write(value, append, written);
    if (!wf_value_read(sample->call, written->data, written->len))
        abort();
    return value;
}
