/* What the fuzz targets share. */
#pragma once

#include <stdlib.h>
#include <wardflow/plugin.h>

#include "base/call.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    WfCall *call;
    const char *folder, *path;
    const uint8_t *bytes;
    size_t size;
} Sample;

/* Saves the bytes under the name, in a folder of their own, and calls read(Sample *). */
static inline int fuzz_file(const char *name, const uint8_t *bytes, size_t size,
                            void (*read)(void *))
{
    static char *folder;
    folder = folder ? folder : g_dir_make_tmp("wardflow-fuzz-XXXXXX", NULL);
    g_autoptr(WfOwner) owner = wf_owner_new();
    Sample sample = {wf_call_new(owner), folder, wf_format(owner, "%s/%s", folder, name), bytes,
                     size};
    if (!g_file_set_contents_full(sample.path, (const char *)bytes, (gssize)size,
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
    wf_memory_guard(read, &sample);
    return 0;
}
