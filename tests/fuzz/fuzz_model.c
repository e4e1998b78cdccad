/* Reads any bytes as a saved model, and applies what is accepted to a small table. */
#include "fuzz.h"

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

static void read_and_apply(void *context)
{
    const Sample *sample = context;
    WfCall *call = sample->call;
    const char *path = sample->path;
    const void *model =
        wf_result(wf_invoke(call, "read.model", WF_SETTINGS({"path", path})), "model");
    if (model)
        wf_invoke(call, "model.apply",
                  WF_SETTINGS({"model", .value = model}, {"data", .value = small_census(call)}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("model.json", bytes, size, read_and_apply);
}
