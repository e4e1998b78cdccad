#include "local.h"

static const char *const QUADRANTS[] = {"LL", "LH", "HL", "HH"};

static bool run(WfCall *call, const void *args, void *results)
{
    const LocalArgs *a = args;
    Local local;
    if (!local_of(call, a, &local))
        return false;
    WfTable *table = local.table;
    double n = (double)local.field.data->rows;
    double *moran = wf_table_add_numbers(table, "i", WF_STATISTIC);
    const char **quadrant = wf_table_add_text(table, "quadrant", WF_CLASS);
    const double *p = add_p_values(call, a, &local, local.z);
    const char **cluster = wf_table_add_text(table, "cluster", WF_CLASS);
    double *z = wf_table_add_numbers(table, "value", WF_PLAIN);
    double *lag = wf_table_add_numbers(table, "lag", WF_PLAIN);
    const char *names[4], *neither = wf_text(table, "Not significant");
    size_t found[4] = {0};
    for (size_t q = 0; q < 4; q++)
        names[q] = wf_text(table, QUADRANTS[q]);
    for (size_t i = 0; i < table->rows; i++) {
        uint32_t r = local.row[i];
        z[i] = r == WF_NO_ROW ? NAN : local.z[r];
        lag[i] = r == WF_NO_ROW ? NAN : local.lag[r];
        moran[i] = z[i] * lag[i] * ((n - a->divisor) / n);
        if (r == WF_NO_ROW)
            continue;
        size_t q = 2 * (z[i] > 0) + (lag[i] > 0);
        quadrant[i] = names[q];
        cluster[i] = p[i] <= a->alpha ? names[q] : neither;
        found[q] += p[i] <= a->alpha;
    }
    wf_finding(call, "Significant local clusters of %s: %s high and %s low areas, and %s.",
               a->variable, wf_count(call, found[3]), wf_count(call, found[0]),
               wf_counted(call, found[1] + found[2], "outlier"));
    ((LocalResult *)results)->data = table;
    return true;
}

const WfOp autocorrelation_lisa = {
    .name = "autocorrelation.lisa",
    .revision = 2,
    .summary = "Local Moran's I: where high or low values cluster, and where they stand out.",
    .details = "p is by conditional permutation, and p_fdr is its Benjamini-Hochberg adjustment. "
               "The smallest p-values get more permutations, if that needs them. "
               "cluster is the quadrant where that is significant. Islands are left empty.",
    .formula = "I_i = z_i sum_j w_ij z_j, with z = (x - mean) / sd",
    .citation = "Anselin (1995), Local indicators of spatial association: LISA",
    .example =
        "lisa: {use: autocorrelation.lisa, data: census, variable: students, graph: touching}",
    WF_ARGS(LocalArgs, LOCAL_PARAMS("row"),
            WF_PARAM(LocalArgs, divisor, "Of the variance; PySAL and GeoDa use n-1.",
                     WF_CHOICES("n", "n-1"))),
    WF_RESULTS(LocalResult,
               WF_RESULT(LocalResult, data,
                         "i, quadrant, p, p_fdr, cluster, and the z-score's value and lag.")),
    .run = run,
};
