/* Reads any bytes as GAL, as GWT and as id pairs, and scales what is accepted.
 * Seeds: examples/spatial/roads.csv, path.gal and path.gwt. */
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>
#include <wardflow/plugin.h>

#include "base/call.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    WfCall *call;
    const char *path;
} Trial;

static void read_and_scale(void *context)
{
    const Trial *trial = context;
    const void *graph = wf_result(
        wf_invoke(trial->call, "read.weights", WF_SETTINGS({"path", trial->path})), "graph");
    if (graph && wf_invoke(trial->call, "weights.summary", WF_SETTINGS({"graph", .value = graph})))
        wf_invoke(
            trial->call, "weights.standardise",
            WF_SETTINGS({"graph", .value = graph}, {"style", "symmetric"}, {"islands", "drop"}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (const char *const *name = WF_NAMES("XXXXXX.gal", "XXXXXX.gwt", "XXXXXX.csv"); *name;
         name++) {
        g_autofree char *path = NULL;
        int file = g_file_open_tmp(*name, &path, NULL);
        if (file < 0 || write(file, bytes, size) != (ssize_t)size)
            abort();
        WfOwner *owner = wf_owner_new();
        wf_memory_guard(read_and_scale, &(Trial){wf_call_new(owner), path});
        wf_unref(owner);
        close(file);
        unlink(path);
    }
    return 0;
}
