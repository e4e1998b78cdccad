/* Reads any bytes that start as a .npy file does. */
#include "fuzz.h"

static bool read_array(const Sample *sample)
{
    return result_of(sample, "read.table", "data", WF_SETTINGS({"path", sample->path})) != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "\x93NUMPY") ? fuzz_file("a.npy", bytes, size, read_array) : 0;
}
