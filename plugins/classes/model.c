#include "common.h"

typedef struct {
    const WfMatrix *data;
    const WfClasses *classes;
    int rule;
    const WfTable *weights;
    const char *weight;
} Args;

typedef struct {
    const WfModel *model;
    const WfTable *centres, *legend;
} Results;

WF_VECTORISED static void find_range(const WfMatrix *data, double *restrict min,
                                     double *restrict max)
{
    size_t width = data->width;
    for (size_t j = 0; j < width; j++)
        min[j] = max[j] = data->cells[j];
    for (const double *x = data->cells; x < wf_row(data, data->rows); x += width)
        for (size_t j = 0; j < width; j++) {
            min[j] = x[j] < min[j] ? x[j] : min[j];
            max[j] = x[j] > max[j] ? x[j] : max[j];
        }
}

static const WfTable *range_of(WfCall *call, const WfMatrix *data)
{
    WfTexts names = wf_column_names(call, data->columns, data->width);
    WfTable *range = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    double *min = wf_table_add_numbers(range, "min", WF_STATISTIC);
    double *max = wf_table_add_numbers(range, "max", WF_STATISTIC);
    find_range(data, min, max);
    return range;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    const WfMatrix *data = a->data;
    const double *weight = wf_table_weights(call, data->keys, a->weights, a->weight);
    const WfClasses *classes = classes_in_use(call, a->classes, data->keys);
    if (!weight || !classes)
        return false;
    const WfTable *rows = table_by_class(call, classes, 1);
    WfTexts ids = {0};
    for (size_t row = 0; row < rows->rows; row++)
        wf_texts_add(
            call, &ids,
            wf_format(call, "%s %s", rows->columns[0].text[row], rows->columns[1].text[row]));
    WfTable *legend = wf_table_new(call, wf_keys_new(call, "centre", ids.count, ids.item));
    for (size_t j = 0; j < rows->width; j++)
        wf_table_add_from(legend, rows, &rows->columns[j], NULL);
    const char **parent_code = wf_table_add_text(legend, "parent", WF_PLAIN);
    WfMatrix *centres = wf_matrix_new(call, legend->keys, data->width, data->columns);
    double *cell = centres->cells;
    for (const WfLevel *level = classes->levels; level <= lowest_level(classes); level++) {
        const uint32_t *parent = parents_of(call, classes, level);
        for (size_t c = 0; c < level->count; c++)
            *parent_code++ = parent[c] == WF_NO_CLASS ? NULL : level[-1].code[parent[c]];
        const WfMatrix *means = centres_of(call, data, level, weight);
        for (size_t at = 0; at < means->rows * means->width; at++)
            *cell++ = means->cells[at];
    }
    const WfTable *table = wf_convert(call, centres, WF_TABLE);
    WfModel *model = wf_model_new(call);
    wf_model_add(model,
                 (WfStage){"classes.assign",
                           WF_SETTINGS({"rule", a->rule ? "top_down" : "lowest"},
                                       {"legend", .value = legend}, {"centres", .value = table},
                                       {"range", .value = range_of(call, data)})});
    *(Results *)results = (Results){model, table, legend};
    return true;
}

const WfOp classes_model = {
    .name = "classes.model",
    .revision = 1,
    .summary = "The centres, codes and names of classes, as a model that assigns other areas.",
    .example = "types: {use: cluster.kmeans, data: scaled, k: 3, starts: 5}\n"
               "saved: {use: classes.model, data: scaled, classes: types}",
    WF_ARGS(Args, DATA_AND_CLASSES(Args, "The standardised variables that were classified."),
            RULE_KEY(Args), WF_WEIGHT_KEYS(Args)),
    WF_RESULTS(Results, WF_RESULT(Results, model, "One stage, of classes.assign."),
               WF_RESULT(Results, centres, "The mean of every class at every level."),
               WF_RESULT(Results, legend, "The level, class, name and parent of each centre.")),
    .run = run,
};
