/* Checks any bytes as a workflow. */
#include "fuzz.h"
#include "workflow/sweep.h"

static bool check(const Sample *sample)
{
    WfProblems *problems = WF_NEW(sample->call, WfProblems, 1);
    const WfDocument *document = wf_document_open(problems, sample->path);
    size_t count = 0;
    if (document)
        wf_variants_load(problems, document, &(WfLoading){.report = true, .lenient = true},
                         (WfOverrides){0}, &count);
    wf_problems_text(problems);
    return count > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_file("workflow.yaml", bytes, size, check);
}
