#include "robust.h"

enum { LOW, HIGH };

typedef struct {
    double low, high;
    int quantile_type;
} Args;

static bool check(WfCall *call, const void *args)
{
    const Args *a = args;
    return a->low < a->high || wf_fail(call, "'low' must be below 'high'");
}

static void fit(const void *args, const WfSample *column, double *statistic)
{
    const Args *a = args;
    const double *sorted = sorted_around(column, SHARES(a->low, a->high));
    statistic[LOW] = wf_quantile(sorted, column->count, a->low, a->quantile_type);
    statistic[HIGH] = wf_quantile(sorted, column->count, a->high, a->quantile_type);
    wf_release(column->call, sorted);
}

WF_VECTORISED static void apply(const void *, const WfSample *column, const double *statistic,
                                double *scaled)
{
    double low = statistic[LOW], high = statistic[HIGH];
    for (size_t i = 0; i < column->count; i++) {
        double raised = column->x[i] < low ? low : column->x[i];
        scaled[i] = raised > high ? high : raised;
    }
}

const WfOp standardise_winsorise = {
    .name = "standardise.winsorise",
    .revision = 1,
    .summary = "Pulls each variable's extremes in to two of its quantiles.",
    .formula = "min(max(x, Q(low)), Q(high))",
    .example = "trimmed: {use: standardise.winsorise, data: census, low: 0.05, high: 0.95}",
    WF_ARGS(Args,
            WF_PARAM(Args, low, "The lower quantile.", WF_DEFAULT("0.01"), WF_AT_LEAST(0),
                     WF_AT_MOST(1)),
            WF_PARAM(Args, high, "The upper quantile.", WF_DEFAULT("0.99"), WF_AT_LEAST(0),
                     WF_AT_MOST(1)),
            QUANTILE_TYPE(Args)),
    .check = check,
    .statistics = WF_NAMES("low", "high"),
    .fit = fit,
    .apply = apply,
    .cell_by_cell = true,
};
