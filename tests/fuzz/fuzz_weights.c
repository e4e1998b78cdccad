/* Reads any bytes as GAL, as GWT and as id pairs, and scales what is accepted. */
#include "fuzz.h"

static void read_and_scale(void *context)
{
    const Sample *sample = context;
    const void *graph = wf_result(
        wf_invoke(sample->call, "read.weights", WF_SETTINGS({"path", sample->path})), "graph");
    if (graph && wf_invoke(sample->call, "weights.summary", WF_SETTINGS({"graph", .value = graph})))
        wf_invoke(
            sample->call, "weights.standardise",
            WF_SETTINGS({"graph", .value = graph}, {"style", "symmetric"}, {"islands", "drop"}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (const char *const *name = WF_NAMES("w.gal", "w.gwt", "w.csv"); *name; name++)
        fuzz_file(*name, bytes, size, read_and_scale);
    return 0;
}
