/* Reads any bytes as a table that a run wrote, as compare and verify do. */
#include "fuzz.h"
#include "run/record/published.h"

static bool read_back(const Sample *sample)
{
    json_auto_t *output = json_pack("{ss s{ss s{ss ss ss}}}", "name", "t.csv", "table", "id",
                                    sample->size % 2 ? "id" : "", "roles", "ev1", "embedding",
                                    "eigenvalue", "statistic", "class", "class");
    return wf_published_read(sample->call, sample->folder, output) != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("t.csv", bytes, size, read_back);
}
