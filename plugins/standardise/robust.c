#include "robust.h"

enum { BY_RANGE, DROP, STOP };

void robust_fit(const double *sorted, size_t count, double *statistic)
{
    WfMoments moments = wf_moments(sorted, count);
    statistic[MEDIAN] = wf_quantile(sorted, count, 0.5, 7);
    statistic[RANGE] = moments.max - moments.min;
}

const WfTable *robust_review(WfCall *call, const void *args, const WfTable *fitted)
{
    int policy = ((const Robust *)args)->zero_spread;
    uint32_t *kept = WF_NEW(call, uint32_t, fitted->rows), count = 0;
    WfTexts flat = {0};
    for (uint32_t j = 0; j < fitted->rows; j++) {
        if (fitted->columns[SPREAD].numbers[j] > 0)
            kept[count++] = j;
        else
            wf_texts_add(call, &flat, fitted->keys->id[j]);
    }
    if (flat.count == 0)
        return fitted;
    const char *which =
        wf_format(call, "%s with a spread of 0", wf_counted(call, flat.count, "variable"));
    const char *names = wf_list(call, flat, SIZE_MAX);
    if (policy == STOP || (policy == DROP && count == 0)) {
        wf_fail(call, "%s: %s; leave them out, or set zero_spread to range", which, names);
        return NULL;
    }
    wf_note(call, "%s %s: %s", policy == DROP ? "dropped" : "used the range for", which, names);
    return policy == DROP ? wf_table_subset(call, fitted, count, kept) : fitted;
}

void robust_apply(const void *, const WfSample *column, const double *statistic, double *scaled)
{
    double median = statistic[MEDIAN], unit = statistic[statistic[SPREAD] > 0 ? SPREAD : RANGE];
    for (size_t i = 0; i < column->count; i++)
        scaled[i] = (column->x[i] - median) / unit;
}
