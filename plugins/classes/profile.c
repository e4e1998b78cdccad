#include "common.h"

enum { MEAN, OVERALL_MEAN, PARENT_MEAN, INDEX, PARENT_INDEX, Z, PARENT_Z, AREAS, MEASURES };

static const char *const MEASURE_NAMES[] = {
    "mean", "overall_mean", "parent_mean", "index", "parent_index", "z", "parent_z", "areas"};

typedef struct {
    const WfTable *data;
    const WfClasses *classes;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfTable *profiles;
} Results;

typedef struct {
    const double *size, *mass;
    const uint32_t *parent;
} Tier;

typedef struct {
    const WfTable *variables;
    const WfClasses *classes;
    const double *weight;
    Tier *tiers;
    double *sums; /* by variable and class */
    size_t count; /* of classes at all levels */
    double *measure[MEASURES];
} Job;

static WfMoments weighted_moments(const double *x, const double *weight, size_t n)
{
    WfMoments moments = wf_moments(x, n);
    double mass = 0, sum = 0, squares = 0;
    for (size_t i = 0; moments.sd > 0 && i < n; i++) {
        double z = (x[i] - moments.mean) / moments.sd;
        mass += weight[i];
        sum += weight[i] * z;
        squares += weight[i] * z * z;
    }
    if (mass > 0) {
        moments.mean += moments.sd * sum / mass;
        moments.sd *= sqrt(squares / mass - (sum / mass) * (sum / mass));
    }
    return moments;
}

static void profile_variable(void *context, WfRange range)
{
    const Job *job = context;
    size_t j = range.begin, n = job->variables->rows, width = job->variables->width, first = 0;
    const double *x = job->variables->columns[j].numbers;
    WfMoments all = weighted_moments(x, job->weight, n);
    double *mean = job->sums + j * job->count;
    for (size_t l = 0; l < job->classes->depth; first += job->classes->levels[l++].count) {
        const WfLevel *level = &job->classes->levels[l];
        const Tier *tier = &job->tiers[l];
        for (size_t i = 0; i < n; i++)
            if (level->of[i] != WF_NO_CLASS)
                mean[first + level->of[i]] += job->weight[i] * x[i];
        for (size_t c = 0; c < level->count; c++) {
            double own = mean[first + c] /= tier->mass[c];
            double parent = tier->parent[c] == WF_NO_CLASS
                                ? all.mean
                                : mean[first - level[-1].count + tier->parent[c]];
            double value[MEASURES] = {
                [MEAN] = own,
                [OVERALL_MEAN] = all.mean,
                [PARENT_MEAN] = parent,
                [INDEX] = all.min >= 0 && all.mean > 0 ? 100 * own / all.mean : NAN,
                [PARENT_INDEX] = all.min >= 0 && parent > 0 ? 100 * own / parent : NAN,
                [Z] = all.sd > 0 ? (own - all.mean) / all.sd : 0,
                [PARENT_Z] = all.sd > 0 ? (own - parent) / all.sd : 0,
                [AREAS] = tier->size[c]};
            for (size_t m = 0; m < MEASURES; m++)
                job->measure[m][(first + c) * width + j] = value[m];
        }
    }
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    Job job = {wf_table_variables(call, a->data), classes_in_use(call, a->classes, a->data->keys),
               wf_table_weights(call, a->data->keys, a->weights, a->weight)};
    if (!job.variables || !job.classes || !job.weight)
        return false;
    size_t width = job.variables->width;
    WfTable *table = table_by_class(call, job.classes, width);
    job.count = table->rows / width;
    job.sums = WF_NEW(call, double, table->rows);
    job.tiers = WF_NEW(call, Tier, job.classes->depth);
    for (size_t l = 0; l < job.classes->depth; l++) {
        const WfLevel *level = &job.classes->levels[l];
        job.tiers[l] = (Tier){masses_of(call, job.classes, level, NULL),
                              masses_of(call, job.classes, level, job.weight),
                              parents_of(call, job.classes, level)};
    }
    const char **variable = wf_table_add_text(table, "variable", WF_PLAIN);
    for (size_t m = 0; m < MEASURES; m++)
        job.measure[m] = wf_table_add_numbers(table, MEASURE_NAMES[m], WF_PLAIN);
    const char **label = wf_table_add_text(table, "label", WF_PLAIN);
    for (size_t row = 0; row < table->rows; row++) {
        const WfColumn *column = &job.variables->columns[row % width];
        variable[row] = row < width ? wf_text(table, column->name) : variable[row - width];
        label[row] = row < width ? wf_text(table, column->label) : label[row - width];
    }
    ((Results *)results)->profiles = table;
    return wf_parallel(call, width, 1, profile_variable, &job);
}

const WfOp classes_profile = {
    .name = "classes.profile",
    .revision = 1,
    .summary = "Each class's mean of each variable, against the overall and the parent's mean.",
    .details = "Means are over areas; the overall one includes any with no class. A variable with "
               "negative values has no index.",
    .formula = "index = 100 mean / overall mean; z = (mean - overall mean) / overall sd",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "profiles: {use: classes.profile, data: census, classes: types}",
    WF_ARGS(Args, DATA_AND_CLASSES(Args, "The variables, best in their own units."),
            WF_WEIGHT_KEYS(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, profiles, "One row for each class and variable.")),
    .run = run,
};
