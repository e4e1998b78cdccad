/* Reads any bytes as a table and as shapes: delimited text, .npy and GeoJSON, plain or gzipped.
 * Seeds: the files of examples/city, and any .npy output. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wardflow/plugin.h>

#include "base/call.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    WfOwner *owner;
    int file;
} Trial;

static void read_each_way(void *context)
{
    const Trial *trial = context;
    const char *path = wf_format(trial->owner, "/proc/self/fd/%d", trial->file);
    wf_invoke(wf_call_new(trial->owner), "read.table", WF_SETTINGS({"path", path}));
    wf_invoke(wf_call_new(trial->owner), "read.table",
              WF_SETTINGS({"path", path}, {"dash", "zero"}, {"censored", "bound"},
                          {"decimal", "comma"}, {"header_rows", "2"}, {"level", "lowest"}));
    wf_invoke(wf_call_new(trial->owner), "read.shapes", WF_SETTINGS({"path", path}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("table", 0);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    WfOwner *owner = wf_owner_new();
    wf_memory_guard(read_each_way, &(Trial){owner, file});
    wf_unref(owner);
    close(file);
    return 0;
}
