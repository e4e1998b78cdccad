/* Reads any bytes as delimited text, plain or gzipped: by default, and with keys that vary. */
#include "fuzz.h"

static bool read_table(const Sample *sample)
{
    static const WfSetting choices[][3] = {
        {{"dash", "zero"}, {"censored", "bound"}, {"level", "lowest"}},
        {{"decimal", "comma"}, {"header_rows", "2"}, {"dash", "missing"}},
        {{"header", "0"}, {"id", "none"}, {"censored", "missing"}},
        {{"pivot", "kind"}, {"values", "count"}},
        {{"header", "2"}, {"missing", "-999"}, {"totals", "keep"}},
        {{"text", "k*"}, {"numbers", "c*"}, {"level", "ward"}},
        {{"encoding", "UTF-16LE"}},
    };
    const WfSetting path = {"path", sample->path};
    const WfSetting *keys = choices[sample->size % G_N_ELEMENTS(choices)];
    result_of(sample, "read.table", "data", (WfSetting[]){path, keys[0], keys[1], keys[2], {0}});
    return result_of(sample, "read.table", "data", (WfSetting[]){path, {0}}) != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return is_for_a_library(bytes, size) ? 0 : fuzz_file("table.csv", bytes, size, read_table);
}
