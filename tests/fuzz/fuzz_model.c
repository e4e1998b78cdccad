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

static bool read_and_apply(const Sample *sample)
{
    const void *model =
        result_of(sample, "read.model", "model", WF_SETTINGS({"path", sample->path}));
    if (model)
        wf_invoke(
            sample->call, "model.apply",
            WF_SETTINGS({"model", .value = model}, {"data", .value = small_census(sample->call)}));
    return model != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("model.json", bytes, size, read_and_apply);
}
