#include "common.h"

enum { DROP_AREAS = 1, DROP_VARIABLES, MEAN, MEDIAN, ZERO };

typedef struct {
    const WfTable *data, *fitted;
    int policy;
} Args;

static WfTexts areas_missing(WfCall *call, const WfTable *table, const WfColumn *column)
{
    WfTexts areas = {0};
    for (size_t i = 0; column->numbers && i < table->rows; i++)
        if (isnan(column->numbers[i]))
            wf_texts_add(call, &areas, table->keys->id[i]);
    return areas;
}

static const WfTable *drop_areas(WfCall *call, const WfTable *data)
{
    bool *complete = WF_NEW(call, bool, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        complete[i] = true;
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        for (size_t i = 0; c->numbers && i < data->rows; i++)
            complete[i] &= !isnan(c->numbers[i]);
    WfTexts dropped = {0};
    for (size_t i = 0; i < data->rows; i++)
        if (!complete[i])
            wf_texts_add(call, &dropped, data->keys->id[i]);
    if (dropped.count == data->rows)
        wf_fail(call, "every area lacks some value; drop_variables may serve better");
    else if (dropped.count)
        wf_note(call, "dropped %s with missing values: %s", wf_counted(call, dropped.count, "area"),
                wf_list(call, dropped, IDS_NAMED));
    return marked_rows(call, data, complete);
}

static bool drop_variables(WfCall *call, const WfTable *data, Staged *results)
{
    WfTexts kept = {0}, dropped = {0};
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        wf_texts_add(call, areas_missing(call, data, c).count ? &dropped : &kept, c->name);
    if (kept.count == 0)
        return wf_fail(call, "every variable lacks some value; drop_areas may serve better");
    if (dropped.count)
        wf_note(call, "dropped %s with missing values: %s",
                wf_counted(call, dropped.count, "variable"), wf_list(call, dropped, SIZE_MAX));
    const WfResults *chosen = wf_invoke(
        call, "table.select", WF_SETTINGS({"data", .value = data}, {"columns", .items = kept}));
    *results = (Staged){wf_result(chosen, "data"), wf_result(chosen, "model")};
    return chosen != NULL;
}

static double filling_of(WfCall *call, const double *x, size_t rows, int policy)
{
    double *present = WF_NEW(call, double, rows), filling = policy == ZERO ? 0 : NAN;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        if (!isnan(x[i]))
            present[count++] = x[i];
    if (count && policy == MEAN)
        filling = wf_moments(present, count).mean;
    if (count && policy == MEDIAN)
        filling = wf_quantile(wf_sorted(present, present, count), count, 0.5, 7);
    wf_release(call, present);
    return filling;
}

static bool fill(WfCall *call, const Args *a, Staged *results)
{
    const WfTable *data = a->data;
    WfTexts names = wf_column_names(call, data->columns, data->width);
    WfTable *fitted = wf_table_new(call, wf_keys_new(call, "variable", names.count, names.item));
    WfTable *filled = wf_table_take(call, data, names);
    const WfColumn *given = a->fitted ? wf_table_column(call, a->fitted, "filling") : NULL;
    if (a->fitted && !(given && given->numbers))
        return wf_fail(call, "'fitted' needs the numbers 'filling'");
    const uint32_t *row = given ? wf_keys_match(call, fitted->keys, a->fitted->keys) : NULL;
    double *filling = wf_table_add_numbers(fitted, "filling", WF_STATISTIC);
    for (size_t j = 0; j < data->width; j++) {
        const double *x = data->columns[j].numbers;
        if (given)
            filling[j] = row[j] == WF_NO_ROW ? NAN : given->numbers[row[j]];
        else
            filling[j] = x ? filling_of(call, x, data->rows, a->policy) : NAN;
        WfTexts areas = areas_missing(call, data, &data->columns[j]);
        if (!x || areas.count == 0)
            continue;
        if (isnan(filling[j]))
            return wf_fail(call, "there is no value to fill '%s' with; leave it out",
                           names.item[j]);
        double *whole = WF_NEW(filled, double, data->rows);
        for (size_t i = 0; i < data->rows; i++)
            whole[i] = isnan(x[i]) ? filling[j] : x[i];
        filled->columns[j].numbers = whole;
        wf_note(call, "filled '%s' with %s in %s: %s", names.item[j],
                wf_number_text(call, filling[j]), wf_counted(call, areas.count, "area"),
                wf_list(call, areas, IDS_NAMED));
    }
    *results = (Staged){
        filled, model_of_step(call, wf_settings(call, WF_SETTINGS({"fitted", .value = fitted})))};
    return true;
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    if (a->fitted || a->policy >= MEAN)
        return fill(call, a, results);
    if (a->policy == DROP_VARIABLES)
        return drop_variables(call, a->data, results);
    const WfTable *data = a->policy == DROP_AREAS ? drop_areas(call, a->data) : a->data;
    *(Staged *)results = (Staged){data, model_of_step(call, wf_settings(call, NULL))};
    for (const WfColumn *c = data->columns; c < data->columns + data->width; c++)
        if (areas_missing(call, data, c).count)
            return wf_table_numbers(call, data, c->name) != NULL;
    return true;
}

const WfOp table_missing = {
    .name = "table.missing",
    .revision = 1,
    .summary =
        "Deals with missing numbers: stops, drops their areas or variables, or fills them in.",
    .example = "complete: {use: table.missing, data: census, policy: median}",
    WF_ARGS(
        Args, WF_PORT(Args, data, "The table."),
        WF_PARAM(Args, policy,
                 "What to do. The mean and median are the variable's, over the areas that have it.",
                 WF_CHOICES("stop", "drop_areas", "drop_variables", "mean", "median", "zero")),
        WF_PORT(Args, fitted,
                "One row a variable, with the column 'filling', to use whatever the policy.",
                WF_OPTIONAL)),
    STAGED_RESULTS("The table, with no number missing."),
    .run = run,
};
