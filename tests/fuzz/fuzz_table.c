/* Reads any bytes as a table and as shapes: delimited text, .npy and GeoJSON, plain or gzipped. */
#include "fuzz.h"

static void read_each_way(void *context)
{
    const Sample *sample = context;
    const char *path = sample->path;
    wf_invoke(wf_call_new(sample->call), "read.table", WF_SETTINGS({"path", path}));
    wf_invoke(wf_call_new(sample->call), "read.table",
              WF_SETTINGS({"path", path}, {"dash", "zero"}, {"censored", "bound"},
                          {"decimal", "comma"}, {"header_rows", "2"}, {"level", "lowest"}));
    wf_invoke(wf_call_new(sample->call), "read.shapes", WF_SETTINGS({"path", path}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("table", bytes, size, read_each_way);
}
