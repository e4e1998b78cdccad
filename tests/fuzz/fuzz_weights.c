/* Reads any bytes as GAL, as GWT and as id pairs, and scales what is accepted. */
#include "fuzz.h"

static bool read_and_scale(const Sample *sample)
{
    WfSetting path = {"path", sample->path}, data = {0};
    if (sample->size % 2) {
        const WfKeys *keys = wf_keys_sorted(sample->call, "area", 3, WF_NAMES("a", "b", "c"), NULL);
        data = (WfSetting){"data", .value = wf_table_new(sample->call, keys)};
    }
    const void *graph = result_of(sample, "read.weights", "graph", (WfSetting[]){path, data, {0}});
    if (graph && wf_invoke(sample->call, "weights.summary", WF_SETTINGS({"graph", .value = graph})))
        wf_invoke(
            sample->call, "weights.standardise",
            WF_SETTINGS({"graph", .value = graph}, {"style", "symmetric"}, {"islands", "drop"}));
    return graph != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_file("w.gal", bytes, size, read_and_scale);
    fuzz_file("w.gwt", bytes, size, read_and_scale);
    return is_for_a_library(bytes, size) ? 0 : fuzz_file("w.csv", bytes, size, read_and_scale);
}
