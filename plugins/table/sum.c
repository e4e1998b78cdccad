#include <glib.h>
#include <string.h>

#include "common.h"

typedef struct {
    const WfTable *data;
    WfTexts sums;
} Args;

typedef struct {
    const WfTable *terms;
    double *sum;
} Job;

WF_VECTORISED static void add_rows(void *context, WfRange rows)
{
    const Job *job = context;
    for (size_t j = 0; j < job->terms->width; j++)
        for (size_t i = rows.begin; i < rows.end; i++)
            job->sum[i] += job->terms->columns[j].numbers[i];
}

/* Adds the column, and returns its definition with the patterns spelt out. */
static const char *add_sum(WfCall *call, WfTable *table, const char *definition)
{
    const char *side[2];
    if (!split_definition(call, definition, strchr(definition, '='), "name = a + b", side))
        return NULL;
    g_auto(GStrv) patterns = g_strsplit(side[1], " + ", -1);
    for (char **pattern = patterns; *pattern; pattern++)
        g_strstrip(*pattern);
    const WfTable *terms = choose_columns(
        call, table, (WfTexts){g_strv_length(patterns), (const char **)patterns}, (WfTexts){0});
    if (!terms)
        return NULL;
    double *sum = wf_table_add_numbers(table, side[0], WF_PLAIN);
    g_autoptr(GString) spelt = g_string_new(side[0]);
    for (const WfColumn *c = terms->columns; c < terms->columns + terms->width; c++) {
        if (!c->numbers) {
            wf_table_numbers(call, terms, c->name);
            return NULL;
        }
        g_string_append_printf(spelt, " %c %s", c == terms->columns ? '=' : '+', c->name);
    }
    wf_parallel(call, table->rows, CELLS_AT_ONCE, add_rows, &(Job){terms, sum});
    return wf_text(call, spelt->str);
}

static bool run(WfCall *call, const void *args, void *results)
{
    const Args *a = args;
    WfTable *table =
        wf_table_take(call, a->data, wf_column_names(call, a->data->columns, a->data->width));
    WfTexts sums = {0};
    for (size_t s = 0; s < a->sums.count && !wf_failed(call); s++)
        wf_texts_add(call, &sums, add_sum(call, table, a->sums.item[s]));
    if (wf_failed(call))
        return false;
    *(Staged *)results = (Staged){table, model_of_step(call, WF_SETTINGS({"sums", .items = sums}))};
    return check_names_differ(call, table);
}

const WfOp table_sum = {
    .name = "table.sum",
    .revision = 2,
    .summary = "Adds columns that are sums of others.",
    .details = "A column counts once in a sum, however many terms match it. A sum may use those "
               "before it.",
    .example = "broad: {use: table.sum, data: census, sums: [young = age_0_15 + age_16_24, rented "
               "= *_rented]}",
    WF_ARGS(Args, WF_PORT(Args, data, "The table."),
            WF_PARAM(
                Args, sums,
                "Each as 'name = a + b', with a space each side of the +. Terms may be patterns.")),
    STAGED_RESULTS("The table, with the sums at its end."),
    .run = run,
};
