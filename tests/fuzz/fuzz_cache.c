/* Reads any bytes as a cache entry whose checksum has passed, and writes back what is accepted. */
#include <stdlib.h>

#include "fuzz.h"
#include "value/serialise.h"

static bool read_back(const Sample *sample)
{
    const void *value = wf_value_read(sample->call, sample->bytes, sample->size);
    if (value && wf_value_write(value, NULL, NULL) > sample->size)
        abort();
    return value || wf_neighbours_read(sample->call, sample->bytes, sample->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("entry", bytes, size, read_back);
}
