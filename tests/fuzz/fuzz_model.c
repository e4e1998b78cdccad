/* Reads any bytes as a saved model, and applies what is accepted to a small table.
 * Seeds: examples/city/model.json and tests/workflows/model_version_1.json. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wardflow/plugin.h>

#include "base/call.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const WfTable *small_census(WfCall *call)
{
    WfTable *table = wf_table_new(call, wf_keys_numbered(call, "area", 4));
    const char *const *names = WF_NAMES("people", "kids", "teens", "residents", "households",
                                        "students", "owned", "degree");
    for (size_t j = 0; names[j]; j++) {
        double *counts = wf_table_add_numbers(table, names[j], WF_PLAIN);
        for (size_t i = 0; i < table->rows; i++)
            counts[i] = (double)((i + 1) * (j + 2) % 11);
    }
    return table;
}

typedef struct {
    WfCall *call;
    int file;
} Trial;

static void read_and_apply(void *context)
{
    const Trial *trial = context;
    WfCall *call = trial->call;
    const char *path = wf_format(call, "/proc/self/fd/%d", trial->file);
    const void *model =
        wf_result(wf_invoke(call, "read.model", WF_SETTINGS({"path", path})), "model");
    if (model)
        wf_invoke(call, "model.apply",
                  WF_SETTINGS({"model", .value = model}, {"data", .value = small_census(call)}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("model", 0);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    WfOwner *owner = wf_owner_new();
    wf_memory_guard(read_and_apply, &(Trial){wf_call_new(owner), file});
    wf_unref(owner);
    close(file);
    return 0;
}
