#include "common.h"

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfTable *areas, *classes, *levels;
} Results;

/* Columns of the table by class, from one level's first row. */
typedef struct {
    double *areas, *share, *within, *mean_distance, *max_distance;
} Spread;

/* Returns the level's sum of squares. */
static double measure(WfCall *call, const WfMatrix *data, const WfLevel *level,
                      const WfMatrix *centres, const double *weight, Spread s)
{
    const double *squares = squared_to_own(call, data, level, centres);
    for (size_t i = 0; i < data->rows; i++) {
        uint32_t c = level->of[i];
        if (c == WF_NO_CLASS)
            continue;
        double squared = squares[i];
        s.areas[c]++;
        s.within[c] += weight[i] * squared;
        s.mean_distance[c] += sqrt(squared);
        s.max_distance[c] = fmax(s.max_distance[c], sqrt(squared));
    }
    double within = 0;
    for (size_t c = 0; c < level->count; c++) {
        s.share[c] = s.areas[c] / (double)data->rows;
        s.mean_distance[c] /= s.areas[c];
        within += s.within[c];
    }
    return within;
}

/* The weighted sum of squares of a level's centres about their mean. */
static double between_classes(WfCall *call, const WfMatrix *centres, const double *mass)
{
    WfLevel one = {
        .count = 1, .code = (const char *[]){"all"}, .of = WF_NEW(call, uint32_t, centres->rows)};
    const WfMatrix *mean = centres_of(call, centres, &one, mass);
    double between = 0;
    for (size_t c = 0; c < centres->rows; c++)
        between += mass[c] * wf_squared_distance(wf_row(centres, c), mean->cells, centres->width);
    return between;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const double *weight = wf_table_weights(call, a->data->keys, a->weights, a->weight);
    const WfClasses *classes = classes_in_use(call, a->classes, a->data->keys);
    if (!weight || !classes)
        return false;
    WfTable *by_class = table_by_class(call, classes, 1);
    Spread all = {0};
    all.areas = wf_table_add_numbers(by_class, "areas", WF_PLAIN);
    all.share = wf_table_add_numbers(by_class, "share", WF_PLAIN);
    all.within = wf_table_add_numbers(by_class, "within", WF_PLAIN);
    all.mean_distance = wf_table_add_numbers(by_class, "mean_distance", WF_PLAIN);
    all.max_distance = wf_table_add_numbers(by_class, "max_distance", WF_PLAIN);

    WfTexts names = {0};
    for (size_t l = 0; l < classes->depth; l++)
        wf_texts_add(call, &names, classes->levels[l].name);
    WfTable *levels = wf_table_new(call, wf_keys_new(call, "level", names.count, names.item));
    double *count = wf_table_add_numbers(levels, "classes", WF_STATISTIC);
    double *within = wf_table_add_numbers(levels, "within", WF_STATISTIC);
    double *between = wf_table_add_numbers(levels, "between", WF_STATISTIC);
    double *explained = wf_table_add_numbers(levels, "explained", WF_STATISTIC);
    const WfMatrix *centres = a->data;
    for (size_t l = 0, row = 0; l < classes->depth; row += classes->levels[l++].count) {
        const WfLevel *level = &classes->levels[l];
        centres = centres_of(call, a->data, level, weight);
        count[l] = (double)level->count;
        within[l] = measure(call, a->data, level, centres, weight,
                            (Spread){all.areas + row, all.share + row, all.within + row,
                                     all.mean_distance + row, all.max_distance + row});
        between[l] = between_classes(call, centres, masses_of(call, classes, level, weight));
        explained[l] = between[l] / (between[l] + within[l]);
        if (isfinite(explained[l]))
            wf_finding(call, "%s: %zu classes explain %.1f%% of the variance", level->name,
                       level->count, 100 * explained[l]);
    }
    *(Results *)results =
        (Results){table_by_area(call, a->data, classes, centres), by_class, levels};
    return !wf_failed(call);
}

const WfOp classes_diagnose = {
    .name = "classes.diagnose",
    .revision = 2,
    .summary = "Sizes, sums of squares, and each area's distance to its own and second centre.",
    .details = "Areas with no class are left out of the sums. Distances are Euclidean.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "fit: {use: classes.diagnose, data: scaled, classes: types}",
    WF_ARGS(Args, DATA_AND_CLASSES(Args, "The standardised variables."), WF_WEIGHT_KEYS(Args)),
    WF_RESULTS(Results,
               WF_RESULT(Results, areas, "Each area's classes, and distances at the lowest level."),
               WF_RESULT(Results, classes, "Each class's size and spread."),
               WF_RESULT(Results, levels, "Each level's sums of squares within and between.")),
    .run = run,
};
