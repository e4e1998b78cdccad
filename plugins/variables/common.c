#include "common.h"

typedef struct {
    const WfTable *variables;
    Summary *summaries;
} Job;

WF_VECTORISED static double skewness_of(const double *x, size_t count, WfMoments moments)
{
    WfQuad cubes = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        WfQuad z = (*(const WfQuad *)(x + i) - moments.mean) / moments.sd;
        cubes += z * z * z;
    }
    double sum = cubes[0] + cubes[1] + cubes[2] + cubes[3];
    for (; i < count; i++)
        sum += pow((x[i] - moments.mean) / moments.sd, 3);
    return sum / (double)count;
}

static void summarise_column(void *context, WfRange range)
{
    const Job *job = context;
    const double *x = job->variables->columns[range.begin].numbers;
    WfMoments moments = wf_moments(x, job->variables->rows);
    job->summaries[range.begin] = (Summary){moments, skewness_of(x, job->variables->rows, moments)};
}

const Summary *summarise(WfCall *call, const WfTable *variables)
{
    Job job = {variables, WF_NEW(call, Summary, variables->width)};
    wf_parallel(call, variables->width, 1, summarise_column, &job);
    return job.summaries;
}

WfTable *table_by_variable(WfCall *call, const WfTable *variables)
{
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    return wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
}
