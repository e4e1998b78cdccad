/* Reads any bytes as a run record, and compares that run with itself. */
#include "fuzz.h"
#include "run/record/compare.h"

static bool compare(const Sample *sample)
{
    const json_t *record = wf_record_read(sample->call, sample->folder);
    const WfComparand runs[] = {{"a", "a", sample->folder, record},
                                {"b", "b", sample->folder, record}};
    const WfComparison *comparison = record ? wf_compare(sample->call, runs, 2) : NULL;
    if (comparison)
        wf_comparison_text(sample->call, comparison);
    return comparison != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file(WF_RECORD_FILE, bytes, size, compare);
}
