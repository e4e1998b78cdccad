/* Reads any bytes that start as JSON does, as shapes and as a table. */
#include "fuzz.h"

static bool read_map(const Sample *sample)
{
    const WfSetting *path = WF_SETTINGS({"path", sample->path});
    result_of(sample, "read.table", "data", path);
    return result_of(sample, "read.shapes", "shapes", path) != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    bool json = starts_with(bytes, size, "{") || starts_with(bytes, size, "\x1e");
    return json ? fuzz_file("map.geojson", bytes, size, read_map) : 0;
}
