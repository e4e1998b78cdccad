#include "common.h"

const WfTable *correlations_of(WfCall *call, const WfTable *variables)
{
    return wf_result(
        wf_invoke(call, "embedding.correlate",
                  WF_SETTINGS({"data", .value = variables}, {"vectors", .value = variables})),
        "correlations");
}

double skewness_of(const double *x, size_t count)
{
    WfMoments moments = wf_moments(x, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double z = (x[i] - moments.mean) / moments.sd;
        sum += z * z * z;
    }
    return sum / (double)count;
}

WfTable *table_by_variable(WfCall *call, const WfTable *variables)
{
    WfTexts names = wf_column_names(call, variables->columns, variables->width);
    return wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
}
